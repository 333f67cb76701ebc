/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The spread of any number of latencies, in fixed room. */
#ifndef MADLAB_DISSECT_STATS_LATENCY_H
#define MADLAB_DISSECT_STATS_LATENCY_H

#include <stdint.h>

/* A bucket holds the nanoseconds that agree in their first three decimal digits. */
#define LATENCY_DECADES 17
#define LATENCY_BUCKETS (LATENCY_DECADES * 1000)

struct latency_sum {
	uint64_t count, max;
	double total;
};

/* Starts zeroed. */
struct latencies {
	struct latency_sum sum;
	uint64_t min;
	uint64_t buckets[LATENCY_BUCKETS];
};

void latency_sum_add(struct latency_sum *sum, const struct latency_sum *more);
uint64_t latency_mean(const struct latency_sum *sum);

void latencies_add(struct latencies *latencies, uint64_t ns);

/* The least latency that @per_mille of all do not exceed, cut to three digits. */
uint64_t latencies_percentile(const struct latencies *latencies, unsigned int per_mille);

/* How many are at least @first and below @end, which both have at most three digits that count. */
uint64_t latencies_between(const struct latencies *latencies, uint64_t first, uint64_t end);

#endif
