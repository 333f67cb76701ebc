// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include <sched.h>
#include <stdlib.h>

#include "tools/fuzz/campaign.h"
#include "tools/madlab/command.h"

#define MAX_JOBS 256
#define MAX_SECONDS 1e9
#define MAX_TIMEOUT_SECONDS 86400

enum {
	OPTION_TIME = 0x100,
	OPTION_RUNS,
	OPTION_TIMEOUT,
	OPTION_REPLAY
};

struct fuzz_options {
	struct campaign_options campaign;
	struct schema_option schema;
	const char *replay;
};

static uint64_t parse_ms(const char *option, const char *text, double most_seconds,
			 const struct argp_state *state)
{
	int64_t ns = 0;

	if (!ml_seconds_parse(text, &ns) || ns < 1e6 || (double)ns > most_seconds * 1e9)
		argp_error(state, "%s takes seconds, from 0.001 to %.0f, not '%s'", option,
			   most_seconds, text);
	return (uint64_t)ns / ML_NS_PER_MS;
}

static void check_options(const struct fuzz_options *options, const struct argp_state *state)
{
	const struct campaign_options *campaign = &options->campaign;

	if (!campaign->command)
		argp_error(state, "no command to run");
	if (campaign->lab.sm)
		argp_error(state,
			   "--sm cannot be used: a running opensm would not be new for each run");
	if (options->replay &&
	    (campaign->directory || campaign->time_ms || campaign->runs || campaign->jobs))
		argp_error(state, "--replay makes one run, and takes no -o, -j, --time or --runs");
	if (!options->replay && (!campaign->directory || !campaign->directory[0]))
		argp_error(state, "-o DIR must say where to save findings");
	if (!options->replay && campaign->lab.capture)
		argp_error(state,
			   "--capture is for --replay; each finding is saved with its capture");
}

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct fuzz_options *options = state->input;
	struct campaign_options *campaign = &options->campaign;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &campaign->lab;
		state->child_inputs[1] = &options->schema;
		return 0;
	case 'o':
		campaign->directory = arg;
		return 0;
	case 'j':
		campaign->jobs = option_number(state, "--jobs", arg, 1, MAX_JOBS);
		return 0;
	case OPTION_TIME:
		campaign->time_ms = parse_ms("--time", arg, MAX_SECONDS, state);
		return 0;
	case OPTION_RUNS:
		campaign->runs = option_number(state, "--runs", arg, 1, UINT64_MAX);
		return 0;
	case OPTION_TIMEOUT:
		campaign->hang_ms = parse_ms("--timeout", arg, MAX_TIMEOUT_SECONDS, state);
		return 0;
	case OPTION_REPLAY:
		options->replay = arg;
		return 0;
	case ARGP_KEY_ARGS:
		campaign->command = state->argv + state->next;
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
			{ "output", 'o', "DIR", 0, "Save each finding's case, capture and log here",
			  0 },
			{ "time", OPTION_TIME, "SECONDS", 0,
			  "Stop after this long (default: at Ctrl-C)", 0 },
			{ "runs", OPTION_RUNS, "N", 0, "Stop after about this many runs", 0 },
			{ "jobs", 'j', "N", 0, "Runs at a time (default: one for each processor)",
			  0 },
			{ "timeout", OPTION_TIMEOUT, "SECONDS", 0,
			  "A run this long is a hang (default: 1.5 s and eight plain runs)", 0 },
			{ "replay", OPTION_REPLAY, "CASE", 0,
			  "Make one run with the changes of a case", 0 },
			{ 0 },
		},
	.parser = parse_option,
	.children = (const struct argp_child[]){ { .argp = &lab_argp },
						 { .argp = &schema_argp },
						 { 0 } },
	.args_doc = "-o DIR -- COMMAND [ARGUMENT...]\n--replay CASE -- COMMAND [ARGUMENT...]",
	.doc = "Feed a program odd replies until it crashes or hangs.\v"
	       "Each run gets a fresh copy of a simulated fabric. --seed also seeds the choice of "
	       "changes. The exit status is 3 if there are findings, or if a replayed case fails "
	       "again.\n\n"
	       "Examples:\n"
	       "  madlab fuzz -o findings --time 60 -- ibnetdiscover\n"
	       "  madlab fuzz --replay findings/crash-01.case -- ibnetdiscover\n"
	       "  madlab fuzz --replay findings/crash-01.case -- gdb --args ibnetdiscover",
};

static uint64_t processor_count(void)
{
	cpu_set_t set;

	return sched_getaffinity(0, sizeof(set), &set) == 0 ? CPU_COUNT(&set) : 1;
}

int fuzz_main(int argc, char **argv)
{
	struct fuzz_options options = { 0 };
	struct ml_error error;
	int found;

	options_parse(&argp, argc, argv, ARGP_IN_ORDER, &options);
	options.campaign.lab.schemas = options.schema.paths;
	options.campaign.lab.schema_count = options.schema.count;
	if (!options.campaign.jobs)
		options.campaign.jobs = processor_count();
	found = options.replay ? replay_case(options.replay, &options.campaign, &error)
			       : campaign_run(&options.campaign, &error);
	lab_options_free(&options.campaign.lab);
	schema_option_free(&options.schema);
	if (found < 0)
		return report(&error);
	return found ? EXIT_FINDINGS : EXIT_SUCCESS;
}
