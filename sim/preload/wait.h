/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Waiting on umad descriptors, among others. */
#ifndef MADLAB_SIM_PRELOAD_WAIT_H
#define MADLAB_SIM_PRELOAD_WAIT_H

#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <sys/single_threaded.h>

#include "sim/fabric/fabric.h"

#define WAIT_FOREVER UINT64_MAX

/* ppoll() with a timeout in nanoseconds. */
int wait_for_any(struct pollfd *fds, nfds_t count, uint64_t timeout, const sigset_t *mask);

/* A thread that always finds a MAD waiting must still be open to cancellation. */
static inline void cancellation_point(void)
{
	if (!__libc_single_threaded)
		pthread_testcancel();
}

static inline uint64_t timeout_from_ms(int ms)
{
	return ms < 0 ? WAIT_FOREVER : (uint64_t)ms * ML_NS_PER_MS;
}

/* False for a time that the kernel would refuse. */
static inline bool timespec_is_valid(const struct timespec *time)
{
	return !time || (time->tv_sec >= 0 && (uint64_t)time->tv_nsec < ML_NS_PER_S);
}

static inline uint64_t timeout_from_timespec(const struct timespec *time)
{
	if (!time || time->tv_sec > INT_MAX)
		return WAIT_FOREVER;
	return ml_timespec_ns(*time);
}

static inline uint64_t deadline_after(uint64_t timeout)
{
	return timeout == WAIT_FOREVER ? WAIT_FOREVER : fabric_now() + timeout;
}

static inline uint64_t time_until(uint64_t deadline)
{
	uint64_t now = fabric_now();

	return deadline > now ? deadline - now : 0;
}

#endif
