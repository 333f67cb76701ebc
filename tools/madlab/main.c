// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/progress.h"
#include "base/suggest.h"
#include "codec/bits.h"
#include "config.h"
#include "sim/lab/child.h"
#include "tools/madlab/command.h"

__attribute__((visibility("default"))) const char *argp_program_version = "madlab " MADLAB_VERSION;

static const struct command {
	const char *name;
	int (*main)(int argc, char **argv);
	const char *summary;
} commands[] = {
	{ "dissect", dissect_main, "Decode the MADs in captures" },
	{ "stats", stats_main, "Count the MADs in captures, with latencies" },
	{ "check", check_main, "Say what is wrong, from captures or dumps" },
	{ "routes", routes_main, "Find unreachable pairs and credit loops in forwarding tables" },
	{ "timeline", timeline_main, "List the sweeps, link events and traps in captures" },
	{ "diff", diff_main, "List what differs between two descriptions of a subnet" },
	{ "encode", encode_main, "Turn JSON lines into a capture" },
	{ "explain", explain_main, "Describe an attribute, field, value or device" },
	{ "plugin", plugin_main, "Print the Wireshark plugin for your schemas" },
	{ "run", run_main, "Run a program on a simulated fabric" },
	{ "up", up_main, "Start a fabric that lasts" },
	{ "down", down_main, "End a lasting fabric" },
	{ "ls", ls_main, "List lasting fabrics" },
	{ "ctl", ctl_main, "Change or show a simulated fabric" },
	{ "query", query_main, "Get or set an attribute, on hardware or under run" },
	{ "record", record_main, "Capture the MADs of a program" },
	{ "snapshot", snapshot_main, "Write the attached fabric as a fabric file" },
	{ "fuzz", fuzz_main, "Feed a program odd replies until it fails" },
	{ "corpus", corpus_main, "Write seeds and a dictionary for libFuzzer or AFL++" },
};

struct invocation {
	const struct command *command;
	int first_argument;
};

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct invocation *invocation = state->input;
	struct ml_suggestion nearest = { .typed = arg };

	if (key == ARGP_KEY_NO_ARGS)
		argp_state_help(state, stderr,
				(ARGP_HELP_STD_HELP & ~ARGP_HELP_EXIT_OK) | ARGP_HELP_EXIT_ERR);
	if (key != ARGP_KEY_ARG)
		return ARGP_ERR_UNKNOWN;

	for (size_t i = 0; i < ML_COUNT(commands); i++) {
		if (strcmp(arg, commands[i].name) == 0) {
			*invocation = (struct invocation){ &commands[i], state->next - 1 };
			state->next = state->argc;
			return 0;
		}
		ml_suggest(&nearest, commands[i].name);
	}
	argp_error(state, "no command '%s'%s", arg, nearest.hint);
	return EINVAL;
}

/* As options they would be sorted, or set apart by blank lines. */
static char *list_commands(int key, const char *text, void *input)
{
	char *help = NULL;
	size_t size;
	FILE *stream = key == ARGP_KEY_HELP_PRE_DOC ? open_memstream(&help, &size) : NULL;

	(void)input;
	if (!stream)
		return (char *)text;
	fprintf(stream, "%s\n\n Commands:", text);
	for (size_t i = 0; i < ML_COUNT(commands); i++)
		fprintf(stream, "\n  %-10s%s", commands[i].name, commands[i].summary);
	fclose(stream);
	return help;
}

static const struct argp argp = {
	.options = (const struct argp_option[]){ { .doc = "Options:", .group = -1 }, { 0 } },
	.parser = parse_option,
	.args_doc = "COMMAND [ARGUMENT...]",
	.doc = "Dissect InfiniBand management datagrams and simulate fabrics.\v"
	       "Examples:\n"
	       "  madlab run --capture c.pcap -- ibnetdiscover\n"
	       "  madlab dissect -Y 'PortInfo.LinkSpeedExtActive == NDR' c.pcap\n\n"
	       "'madlab COMMAND --help' describes a command.",
	.help_filter = list_commands,
};

/*
 * A closed standard stream must not be the next file that is opened. What takes its number can be
 * neither read nor written, and a program that we run finds the stream closed.
 */
static int reserve_standard_streams(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
		if (fcntl(fd, F_GETFD) < 0 && open("/", O_PATH | O_CLOEXEC) < 0)
			return -1;
	}
	return 0;
}

/* At exit, since argp exits by itself after --help and --version. */
static void check_output(void)
{
	if (fflush(stdout) == 0 && !ferror(stdout))
		return;
	message("cannot write the output: %s", strerror(errno));
	_exit(argp_err_exit_status == EXIT_RUN_FAILED ? EXIT_RUN_FAILED : EXIT_FAILURE);
}

int main(int argc, char **argv)
{
	struct invocation invocation = { 0 };
	char name[32];

	if (reserve_standard_streams() < 0 || atexit(check_output) != 0)
		return EXIT_FAILURE;
	argp_err_exit_status = EXIT_USAGE;
	options_parse(&argp, argc, argv, ARGP_IN_ORDER, &invocation);

	ml_progress_allow(true);
	snprintf(name, sizeof(name), "madlab %s", invocation.command->name);
	argv[invocation.first_argument] = name;
	return invocation.command->main(argc - invocation.first_argument,
					argv + invocation.first_argument);
}
