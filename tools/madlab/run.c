// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include <stdlib.h>

#include "sim/lab/child.h"
#include "tools/common/fabric_source.h"
#include "tools/common/overwrite.h"
#include "tools/madlab/command.h"

enum {
	OPTION_IN = 0x100
};

struct run_options {
	struct lab_options lab;
	struct schema_option schema;
	const char *in;
	char **command;
};

static bool joins(const struct run_options *options)
{
	return options->in || (runtime_enclosing() && !options->lab.source_count);
}

static const char *option_for_new_fabrics(const struct run_options *run)
{
	const struct lab_options *options = &run->lab;

	if (options->source_count)
		return "-f";
	if (run->schema.count)
		return "--schema";
	if (options->capture)
		return "--capture";
	if (options->cold)
		return "--cold";
	if (options->sm)
		return "--sm";
	return options->seeded ? "--seed" : NULL;
}

static void check_options(const struct run_options *options, const struct argp_state *state)
{
	const char *misplaced = joins(options) ? option_for_new_fabrics(options) : NULL;

	if (!options->command)
		argp_error(state, "no command to run");
	else if (misplaced)
		argp_error(state, "%s is for a new fabric, and %s%s", misplaced,
			   options->in ? "--in joins one that is up"
				       : "a nested run without -f joins the enclosing one",
			   options->lab.capture ? "; 'madlab record' captures one program" : "");
}

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct run_options *options = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &options->lab;
		state->child_inputs[1] = &options->schema;
		return 0;
	case OPTION_IN:
		options->in = arg;
		return 0;
	case ARGP_KEY_ARGS:
		options->command = state->argv + state->next;
		return 0;
	case ARGP_KEY_END:
		check_options(options, state);
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

static const struct argp argp = {
	.options =
		(const struct argp_option[]){
			{ "in", OPTION_IN, "NAME", 0, "Join a fabric that 'madlab up' started", 0 },
			{ 0 },
		},
	.parser = parse_option,
	.children = (const struct argp_child[]){ { .argp = &lab_argp },
						 { .argp = &schema_argp },
						 { 0 } },
	.args_doc = "-- COMMAND [ARGUMENT...]",
	.doc = "Run a program on a simulated fabric.\v"
	       "The fabric is private and ends with COMMAND. With --in, or under another run and "
	       "without -f, madlab joins that fabric and replaces itself with COMMAND. The exit "
	       "status is COMMAND's; 125 if madlab itself fails, 126 if COMMAND cannot be run, and "
	       "127 if it is not found.\n\n"
	       "Examples:\n"
	       "  madlab run -- ibnetdiscover\n"
	       "  madlab run -f fat-tree:hosts=2000,speed=ndr --sm -- sminfo\n"
	       "  madlab run -f cluster.topo -n lid:4 --capture c.pcap -- ibstat\n"
	       "  madlab run --in lab -- bash",
};

static int fail(const struct ml_error *error)
{
	report(error);
	return EXIT_RUN_FAILED;
}

static int run_joined(const struct run_options *options)
{
	struct ml_error error;
	struct lab lab;
	int status;

	if (lab_join(&lab, options->in, &options->lab, &error) < 0)
		return fail(&error);
	status = child_prepare(lab.fabric, lab.node, &error);
	fabric_close(lab.fabric);
	if (status < 0)
		return fail(&error);
	status = child_exec(options->command, &error);
	report(&error);
	return status;
}

static int run_private(const struct run_options *options)
{
	const char *capture = options->lab.capture;
	struct ml_error error;
	struct lab lab;
	int status;

	if (capture && refuse_to_overwrite_command(capture, options->command, &error) < 0)
		return fail(&error);
	if (fabric_source_create_lab(&lab, NULL, &options->lab, &error) < 0)
		return fail(&error);
	if (child_prepare(lab.fabric, lab.node, &error) < 0)
		status = fail(&error);
	else
		status = child_run(options->command, lab.capture, report);
	return lab_destroy(&lab, &error) < 0 ? fail(&error) : child_finish(status);
}

int run_main(int argc, char **argv)
{
	struct run_options options = { 0 };
	int status;

	argp_err_exit_status = EXIT_RUN_FAILED;
	options_parse(&argp, argc, argv, ARGP_IN_ORDER, &options);
	options.lab.schemas = options.schema.paths;
	options.lab.schema_count = options.schema.count;
	status = joins(&options) ? run_joined(&options) : run_private(&options);
	lab_options_free(&options.lab);
	schema_option_free(&options.schema);
	return status;
}
