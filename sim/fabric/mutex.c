// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * A robust pthread mutex would not do. The kernel knows its holder by thread id, so the death of a
 * waiter with the same id in another PID namespace frees it under a living holder.
 */
#include "sim/fabric/mutex.h"

#include <linux/futex.h>
#include <time.h>

#include "sim/fabric/process.h"
#include "sim/fabric/sys.h"

#define HAS_WAITERS (1U << 31)
#define STALLED (1U << 30) /* somebody has given up on this holder */

/* How often a waiter looks whether the holder lives. */
#define NAP (5 * ML_NS_PER_MS)

static bool replace(struct mutex *mutex, uint32_t expected, uint32_t desired)
{
	return __atomic_compare_exchange_n(&mutex->word, &expected, desired, false,
					   __ATOMIC_ACQ_REL, __ATOMIC_RELAXED);
}

static uint32_t turns(const struct mutex *mutex)
{
	return __atomic_load_n(&mutex->turns, __ATOMIC_RELAXED);
}

/* Returns the time slept. A stop does not count, since the holder may have been stopped too. */
static uint64_t nap(struct mutex *mutex, uint32_t word)
{
	const struct timespec length = { .tv_nsec = NAP };
	uint64_t start = fabric_now(), slept;

	if (replace(mutex, word, word | HAS_WAITERS))
		syscall(SYS_futex, &mutex->word, FUTEX_WAIT, word | HAS_WAITERS, &length);
	slept = fabric_now() - start;
	return slept < NAP ? slept : NAP;
}

/* An ended fabric cannot tell who lives, and nobody must wait in it for ever. */
static bool holder_is_gone(const struct fabric *fabric, uint32_t word, uint64_t waited)
{
	if (fabric->header->ended)
		return waited > MUTEX_PATIENCE_MS * ML_NS_PER_MS;
	return !process_is_alive(fabric, word & PROCESS_ID_MAX);
}

static enum mutex_result contend(struct fabric *fabric, struct mutex *mutex, uint32_t self,
				 unsigned int patience_ms)
{
	uint32_t turn = turns(mutex);
	uint64_t waited = 0;

	for (;;) {
		uint32_t word = __atomic_load_n(&mutex->word, __ATOMIC_RELAXED);
		bool gives_up;

		if (!word) {
			if (replace(mutex, 0, self | HAS_WAITERS))
				return MUTEX_TAKEN;
			continue;
		}
		if (turn != turns(mutex)) {
			turn = turns(mutex);
			waited = 0;
		}
		gives_up = patience_ms != MUTEX_FOR_EVER &&
			   (waited >= patience_ms * ML_NS_PER_MS || word & STALLED);
		if ((waited >= NAP || gives_up) && holder_is_gone(fabric, word, waited)) {
			if (replace(mutex, word, self | HAS_WAITERS))
				return MUTEX_HOLDER_DIED;
			continue;
		}
		if (gives_up) {
			if (waited)
				replace(mutex, word, word | STALLED);
			return MUTEX_BUSY;
		}
		waited += nap(mutex, word);
	}
}

enum mutex_result mutex_timedlock(struct fabric *fabric, struct mutex *mutex,
				  unsigned int patience_ms)
{
	enum mutex_result result = MUTEX_TAKEN;
	uint32_t self = process_id(fabric);

	if (!replace(mutex, 0, self)) {
		int saved = errno;

		result = contend(fabric, mutex, self, patience_ms);
		errno = saved;
	}
	if (result != MUTEX_BUSY)
		__atomic_store_n(&mutex->turns, turns(mutex) + 1, __ATOMIC_RELAXED);
	return result;
}

void mutex_unlock(struct mutex *mutex)
{
	if (__atomic_exchange_n(&mutex->word, 0, __ATOMIC_RELEASE) & HAS_WAITERS)
		syscall(SYS_futex, &mutex->word, FUTEX_WAKE, 1);
}

uint32_t mutex_holder(const struct mutex *mutex)
{
	return __atomic_load_n(&mutex->word, __ATOMIC_RELAXED) & PROCESS_ID_MAX;
}
