// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/record/output.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/shm.h>

#include "sim/preload/environment.h"

static struct capture_queue *queue;
static bool has_added;

static struct capture_queue *attach(const char *name)
{
	char *rest;
	int id = (int)strtol(name, &rest, 10);
	struct capture_queue *found;
	struct shmid_ds status;

	if (*rest != ':' || shmctl(id, IPC_STAT, &status) < 0 || status.shm_segsz != sizeof(*found))
		return NULL;
	found = shmat(id, NULL, 0);
	if ((intptr_t)found == -1)
		return NULL;
	if (found->cookie == strtoull(rest + 1, NULL, 16))
		return found;
	shmdt(found);
	return NULL;
}

/* At the start, since the writer stays only while some process is attached. */
__attribute__((constructor)) static void attach_to_queue(void)
{
	int saved = errno;

	if (!queue)
		queue = attach(getenv(ENV_RECORD) ?: "");
	errno = saved;
}

__attribute__((destructor)) static void flush_queue(void)
{
	if (queue && has_added)
		capture_queue_flush(queue);
}

void output_add(const struct capture_packet *packet)
{
	/* Another library's constructor may send before ours has run. */
	if (!has_added)
		attach_to_queue();
	if (queue)
		capture_queue_add(queue, packet);
	else if (!has_added)
		dprintf(STDERR_FILENO, "madlab: %s is not recorded: it cannot reach the capture\n",
			program_invocation_short_name);
	has_added = true;
}

uint32_t output_label(void)
{
	return queue && queue->takes_corrections ? capture_queue_label(queue) : 0;
}
