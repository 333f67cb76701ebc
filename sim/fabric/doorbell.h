/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The one futex on which the worker threads of all clients sleep. Each listens to some bits. */
#ifndef MADLAB_SIM_FABRIC_DOORBELL_H
#define MADLAB_SIM_FABRIC_DOORBELL_H

#include <linux/futex.h>

#include "sim/fabric/fabric.h"
#include "sim/fabric/sys.h"

/* Rung after the first change to the fabric that follows doorbell_watch_changes(). */
#define DOORBELL_CHANGE (1U << 31)

/* The bit of a file or a process. It spares most workers another's wake-up. */
static inline uint32_t doorbell_bit(uint32_t number)
{
	return 1U << number % 31;
}

static inline void doorbell_ring(const struct fabric *fabric, uint32_t bits)
{
	uint32_t *doorbell = &fabric->header->doorbell;

	__atomic_add_fetch(doorbell, 1, __ATOMIC_SEQ_CST);
	syscall(SYS_futex, doorbell, FUTEX_WAKE_BITSET, INT_MAX, NULL, NULL, bits);
}

/* Call it before looking at what may change. */
static inline void doorbell_watch_changes(const struct fabric *fabric)
{
	__atomic_store_n(&fabric->header->changes_watched, true, __ATOMIC_SEQ_CST);
}

static inline void doorbell_report_change(const struct fabric *fabric)
{
	if (__atomic_exchange_n(&fabric->header->changes_watched, false, __ATOMIC_SEQ_CST))
		doorbell_ring(fabric, DOORBELL_CHANGE);
}

#endif
