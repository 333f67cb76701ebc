// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/lab/capture_writer.h"

#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "base/output.h"
#include "sim/lab/capture_copies.h"
#include "sim/lab/capture_file.h"

/* While packets come, the writer looks this often, and programs need not wake it. */
#define BUSY_SLEEP_MS 1
#define IDLE_SLEEP_MS 1000

struct writer {
	struct capture_queue *queue;
	struct capture_file file;
	struct capture_copies copies;
	bool (*is_abandoned)(void *context);
	void *context;
};

static int write_packet(struct writer *writer, struct capture_packet *packet)
{
	if (packet->witness != CAPTURE_ON_WIRE && !packet->is_correction &&
	    !capture_copies_admit(&writer->copies, packet))
		return 0;
	return capture_file_add(&writer->file, packet);
}

/* Returns the number of packets, or -1. */
static int write_queued(struct writer *writer)
{
	struct capture_queue *queue = writer->queue;
	struct capture_slot *newest_first[CAPTURE_SLOTS];
	uint32_t link = atomic_exchange(&queue->newest, 0);
	int count = 0;

	while (link && link <= CAPTURE_SLOTS && count < CAPTURE_SLOTS) {
		newest_first[count] = &queue->slots[link - 1];
		link = newest_first[count++]->older;
	}
	for (int i = count - 1; i >= 0; i--) {
		if (write_packet(writer, &newest_first[i]->packet) < 0)
			return -1;
		atomic_store_explicit(&newest_first[i]->claimed, false, memory_order_release);
	}
	if (atomic_load(&queue->may_replace) && capture_file_drop_old_content(&writer->file) < 0)
		return -1;
	return capture_file_flush(&writer->file) < 0 ? -1 : count;
}

/* Returns false if nothing happened for a whole sleep. */
static bool sleep_until_woken(struct capture_queue *queue, uint32_t wakeups)
{
	atomic_store(&queue->writer_idle, true);
	if (!atomic_load(&queue->newest))
		capture_futex_wait(&queue->wakeups, wakeups, IDLE_SLEEP_MS);
	atomic_store(&queue->writer_idle, false);
	return atomic_load(&queue->newest) || atomic_load(&queue->wakeups) != wakeups;
}

static bool is_told_to_end(void)
{
	sigset_t pending;

	return sigpending(&pending) == 0 && sigismember(&pending, SIGTERM);
}

static int write_until_stopped(struct writer *writer)
{
	struct capture_queue *queue = writer->queue;

	for (;;) {
		uint32_t wakeups = atomic_load(&queue->wakeups);
		bool is_last_round = atomic_load(&queue->stopping);
		int count = write_queued(writer);

		if (count < 0 || is_last_round)
			return count;
		if (is_told_to_end()) {
			capture_queue_fail(queue, EOWNERDEAD);
			return write_queued(writer);
		}
		capture_futex_signal(&queue->rounds);
		if (count > 0)
			capture_futex_wait(&queue->wakeups, wakeups, BUSY_SLEEP_MS);
		else if (!sleep_until_woken(queue, wakeups) &&
			 writer->is_abandoned(writer->context))
			atomic_store(&queue->stopping, true);
	}
}

/* What ends the programs, or all of a job, must not end the writer before it has their packets. */
static int detach(struct capture_file *file)
{
	sigset_t all;

	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, NULL);
	prctl(PR_SET_NAME, "madlab-capture");
	if (setsid() < 0 || chdir("/") < 0 || dup2(file->fd, 0) < 0)
		return -1;
	file->fd = 0;
	closefrom(1);
	return 0;
}

/* Closing the other descriptors tells the starter that the writer is there. */
static _Noreturn void become_writer(struct writer *writer)
{
	struct capture_queue *queue = writer->queue;

	pthread_mutex_lock(&queue->writer_alive);
	if (capture_copies_init(&writer->copies, !writer->file.can_rewrite) < 0 ||
	    detach(&writer->file) < 0 || write_until_stopped(writer) < 0 ||
	    close(writer->file.fd) < 0)
		capture_queue_fail(queue, errno);
	atomic_store(&queue->finished, true);
	capture_futex_signal(&queue->rounds);
	pthread_mutex_unlock(&queue->writer_alive);
	_exit(EXIT_SUCCESS);
}

/* The writer is a grandchild, since it may outlive its starter or end long before it. */
static int spawn(struct writer *writer)
{
	int ready[2];
	pid_t child;
	char byte;

	if (pipe2(ready, O_CLOEXEC) < 0)
		return -1;
	child = fork();
	if (child == 0) {
		pid_t grandchild = fork();

		if (grandchild == 0)
			become_writer(writer);
		if (grandchild < 0)
			capture_queue_fail(writer->queue, errno);
		_exit(EXIT_SUCCESS);
	}
	close(ready[1]);
	if (child > 0) {
		TEMP_FAILURE_RETRY(read(ready[0], &byte, 1));
		waitpid(child, NULL, 0);
	}
	close(ready[0]);
	return child < 0 ? -1 : 0;
}

static void init_queue(struct capture_queue *queue, const struct capture_file *file)
{
	pthread_mutexattr_t attributes;

	queue->is_file = file->is_regular;
	queue->takes_corrections = file->can_rewrite;
	pthread_mutexattr_init(&attributes);
	pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
	pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
	pthread_mutex_init(&queue->writer_alive, &attributes);
}

int capture_writer_start(struct capture_queue *queue, const char *path,
			 bool (*is_abandoned)(void *context), void *context, struct ml_error *error)
{
	struct writer writer = { .queue = queue, .is_abandoned = is_abandoned, .context = context };
	bool is_stdout = strcmp(path, "-") == 0;
	int fd = ml_output_open(path, error), result;

	if (fd < 0)
		return -1;
	snprintf(queue->name, sizeof(queue->name), "%s", is_stdout ? "standard output" : path);
	result = capture_file_start(&writer.file, fd, is_stdout);
	if (result == 0) {
		init_queue(queue, &writer.file);
		result = spawn(&writer);
	}
	if (result < 0)
		ml_fail(error, "cannot write %s: %s", queue->name, strerror(errno));
	capture_file_close(&writer.file);
	return result < 0 ? -1 : capture_writer_check(queue, error);
}

void capture_writer_confirm(struct capture_queue *queue)
{
	atomic_store(&queue->may_replace, true);
	capture_queue_flush(queue);
}

void capture_writer_stop(struct capture_queue *queue)
{
	atomic_store(&queue->stopping, true);
	for (unsigned int ms = 0; !atomic_load(&queue->finished); ms += CAPTURE_POLL_MS) {
		/* The reader of a pipe may be paused. The writer stays until it has it all. */
		if (!queue->is_file && ms >= CAPTURE_PATIENCE_MS)
			return;
		capture_queue_await_round(queue, atomic_load(&queue->rounds));
	}
	/* The memory may be used again once the writer has let go of it. */
	while (capture_writer_is_alive(queue))
		sched_yield();
}

int capture_writer_check(struct capture_queue *queue, struct ml_error *error)
{
	int cause;

	if (!atomic_load(&queue->finished))
		capture_writer_is_alive(queue);
	cause = atomic_load(&queue->error);
	if (!cause)
		return 0;
	return ml_fail(error, "%s: the capture is incomplete: %s", queue->name,
		       cause == EOWNERDEAD ? "its writer was killed" : strerror(cause));
}
