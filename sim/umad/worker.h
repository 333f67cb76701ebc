/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * A thread that does what the kernel would do while the program makes no call: retries, and RMPP's
 * segments and ACKs. A process has it only while one of its files has such work pending, or while
 * it has a task.
 */
#ifndef MADLAB_SIM_UMAD_WORKER_H
#define MADLAB_SIM_UMAD_WORKER_H

#include "sim/umad/client.h"
#include "sim/umad/file.h"
#include "sim/umad/queue.h"

#define WORKER_TASK_DONE 0

/* Returns the fabric_now() by which it wants to run again, NEVER, or WORKER_TASK_DONE. */
typedef uint64_t worker_task(struct fabric *fabric);

/* Call these three without the process lock. */
void worker_add(struct umad_file *file);
void worker_remove(struct umad_file *file);

/*
 * A process has one task. It also runs after each change to the fabric, and after
 * worker_wake_task(). False if no thread can be had.
 */
bool worker_start_task(struct fabric *fabric, worker_task *task);

/* @process is a process_id(). */
void worker_wake_task(const struct fabric *fabric, uint32_t process);

/* Has the workers that serve @client, in whatever process, look at it. */
void worker_wake(const struct fabric *fabric, const struct client *client);

#endif
