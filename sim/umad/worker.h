/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * A thread that does what the kernel would do while the program makes no call: retries, and RMPP's
 * segments and ACKs. A process has it only while one of its files has such work pending.
 */
#ifndef MADLAB_SIM_UMAD_WORKER_H
#define MADLAB_SIM_UMAD_WORKER_H

#include "sim/umad/client.h"
#include "sim/umad/file.h"

/* Call these two without the process lock. */
void worker_add(struct umad_file *file);
void worker_remove(struct umad_file *file);

/* Has the workers that serve @client, in whatever process, look at it. */
void worker_wake(const struct fabric *fabric, const struct client *client);

#endif
