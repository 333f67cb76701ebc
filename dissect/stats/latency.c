// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/stats/latency.h"

#include <stddef.h>
#include <sys/param.h>

#define PER_DECADE 1000

static size_t bucket_of(uint64_t ns)
{
	size_t decade = 0;

	for (; ns >= PER_DECADE; ns /= 10)
		decade++;
	return MIN(decade * PER_DECADE + ns, LATENCY_BUCKETS - 1);
}

static uint64_t least_in(size_t bucket)
{
	uint64_t ns = bucket % PER_DECADE;

	for (size_t decade = bucket / PER_DECADE; decade; decade--)
		ns *= 10;
	return ns;
}

void latency_sum_add(struct latency_sum *sum, const struct latency_sum *more)
{
	sum->count += more->count;
	sum->total += more->total;
	sum->max = MAX(sum->max, more->max);
}

uint64_t latency_mean(const struct latency_sum *sum)
{
	return sum->count ? MIN((uint64_t)(sum->total / (double)sum->count), sum->max) : 0;
}

void latencies_add(struct latencies *latencies, uint64_t ns)
{
	latencies->min = latencies->sum.count ? MIN(latencies->min, ns) : ns;
	latency_sum_add(&latencies->sum, &(struct latency_sum){ 1, ns, (double)ns });
	latencies->buckets[bucket_of(ns)]++;
}

uint64_t latencies_percentile(const struct latencies *latencies, unsigned int per_mille)
{
	uint64_t rank = howmany(latencies->sum.count * per_mille, 1000), seen = 0;
	size_t bucket = 0;

	if (rank == latencies->sum.count)
		return latencies->sum.max;
	for (;; bucket++) {
		seen += latencies->buckets[bucket];
		if (seen >= rank)
			break;
	}
	return MAX(least_in(bucket), latencies->min);
}

uint64_t latencies_between(const struct latencies *latencies, uint64_t first, uint64_t end)
{
	uint64_t count = 0;

	for (size_t bucket = bucket_of(first), stop = bucket_of(end); bucket < stop; bucket++)
		count += latencies->buckets[bucket];
	return count;
}
