// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include <stdio.h>
#include <stdlib.h>

#include "sim/lab/runtime.h"
#include "tools/madlab/command.h"

#define ROW "%-*s  %6s  %8s  %s\n"

static const struct argp argp = {
	.doc = "List the fabrics that 'madlab up' started.\v"
	       "It prints nothing if there are none.\n\n"
	       "Examples:\n"
	       "  madlab ls",
};

static void print_fabric(const char *name, int name_width)
{
	struct ml_error error;
	struct fabric *fabric = runtime_open(name, &error);
	char nodes[16], switches[16];

	if (!fabric) {
		printf(ROW, name_width, name, "-", "-", error.message);
		return;
	}
	snprintf(nodes, sizeof(nodes), "%u", fabric->header->node_count);
	snprintf(switches, sizeof(switches), "%u", fabric->header->switch_count);
	printf(ROW, name_width, name, nodes, switches, fabric->header->source);
	fabric_close(fabric);
}

int ls_main(int argc, char **argv)
{
	int count, width = (int)strlen("NAME");
	struct ml_error error;
	struct dirent **names;

	options_parse(&argp, argc, argv, 0, NULL);
	count = runtime_list(&names, &error);
	if (count < 0)
		return report(&error);
	for (int i = 0; i < count; i++) {
		if ((int)strlen(names[i]->d_name) > width)
			width = (int)strlen(names[i]->d_name);
	}
	if (count)
		printf(ROW, width, "NAME", "NODES", "SWITCHES", "FROM");
	for (int i = 0; i < count; i++) {
		print_fabric(names[i]->d_name, width);
		free(names[i]);
	}
	free(names);
	return EXIT_SUCCESS;
}
