// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include <malloc.h>
#include <stdlib.h>

#include "sim/topology/show/show.h"
#include "sim/topology/twin/twin.h"
#include "survey/live/walk.h"
#include "tools/madlab/command.h"

/* SMPs have no flow control, and a switch drops those that it has no room for. */
#define DEFAULT_WINDOW 8

enum {
	OPTION_NO_COUNTERS = 0x100,
	OPTION_ROUTES,
};

struct snapshot_options {
	struct mad_options mad;
	struct walk_options walk;
};

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct snapshot_options *options = state->input;

	if (key == ARGP_KEY_INIT)
		state->child_inputs[0] = &options->mad;
	else if (key == OPTION_NO_COUNTERS)
		options->walk.skip_counters = true;
	else if (key == OPTION_ROUTES)
		options->walk.with_routes = true;
	else if (key == 'o')
		options->walk.window = option_number(state, "-o", arg, 1, WALK_MAX_WINDOW);
	else
		return ARGP_ERR_UNKNOWN;
	return 0;
}

static const struct argp argp = {
	.options =
		(const struct argp_option[]){
			{ "outstanding", 'o', "N", 0,
			  "How many requests may be under way at once (8)", 0 },
			{ "no-counters", OPTION_NO_COUNTERS, NULL, 0, "Leave out the port counters",
			  0 },
			{ "routes", OPTION_ROUTES, NULL, 0,
			  "Add the forwarding tables of the switches", 0 },
			{ 0 },
		},
	.parser = parse_option,
	.doc = "Write the attached fabric to stdout as a fabric file.\v"
	       "It only sends Gets, on real hardware or under 'madlab run'. The file has what "
	       "ibnetdiscover drops: supported and enabled speeds and widths, capability masks, FEC, "
	       "firmware versions and counters. It has no keys. Nodes that do not answer are named on stderr.\n\n"
	       "Examples:\n"
	       "  madlab snapshot >cluster.yaml\n"
	       "  madlab run -f cluster.yaml -- iblinkinfo\n"
	       "  madlab snapshot -C mlx5_1 -t 200 --no-counters",
	.children = (const struct argp_child[]){ { &mad_options_argp, 0, NULL, 0 }, { 0 } },
};

static int survey_subnet(const struct snapshot_options *options, struct survey *survey,
			 struct ml_log *log)
{
	struct mad_port port;
	int status;

	if (mad_port_open(&port, &options->mad, log->error))
		return -1;
	status = walk_subnet(survey, &port, &options->walk, log);
	mad_port_close(&port);
	/* The fabric is a mapping of its own, and cannot reuse the heap that the walk has freed. */
	malloc_trim(0);
	return status;
}

static int write_fabric(struct survey *survey, struct ml_log *log)
{
	struct fabric *fabric = fabric_create(NULL, log->error);
	int status;

	if (!fabric)
		return -1;
	status =
		twin_build(fabric, survey, &(struct twin_options){ .without_counters = true }, log);
	if (status == 0)
		status = topology_show_twin(fabric, survey, stdout, log->error);
	fabric_close(fabric);
	return status;
}

int snapshot_main(int argc, char **argv)
{
	struct snapshot_options options = { .walk.window = DEFAULT_WINDOW };
	struct ml_error error;
	struct ml_log log = { .source = "snapshot", .error = &error, .warn = warning };
	struct survey survey = { 0 };
	bool failed;

	options_parse(&argp, argc, argv, 0, &options);
	failed = survey_subnet(&options, &survey, &log) || write_fabric(&survey, &log);
	survey_free(&survey);
	return failed ? report(&error) : EXIT_SUCCESS;
}
