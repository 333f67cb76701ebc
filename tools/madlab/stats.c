// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/stats/stats.h"

#include <stdlib.h>

#include "tools/madlab/captures.h"
#include "tools/madlab/command.h"

#define DEFAULT_TOP 5

enum {
	OPTION_TOP = 0x100
};

struct stats_options {
	struct captures captures;
	bool as_json;
	uint64_t top;
};

static const struct argp_option options[] = {
	{ "top", OPTION_TOP, "N", 0, "List the N slowest and busiest nodes; 5 by default", 0 },
	{ 0 },
};

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct stats_options *given = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &given->captures;
		state->child_inputs[1] = &given->captures;
		state->child_inputs[2] = &given->as_json;
		return 0;
	case OPTION_TOP:
		given->top = option_number(state, "--top", arg, 0, UINT64_MAX);
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

static bool take_packet(void *stats, const struct dissection *dissection)
{
	stats_packet(stats, dissection);
	return true;
}

static int run(struct stats_options *given, struct stats *stats)
{
	const struct captures_visitor visitor = { .tracking = STATS_TRACKING,
						  .observer = stats_observer(stats),
						  .packet = take_packet };
	struct stats_report form = { NULL, stdout, given->as_json, given->top };
	struct ml_error error;
	int status;

	if (captures_prepare(&given->captures, &error))
		return report(&error);
	stats->selected = captures_selection(&given->captures);
	status = captures_read(&given->captures, &visitor);
	if (!stats->mads && given->captures.mads)
		message("no MAD matches the filter");
	if (!stats->mads && (status || !given->as_json))
		return status;
	dissector_finish(given->captures.dissector);
	form.nodes = dissector_nodes(given->captures.dissector);
	stats_finish(stats, form.nodes);
	stats_report_losses(stats, report_loss);
	return stats_print(stats, &form) ? report_no_memory() : status;
}

int stats_main(int argc, char **argv)
{
	const struct argp argp = {
		.options = options,
		.parser = parse_option,
		.args_doc = "FILE...",
		.doc = "Count the MADs in captures by class, method, attribute and status, and show "
		       "their latencies and the slowest and busiest nodes.\v"
		       "Examples:\n"
		       "  madlab stats c.pcap\n"
		       "  madlab stats -T json c.pcap | jq .latency_ns.p99\n"
		       "  madlab stats -Y 'MAD.MgmtClass == SubnAdm' c.pcap",
		.children = (const struct argp_child[]){ { .argp = &captures_argp },
							 { .argp = &captures_filter_argp },
							 { .argp = &text_or_json_argp },
							 { 0 } },
	};
	struct stats_options given = { .top = DEFAULT_TOP };
	struct stats *stats = stats_new();
	int status;

	options_parse(&argp, argc, argv, 0, &given);
	status = stats ? run(&given, stats) : report_no_memory();
	captures_free(&given.captures);
	stats_free(stats);
	return status;
}
