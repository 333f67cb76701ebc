/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Counts the MADs of a capture, and measures how long their answers took. */
#ifndef MADLAB_DISSECT_STATS_STATS_H
#define MADLAB_DISSECT_STATS_STATS_H

#include <stdio.h>

#include "dissect/analysis/dissector.h"
#include "dissect/analysis/frame_set.h"
#include "dissect/stats/latency.h"

#define STATS_TRACKING (TRACK_TRANSACTIONS | TRACK_NODES)

/* The MADs of one kind with one status. */
struct kind_stats {
	struct ml_entry entry;
	struct mad_title title;
	uint16_t status;
	uint64_t count;
};

/* Its key is that of its node, or its address while no node is known there. */
struct node_stats {
	struct ml_entry entry;
	uint64_t sent, received, unanswered; /* requests, of which retries count in the first two */
	struct latency_sum latency;	     /* of its answers */
	struct saved_place address;
};

struct stats {
	const struct frame_set *selected; /* the frames that count */
	uint64_t mads, requests, retries, responses, unanswered, unmatched;
	uint64_t first_ns, last_ns;
	uint64_t other_kinds; /* MADs of kinds for which there was no room */
	uint64_t left_out;    /* MADs of nodes for which there was none */
	struct ml_table kinds, nodes;
	struct latencies latencies;
};

/* NULL if there is no memory. */
struct stats *stats_new(void);
void stats_free(struct stats *stats);

/* Give the dissector this observer and STATS_TRACKING, and hand on each of its packets. */
struct dissector_observer stats_observer(struct stats *stats);
void stats_packet(struct stats *stats, const struct dissection *dissection);

/* After dissector_finish(), joins the addresses that have turned out to be one node's. */
void stats_finish(struct stats *stats, const struct known_nodes *nodes);

void stats_report_losses(const struct stats *stats, loss_reporter *report);

struct stats_report {
	const struct known_nodes *nodes;
	FILE *out;
	bool as_json;
	size_t top; /* how many nodes to list */
};

/* -1 if there is no memory. */
int stats_print(const struct stats *stats, const struct stats_report *report);

#endif
