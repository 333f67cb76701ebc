/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Turns a capture into the events that happened on its subnet, in bounded memory. */
#ifndef MADLAB_DISSECT_TIMELINE_TIMELINE_H
#define MADLAB_DISSECT_TIMELINE_TIMELINE_H

#include "dissect/timeline/event.h"

#define TIMELINE_TRACKING (TRACK_TRANSACTIONS | TRACK_NODES)

struct timeline_options {
	/* Hears of events in the order in which they began, some seconds of the capture later. */
	void (*event)(void *context, const struct event *event, const struct known_nodes *nodes);
	void *context;
	bool folds; /* bursts and runs of like events, for people to read */
};

struct timeline;

/* NULL if there is no memory. */
struct timeline *timeline_new(const struct timeline_options *options);
void timeline_free(struct timeline *timeline);

/* Hand on each fact and each packet of a dissector that has TIMELINE_TRACKING. */
void timeline_fact(struct timeline *timeline, const struct dissection *dissection,
		   const struct fact *fact, const struct known_node *node);
void timeline_packet(struct timeline *timeline, const struct dissection *dissection);

/* Tells of the events that are still held. The dissector must not have been freed. */
void timeline_finish(struct timeline *timeline);

void timeline_report_losses(const struct timeline *timeline, loss_reporter *report);

#endif
