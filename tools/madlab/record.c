// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include <argp.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "codec/frame.h"
#include "sim/preload/environment.h"
#include "tools/madlab/child.h"
#include "tools/madlab/command.h"

struct record_options {
	const char *output;
	char **command;
};

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct record_options *options = state->input;

	if (key == 'w')
		options->output = arg;
	else if (key == ARGP_KEY_ARGS)
		options->command = state->argv + state->next;
	else if (key == ARGP_KEY_END && !options->command)
		argp_error(state, "no command to run");
	else if (key == ARGP_KEY_END && !options->output)
		argp_error(state, "no capture to write: give -w FILE");
	else
		return ARGP_ERR_UNKNOWN;
	return 0;
}

static const struct argp argp = {
	.options =
		(const struct argp_option[]){
			{ "write", 'w', "FILE", 0,
			  "The pcap file to write; with -, stdout, and COMMAND's output goes to stderr",
			  0 },
			{ 0 },
		},
	.parser = parse_option,
	.args_doc = "-w FILE -- COMMAND [ARGUMENT...]",
	.doc = "Capture the MADs that a program and its children send and receive.\v"
	       "It only observes, on real hardware or under 'madlab run'. The program must be "
	       "dynamically linked. The exit status is COMMAND's, or 1 if the capture cannot be "
	       "written.\n\n"
	       "Examples:\n"
	       "  madlab record -w cluster.pcap -- ibnetdiscover\n"
	       "  madlab run -f cluster.pcap -- iblinkinfo\n"
	       "  madlab record -w - -- saquery NR | madlab dissect -",
};

static int take_stdout(void)
{
	int fd = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);

	return dup2(STDERR_FILENO, STDOUT_FILENO) < 0 ? -1 : fd;
}

/* A file goes by its own name, which still works for a child that outlives us. */
static int announce(const char *variable, int fd)
{
	char link[64], path[PATH_MAX];
	struct stat status;
	bool named;

	snprintf(link, sizeof(link), "/proc/%d/fd/%d", getpid(), fd);
	named = fstat(fd, &status) == 0 && S_ISREG(status.st_mode) && realpath(link, path);
	return setenv(variable, named ? path : link, true);
}

static int start_capture(const char *output)
{
	int fd = strcmp(output, "-") == 0
			 ? take_stdout()
			 : open(output, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
	uint8_t header[ML_CAPTURE_HEADER_SIZE];

	if (fd < 0)
		return -1;
	ml_capture_header(header);
	errno = ENOSPC; /* what a short write means */
	return write(fd, header, sizeof(header)) == sizeof(header) ? announce(ENV_RECORD, fd) : -1;
}

static int fail_to_write(const char *output, int cause)
{
	message("cannot write %s: %s", output, strerror(cause));
	return EXIT_FAILURE;
}

int record_main(int argc, char **argv)
{
	struct record_options options = { 0 };
	int failures, cause, status;
	struct ml_error error;

	if (argp_parse(&argp, argc, argv, ARGP_IN_ORDER, NULL, &options))
		return EXIT_USAGE;
	if (strcmp(options.output, "-") == 0 && isatty(STDOUT_FILENO)) {
		message("will not write a capture to a terminal");
		return EXIT_USAGE;
	}

	/* First, so that it sees each call before the simulator answers it. */
	if (child_preload("libmadlab-record.so", true, &error) < 0)
		return report(&error);
	failures = memfd_create("failures", MFD_CLOEXEC);
	if (failures < 0 || announce(ENV_RECORD_FAILURE, failures) < 0 ||
	    start_capture(options.output) < 0)
		return fail_to_write(options.output, errno);

	status = child_run(options.command);
	if (read(failures, &cause, sizeof(cause)) == sizeof(cause))
		return fail_to_write(options.output, cause);
	return child_finish(status);
}
