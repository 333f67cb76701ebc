// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/shm.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sim/lab/capture_writer.h"
#include "sim/lab/child.h"
#include "sim/preload/environment.h"
#include "tools/common/overwrite.h"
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

/* The queue lies in System V shared memory, which needs no path and goes with its last user. */
struct recording {
	int id;
	struct capture_queue *queue;
	bool was_alone; /* the writer, at its last look */
};

static int create_queue(struct recording *recording)
{
	struct capture_queue *queue;
	char name[32];

	recording->id = shmget(IPC_PRIVATE, sizeof(*queue), 0600);
	if (recording->id < 0)
		return -1;
	queue = shmat(recording->id, NULL, 0);
	if (shmctl(recording->id, IPC_RMID, NULL) < 0 || (intptr_t)queue == -1 ||
	    getrandom(&queue->cookie, sizeof(queue->cookie), 0) < 0)
		return -1;
	recording->queue = queue;
	snprintf(name, sizeof(name), "%d:%" PRIx64, recording->id, queue->cookie);
	return setenv(ENV_RECORD, name, true);
}

/* It takes two looks, since a program is not attached while it is in exec(). */
static bool is_abandoned(void *context)
{
	struct recording *recording = context;
	bool was_alone = recording->was_alone;
	struct shmid_ds status;

	recording->was_alone =
		shmctl(recording->id, IPC_STAT, &status) < 0 || status.shm_nattch < 2;
	return was_alone && recording->was_alone;
}

static int start(struct recording *recording, const struct record_options *options,
		 struct ml_error *error)
{
	/* Ours goes first, so that it sees each call before the simulator answers it. */
	if (refuse_to_overwrite_command(options->output, options->command, error) < 0 ||
	    child_preload("tools/record/libmadlab-record.so", true, error) < 0)
		return -1;
	if (create_queue(recording) < 0) {
		ml_fail(error, "cannot make shared memory: %s", strerror(errno));
		return -1;
	}
	if (capture_writer_start(recording->queue, options->output, is_abandoned, recording,
				 error) < 0)
		return -1;
	if (strcmp(options->output, "-") == 0)
		dup2(STDERR_FILENO, STDOUT_FILENO);
	/* What the command leaves running becomes our child, so that finish() knows of it. */
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	return 0;
}

static bool has_children(void)
{
	pid_t ended;

	do
		ended = waitpid(-1, NULL, WNOHANG);
	while (ended > 0);
	return ended == 0;
}

/* A daemon that the command started is recorded until it ends. */
static int finish(struct capture_queue *queue, struct ml_error *error)
{
	if (has_children() && atomic_load(&queue->may_replace))
		capture_queue_flush(queue);
	else
		capture_writer_stop(queue);
	return capture_writer_check(queue, error);
}

int record_main(int argc, char **argv)
{
	struct record_options options = { 0 };
	struct recording recording = { 0 };
	struct ml_error error;
	int status;

	options_parse(&argp, argc, argv, ARGP_IN_ORDER, &options);
	if (strcmp(options.output, "-") == 0 && isatty(STDOUT_FILENO)) {
		message("will not write a capture to a terminal");
		return EXIT_USAGE;
	}

	if (start(&recording, &options, &error) < 0)
		return report(&error);
	status = child_run(options.command, recording.queue, report);
	return finish(recording.queue, &error) < 0 ? report(&error) : child_finish(status);
}
