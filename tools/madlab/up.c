// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include <stdlib.h>

#include "sim/lab/capture_writer.h"
#include "tools/common/fabric_source.h"
#include "tools/madlab/command.h"

struct up_options {
	struct lab_options lab;
	struct schema_option schema;
	const char *name;
};

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct up_options *options = state->input;

	if (key == ARGP_KEY_INIT) {
		state->child_inputs[0] = &options->lab;
		state->child_inputs[1] = &options->schema;
		return 0;
	}
	if (key == ARGP_KEY_ARG && !options->name)
		options->name = arg;
	else if (key == ARGP_KEY_NO_ARGS)
		argp_error(state, "the fabric needs a name");
	else
		return ARGP_ERR_UNKNOWN;
	return 0;
}

static const struct argp argp = {
	.parser = parse_option,
	.children = (const struct argp_child[]){ { .argp = &lab_argp },
						 { .argp = &schema_argp },
						 { 0 } },
	.args_doc = "NAME",
	.doc = "Start a fabric that lasts until 'madlab down NAME'.\v"
	       "No process serves it, apart from opensm with --sm and a writer with --capture. "
	       "The node of -n becomes the default for 'madlab run --in NAME'.\n\n"
	       "Examples:\n"
	       "  madlab up lab -f cluster.topo\n"
	       "  madlab run --in lab -- iblinkinfo\n"
	       "  madlab down lab",
};

static int bring_up(const struct up_options *options)
{
	struct ml_error error, ignored;
	struct lab lab;

	if (fabric_source_create_lab(&lab, options->name, &options->lab, &error) < 0)
		return report(&error);
	if (options->lab.node)
		lab.fabric->header->default_node = fabric_ref(lab.fabric, lab.node);
	if (runtime_publish(&lab.home, &error) < 0) {
		lab_destroy(&lab, &ignored);
		return report(&error);
	}
	if (lab.capture)
		capture_writer_confirm(lab.capture);
	fabric_close(lab.fabric);
	return EXIT_SUCCESS;
}

int up_main(int argc, char **argv)
{
	struct up_options options = { 0 };
	int status;

	options_parse(&argp, argc, argv, 0, &options);
	options.lab.schemas = options.schema.paths;
	options.lab.schema_count = options.schema.count;
	status = bring_up(&options);
	lab_options_free(&options.lab);
	schema_option_free(&options.schema);
	return status;
}
