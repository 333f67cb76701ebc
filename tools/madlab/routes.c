// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "survey/routes/routes.h"

#include <stdlib.h>

#include "survey/routes/print.h"
#include "tools/common/sources.h"
#include "tools/madlab/command.h"

enum {
	OPTION_FROM = 256,
	OPTION_TO,
	OPTION_ENGINE,
};

struct routes_options {
	const char **paths;
	size_t path_count;
	const char *from, *to, *engine;
	bool as_json;
};

static const struct argp_option options[] = {
	{ "from", OPTION_FROM, "NODE", 0,
	  "Trace the path from NODE: a name, description, GUID or LID", 0 },
	{ "to", OPTION_TO, "NODE", 0, "Trace the path to NODE", 0 },
	{ "engine", OPTION_ENGINE, "NAME", 0,
	  "The routing engine that made the tables, as opensm names it", 0 },
	{ 0 },
};

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct routes_options *given = state->input;
	bool uses_lanes;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &given->as_json;
		return 0;
	case OPTION_FROM:
		given->from = arg;
		return 0;
	case OPTION_TO:
		given->to = arg;
		return 0;
	case OPTION_ENGINE:
		if (!routes_engine_is_known(arg, &uses_lanes))
			argp_error(state, "--engine takes a name such as minhop, updn or lash");
		given->engine = arg;
		return 0;
	case ARGP_KEY_ARG:
		add_argument(state, &given->paths, &given->path_count, arg);
		return 0;
	case ARGP_KEY_END:
		if (!given->path_count)
			argp_error(state, "no source is given");
		if (!given->from != !given->to)
			argp_error(state, "--from and --to go together");
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

static int trace_pair(const struct routes_options *given, const struct survey *survey)
{
	struct ml_arena arena = { 0 };
	struct ml_error error;
	const struct route_trace *trace =
		route_traces(survey, given->from, given->to, &arena, &error);
	int status = trace ? EXIT_SUCCESS : report(&error);

	for (; trace; trace = trace->next) {
		if (!(given->as_json ? route_trace_print_json(stdout, trace)
				     : route_trace_print_text(stdout, trace))) {
			status = report_no_memory();
			break;
		}
		if (trace->outcome.cause > ROUTE_UNKNOWN)
			status = EXIT_FINDINGS;
	}
	ml_arena_free(&arena);
	return status;
}

static int print_report(const struct routes_options *given, const struct routes_report *routes)
{
	if (!routes->hosts) {
		message("the sources show no host with a LID and a cable; add the output of "
			"ibnetdiscover, or opensm-subnet.lst");
		return EXIT_FAILURE;
	}
	if (!(given->as_json ? routes_print_json(stdout, routes)
			     : routes_print_text(stdout, routes)))
		return report_no_memory();
	if (routes->credit.verdict == CREDIT_UNJUDGED && !given->engine)
		message("to judge that cycle, name the routing engine with --engine, or add the "
			"path SLs");
	if (routes->unreachable_pairs || routes->credit.verdict == CREDIT_LOOP)
		return EXIT_FINDINGS;
	return EXIT_SUCCESS;
}

static int analyse(const struct routes_options *given, const struct survey *survey)
{
	struct routes_report routes;
	struct ml_error error;
	int status;

	if (routes_analyse(survey, &routes, &error))
		status = report(&error);
	else
		status = print_report(given, &routes);
	routes_report_free(&routes);
	return status;
}

static bool has_switch(const struct survey *survey)
{
	survey_for_each_node(node, survey) {
		if (survey_is_switch(node))
			return true;
	}
	return false;
}

static int run(const struct routes_options *given, struct survey *survey)
{
	const struct sources_options how = { .with_routes = true };
	struct ml_error error;

	if (sources_load(survey, given->paths, given->path_count, &how, &error))
		return report(&error);
	if (has_switch(survey) && !routes_are_known(survey)) {
		message("the sources hold no forwarding table; add the output of dump_fts, or "
			"opensm's opensm.fdbs or opensm-lfts.dump");
		return EXIT_FAILURE;
	}
	if (given->engine)
		survey->routing_engine = given->engine;
	return given->from ? trace_pair(given, survey) : analyse(given, survey);
}

int routes_main(int argc, char **argv)
{
	const struct argp argp = {
		.options = options,
		.parser = parse_option,
		.args_doc = "SOURCE...",
		.doc = "Follow the forwarding tables of a subnet, and report unreachable pairs of "
		       "hosts, forwarding loops, credit loops, hop counts and the busiest links. "
		       "The sources together give the cables and the tables. The exit status is 3 "
		       "if a pair is unreachable or a credit loop exists.\v"
		       "Examples:\n"
		       "  madlab routes opensm-subnet.lst opensm.fdbs\n"
		       "  madlab routes --from node01 --to node17 fabric.topo fabric.fts\n"
		       "  madlab routes -T json sweep.pcap | jq .credit_loop",
		.children = (const struct argp_child[]){ { .argp = &text_or_json_argp }, { 0 } },
	};
	struct routes_options given = { 0 };
	struct survey survey = { 0 };
	int status;

	options_parse(&argp, argc, argv, 0, &given);
	status = run(&given, &survey);
	survey_free(&survey);
	free(given.paths);
	return status;
}
