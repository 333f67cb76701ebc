// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Prints the built-in routes of a fabric as an opensm.fdbs, for sizes that take opensm too long. */
#include <err.h>
#include <inttypes.h>
#include <stdio.h>

#include "tools/common/sources.h"

static void print_table(const struct survey_node *node)
{
	printf("dump_ucast_routes: Switch 0x%016" PRIx64 "\nLID    : Port : Hops : Optimal\n",
	       node->guid);
	for (unsigned int lid = 1; lid <= ML_LID_MAX_UNICAST; lid++) {
		unsigned int port = survey_route(node, lid);

		if (port < SURVEY_NO_ROUTE)
			printf("0x%04X : %03u  : 01   : yes\n", lid, port);
	}
}

int main(int argc, char **argv)
{
	const struct sources_options options = { .with_routes = true };
	struct survey survey = { 0 };
	struct ml_error error;

	if (argc != 2)
		errx(2, "usage: bench-tables FABRIC");
	if (sources_load(&survey, (const char *const *)argv + 1, 1, &options, &error))
		errx(1, "%s", error.message);
	survey_for_each_node(node, &survey) {
		if (survey_is_switch(node))
			print_table(node);
	}
	survey_free(&survey);
	if (fclose(stdout))
		err(1, "standard output");
	return 0;
}
