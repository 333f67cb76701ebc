/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The spread of any number of latencies, in fixed room. */
#ifndef MADLAB_DISSECT_STATS_LATENCY_H
#define MADLAB_DISSECT_STATS_LATENCY_H

#include <stdint.h>

/* A bucket holds the nanoseconds that agree in their first three decimal digits. */
#define ML_LATENCY_DECADES 17
#define ML_LATENCY_BUCKETS (ML_LATENCY_DECADES * 1000)

struct ml_latency_sum {
	uint64_t count, max;
	double total;
};

/* Starts zeroed. */
struct ml_latencies {
	struct ml_latency_sum sum;
	uint64_t min;
	uint64_t buckets[ML_LATENCY_BUCKETS];
};

void ml_latency_sum_add(struct ml_latency_sum *sum, const struct ml_latency_sum *more);
uint64_t ml_latency_mean(const struct ml_latency_sum *sum);

void ml_latencies_add(struct ml_latencies *latencies, uint64_t ns);

/* The least latency that @per_mille of all do not exceed, cut to three digits. */
uint64_t ml_latencies_percentile(const struct ml_latencies *latencies, unsigned int per_mille);

/* How many are at least @first and below @end, which both have at most three digits that count. */
uint64_t ml_latencies_between(const struct ml_latencies *latencies, uint64_t first, uint64_t end);

#endif
