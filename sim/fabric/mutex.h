/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * A mutex in memory that the clients of one fabric share. It excludes threads and processes, in any
 * PID namespace, and does not nest. It is taken over from a dead holder, never from a stopped one.
 * These functions keep errno, are no cancellation points, and make no system call unless they wait.
 */
#ifndef MADLAB_SIM_FABRIC_MUTEX_H
#define MADLAB_SIM_FABRIC_MUTEX_H

#include <stdint.h>

struct fabric;

/* All zeros is an unlocked mutex. */
struct mutex {
	uint32_t word;	/* the holder's process_id(), and flags */
	uint32_t turns; /* how often it was taken, which tells a busy mutex from a stalled one */
};

enum mutex_result {
	MUTEX_BUSY, /* not taken */
	MUTEX_TAKEN,
	MUTEX_HOLDER_DIED, /* taken, and what it guards may be half changed */
};

/* Long enough for any holder that runs, even on a loaded machine. */
#define MUTEX_PATIENCE_MS 1000
#define MUTEX_FOR_EVER UINT32_MAX /* for as long as the holder lives */

/*
 * Gives up once a single holder has kept the mutex for @patience_ms; 0 does not wait. Until that
 * holder lets go or dies, later calls give up at once.
 */
enum mutex_result mutex_timedlock(struct fabric *fabric, struct mutex *mutex,
				  unsigned int patience_ms);

void mutex_unlock(struct mutex *mutex);

/* The process_id() of the holder; 0 if there is none. */
uint32_t mutex_holder(const struct mutex *mutex);

#endif
