/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* SplitMix64: any state is a good seed, and the same seed gives the same numbers everywhere. */
#ifndef MADLAB_BASE_RANDOM_H
#define MADLAB_BASE_RANDOM_H

#include "base/hash.h"

struct ml_random {
	uint64_t state;
};

static inline uint64_t ml_random_next(struct ml_random *random)
{
	uint64_t z = random->state += ML_GOLDEN_RATIO;

	z = (z ^ z >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
	z = (z ^ z >> 27) * UINT64_C(0x94d049bb133111eb);
	return z ^ z >> 31;
}

/* Number @n, counted from 1, of those that the seed 0 gives. */
static inline uint64_t ml_random_at(uint64_t n)
{
	return ml_random_next(&(struct ml_random){ (n - 1) * ML_GOLDEN_RATIO });
}

/* 0 if @bound is 0. */
static inline uint32_t ml_random_below(struct ml_random *random, uint32_t bound)
{
	return (uint32_t)((ml_random_next(random) >> 32) * bound >> 32);
}

static inline bool ml_random_one_in(struct ml_random *random, uint32_t n)
{
	return ml_random_below(random, n) == 0;
}

/* An index into a list of @count that is sorted best first. */
static inline uint32_t ml_random_early(struct ml_random *random, uint32_t count)
{
	return ml_random_below(random, ml_random_one_in(random, 3) && count > 4 ? 4 : count);
}

#endif
