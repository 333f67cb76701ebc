// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/verbs/timers.h"

#include <pthread.h>
#include <sys/param.h>

#include "sim/umad/process_lock.h"
#include "sim/umad/worker.h"
#include "sim/verbs/events.h"
#include "sim/verbs/port_events.h"
#include "sim/verbs/requester.h"

static struct {
	struct uverbs_file *files;
	struct uverbs_qp *waiting;
	uint64_t worker_due; /* 0 while the worker is sure to look before it sleeps */
} timers;

/* The files that a child inherits are still its parent's to serve. */
static void forget_in_child(void)
{
	memset(&timers, 0, sizeof(timers));
}

static __attribute__((constructor)) void watch_forks(void)
{
	pthread_atfork(NULL, NULL, forget_in_child);
}

void timers_add_file(struct uverbs_file *file)
{
	file->next = timers.files;
	timers.files = file;
}

bool timers_remove_file(struct uverbs_file *file)
{
	struct uverbs_file **link = &timers.files;

	while (*link && *link != file)
		link = &(*link)->next;
	if (*link) {
		*link = file->next;
		worker_wake_task(file->fabric, file->process);
	}
	return timers.files;
}

void timers_set(struct uverbs_qp *qp, uint64_t moment)
{
	qp->wakes_at = moment;
	if (!qp->waiting_link) {
		qp->waiting_link = &timers.waiting;
		qp->next_waiting = timers.waiting;
		if (qp->next_waiting)
			qp->next_waiting->waiting_link = &qp->next_waiting;
		timers.waiting = qp;
	}
	if (moment < timers.worker_due) {
		timers.worker_due = 0;
		worker_wake_task(qp->file->fabric, qp->file->process);
	}
}

void timers_cancel(struct uverbs_qp *qp)
{
	if (!qp->waiting_link)
		return;
	*qp->waiting_link = qp->next_waiting;
	if (qp->next_waiting)
		qp->next_waiting->waiting_link = qp->waiting_link;
	qp->waiting_link = NULL;
}

/* Returns when the next one is due. */
static uint64_t run_due_qps(void)
{
	uint64_t now = fabric_now(), due = NEVER;

	for (struct uverbs_qp *qp = timers.waiting, *next; qp; qp = next) {
		next = qp->next_waiting;
		if (qp->wakes_at <= now)
			requester_run(qp, now);
		if (qp->waiting_link)
			due = MIN(due, qp->wakes_at);
	}
	return due;
}

/* Nothing else may be there to play the next flap of a link. */
static uint64_t serve(struct fabric *fabric)
{
	uint64_t due;

	process_lock(fabric);
	timers.worker_due = 0;
	for (struct uverbs_file *file = timers.files; file; file = file->next) {
		port_events_report(file);
		if (file->region)
			events_deliver(file);
	}
	due = run_due_qps();
	if (fabric->header->next_flap)
		due = MIN(due, fabric->header->next_flap);
	timers.worker_due = timers.files ? MAX(due, 1) : WORKER_TASK_DONE;
	due = timers.worker_due;
	process_unlock(fabric);
	return due;
}

bool timers_start(struct fabric *fabric)
{
	return worker_start_task(fabric, serve);
}
