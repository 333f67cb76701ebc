// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include <stdlib.h>

#include "sim/lab/lab.h"
#include "tools/madlab/command.h"

static error_t parse_option(int key, char *arg __attribute__((unused)), struct argp_state *state)
{
	if (key == ARGP_KEY_NO_ARGS)
		argp_error(state, "which fabric? 'madlab ls' lists them");
	return ARGP_ERR_UNKNOWN;
}

static const struct argp argp = {
	.parser = parse_option,
	.args_doc = "NAME...",
	.doc = "End fabrics that 'madlab up' started.\v"
	       "Programs that still use one get an error from their next call.\n\n"
	       "Examples:\n"
	       "  madlab down lab",
};

/* A fabric that cannot be opened, such as one from another build, is removed all the same. */
static int bring_down(const char *name, struct ml_error *error)
{
	struct lab lab;

	if (runtime_find(&lab.home, name, error) < 0)
		return -1;
	lab.fabric = fabric_open(lab.home.path, error);
	lab.capture = lab.fabric ? fabric_at(lab.fabric, lab.fabric->header->capture) : NULL;
	return lab_destroy(&lab, error);
}

int down_main(int argc, char **argv)
{
	int status = EXIT_SUCCESS, first;
	struct ml_error error;

	if (argp_parse(&argp, argc, argv, 0, &first, NULL))
		return EXIT_USAGE;
	for (int i = first; i < argc; i++) {
		if (bring_down(argv[i], &error) < 0)
			status = report(&error);
	}
	return status;
}
