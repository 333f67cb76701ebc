/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Counts the MADs of a capture, and measures how long their answers took. */
#ifndef MADLAB_DISSECT_STATS_STATS_H
#define MADLAB_DISSECT_STATS_STATS_H

#include <stdio.h>

#include "dissect/analysis/dissector.h"
#include "dissect/stats/latency.h"

#define ML_STATS_TRACKING (ML_TRACK_TRANSACTIONS | ML_TRACK_NODES)

/* The MADs of one kind with one status. */
struct ml_kind_count {
	struct ml_entry entry;
	struct ml_title title;
	uint16_t status;
	uint64_t count;
};

/* Its key is that of its node, or its address while no node is known there. */
struct ml_node_count {
	struct ml_entry entry;
	uint64_t sent, received, unanswered; /* requests, of which retries count in the first two */
	struct ml_latency_sum latency;	     /* of its answers */
	struct saved_place address;
};

struct ml_stats {
	uint64_t mads, requests, retries, responses, unanswered, unmatched;
	uint64_t first_ns, last_ns;
	uint64_t other_kinds; /* MADs of kinds for which there was no room */
	uint64_t left_out;    /* MADs of nodes for which there was none */
	struct ml_table kinds, nodes;
	struct ml_latencies latencies;
};

/* NULL if there is no memory. */
struct ml_stats *ml_stats_new(void);
void ml_stats_free(struct ml_stats *stats);

/* Give the dissector this observer and ML_STATS_TRACKING, and hand on each of its packets. */
struct ml_observer ml_stats_observer(struct ml_stats *stats);
void ml_stats_packet(struct ml_stats *stats, const struct ml_dissection *dissection);

/* After ml_dissector_finish(), joins the addresses that have turned out to be one node's. */
void ml_stats_finish(struct ml_stats *stats, const struct ml_nodes *nodes);

void ml_stats_report_losses(const struct ml_stats *stats, ml_loss_reporter *report);

struct ml_stats_report {
	const struct ml_nodes *nodes;
	FILE *out;
	bool as_json;
	size_t top; /* how many nodes to list */
};

/* -1 if there is no memory. */
int ml_stats_print(const struct ml_stats *stats, const struct ml_stats_report *report);

#endif
