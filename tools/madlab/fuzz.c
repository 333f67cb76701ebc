// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include <sched.h>
#include <stdlib.h>

#include "tools/fuzz/campaign.h"
#include "tools/fuzz/coverage.h"
#include "tools/fuzz/replay.h"
#include "tools/fuzz/server/server.h"
#include "tools/madlab/command.h"

#define MAX_JOBS 256
#define MAX_SECONDS 1e9
#define MAX_TIMEOUT_SECONDS 86400

enum {
	OPTION_TIME = 0x100,
	OPTION_RUNS,
	OPTION_CFLAGS,
	OPTION_TIMEOUT,
	OPTION_SERVER,
	OPTION_REPLAY
};

struct fuzz_options {
	struct campaign_options campaign;
	struct schema_option schema;
	bool prints_cflags;
	const char *replay;
	bool server;
	enum replay_format format;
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

static enum replay_format parse_format(const char *text, const struct argp_state *state)
{
	if (strcmp(text, "json") == 0)
		return REPLAY_JSON;
	if (strcmp(text, "junit") == 0)
		return REPLAY_JUNIT;
	if (strcmp(text, "text") != 0)
		argp_error(state, "-T takes text, json or junit, not '%s'", text);
	return REPLAY_TEXT;
}

static void check_options(const struct fuzz_options *options, const struct argp_state *state)
{
	const struct campaign_options *campaign = &options->campaign;

	if (options->prints_cflags && (campaign->command || campaign->directory || options->replay))
		argp_error(state,
			   "--cflags only prints flags, and takes no command, -o or --replay");
	if (options->prints_cflags)
		return;
	if (!campaign->command)
		argp_error(state, "no command to run");
	if (campaign->lab.sm)
		argp_error(state,
			   "--sm cannot be used: a running opensm would not be new for each run");
	if (options->replay &&
	    (campaign->directory || campaign->time_ms || campaign->runs || campaign->jobs))
		argp_error(state,
			   "--replay runs each case once, and takes no -o, -j, --time or --runs");
	if (!options->replay && options->format != REPLAY_TEXT)
		argp_error(state, "-T is for --replay");
	if (!options->replay && (!campaign->directory || !campaign->directory[0]))
		argp_error(state, "-o DIR must say where to save findings");
	if (options->server && campaign->jobs > 1)
		argp_error(state,
			   "--server runs one daemon; for more, start campaigns with other seeds");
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
	case OPTION_SERVER:
		options->server = true;
		return 0;
	case OPTION_REPLAY:
		options->replay = arg;
		return 0;
	case OPTION_CFLAGS:
		options->prints_cflags = true;
		return 0;
	case 'T':
		options->format = parse_format(arg, state);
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

static struct argp fabric_argp;

/* The options of 'madlab run', with the help that is true here. */
static void adapt_fabric_options(void)
{
	static struct argp_option options[16];

	for (size_t i = 0; i < ML_COUNT(options) - 1 && lab_argp.options[i].name; i++) {
		struct argp_option *option = &options[i];

		*option = lab_argp.options[i];
		if (strncmp(option->name, "sm", 2) == 0)
			option->flags |= OPTION_HIDDEN;
		if (strcmp(option->name, "capture") == 0)
			option->doc = "With --replay CASE, write every MAD to a pcap file";
		if (strcmp(option->name, "seed") == 0)
			option->doc = "The seed of the search and of random faults (default: 0)";
	}
	fabric_argp = lab_argp;
	fabric_argp.options = options;
}

static const struct argp argp = {
	.options =
		(const struct argp_option[]){
			{ "output", 'o', "DIR", 0,
			  "Save findings here, and go on from the campaigns that used this folder",
			  0 },
			{ "time", OPTION_TIME, "SECONDS", 0,
			  "Stop after this long (default: at Ctrl-C)", 0 },
			{ "runs", OPTION_RUNS, "N", 0, "Stop after about this many runs", 0 },
			{ "jobs", 'j', "N", 0, "Runs at a time (default: one for each processor)",
			  0 },
			{ "timeout", OPTION_TIMEOUT, "SECONDS", 0,
			  "A run this long is a hang (default: 5 s plus 100 times the length of a healthy run)",
			  0 },
			{ "server", OPTION_SERVER, NULL, 0,
			  "The command is a daemon: send it odd requests", 0 },
			{ "replay", OPTION_REPLAY, "CASE|DIR", 0,
			  "Run a saved case, or each case in a folder", 0 },
			{ "cflags", OPTION_CFLAGS, NULL, 0,
			  "Print the gcc or clang flags with which a program guides the search",
			  0 },
			{ "format", 'T', "FORMAT", 0, "What --replay prints: text, json or junit",
			  0 },
			{ 0 },
		},
	.parser = parse_option,
	.children = (const struct argp_child[]){ { .argp = &fabric_argp },
						 { .argp = &schema_argp },
						 { 0 } },
	.args_doc =
		"-o DIR -- COMMAND [ARGUMENT...]\n-o DIR --server -- DAEMON [ARGUMENT...]\n--replay CASE|DIR -- COMMAND [ARGUMENT...]\n--cflags",
	.doc = "Feed a program odd replies until it crashes or hangs.\v"
	       "Each run gets a fresh copy of a simulated fabric. "
	       "The exit status is 3 if there are findings, or if a replayed case fails "
	       "again. It is 1 if the program no longer gets a reply that a case changes.\n\n"
	       "Examples:\n"
	       "  madlab fuzz -o findings --time 60 -- ibnetdiscover\n"
	       "  madlab fuzz --replay findings -T junit -- ibnetdiscover\n"
	       "  madlab fuzz --replay findings/crash-5d0c41e7.case -- gdb --args ibnetdiscover",
};

static uint64_t processor_count(void)
{
	cpu_set_t set;

	return sched_getaffinity(0, sizeof(set), &set) == 0 ? CPU_COUNT(&set) : 1;
}

static int replay(const struct fuzz_options *options)
{
	struct ml_error error;
	int verdict = replay_run(options->replay, options->format, &options->campaign, &error);

	if (verdict < 0)
		return report(&error);
	if (verdict == REPLAY_FAILED)
		return EXIT_FINDINGS;
	return verdict == REPLAY_PASSED ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int print_cflags(void)
{
	struct ml_error error;

	return coverage_print_cflags(stdout, &error) < 0 ? report(&error) : EXIT_SUCCESS;
}

static int fuzz(const struct fuzz_options *options)
{
	struct ml_error error;
	int found = options->server ? server_campaign_run(&options->campaign, &error)
				    : campaign_run(&options->campaign, &error);

	if (found < 0)
		return report(&error);
	return found ? EXIT_FINDINGS : EXIT_SUCCESS;
}

int fuzz_main(int argc, char **argv)
{
	struct fuzz_options options = { 0 };
	int status;

	adapt_fabric_options();
	options_parse(&argp, argc, argv, ARGP_IN_ORDER, &options);
	options.campaign.lab.schemas = options.schema.paths;
	options.campaign.lab.schema_count = options.schema.count;
	if (!options.campaign.jobs)
		options.campaign.jobs = processor_count();
	if (options.prints_cflags)
		status = print_cflags();
	else
		status = options.replay ? replay(&options) : fuzz(&options);
	lab_options_free(&options.campaign.lab);
	schema_option_free(&options.schema);
	return status;
}
