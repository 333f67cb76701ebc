/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Times are counts of nanoseconds. */
#ifndef MADLAB_BASE_CLOCK_H
#define MADLAB_BASE_CLOCK_H

#include <stdint.h>
#include <time.h>

#define ML_NS_PER_US UINT64_C(1000)
#define ML_NS_PER_MS UINT64_C(1000000)
#define ML_NS_PER_S UINT64_C(1000000000)

static inline uint64_t ml_timespec_ns(struct timespec time)
{
	return (uint64_t)time.tv_sec * ML_NS_PER_S + (uint64_t)time.tv_nsec;
}

static inline struct timespec ml_timespec(uint64_t ns)
{
	return (struct timespec){ (time_t)(ns / ML_NS_PER_S), (long)(ns % ML_NS_PER_S) };
}

static inline uint64_t ml_now(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return ml_timespec_ns(now);
}

#endif
