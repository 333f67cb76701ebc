/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * Holds each event back until later packets have had time to complete it, so that events leave in
 * the order in which they began.
 */
#ifndef MADLAB_DISSECT_TIMELINE_QUEUE_H
#define MADLAB_DISSECT_TIMELINE_QUEUE_H

#include "dissect/timeline/event.h"

/* A manager is silent between its discovery and its Sets for as long as it works out routes. */
#define HEAVY_SWEEP_MAX_PAUSE_NS (60 * ML_NS_PER_S)

struct event_burst {
	uint64_t first_ns;
	unsigned int count;
};

/* Set the first three members, and zero the rest. */
struct event_queue {
	void (*release)(void *context, struct event *event);
	void *context;
	bool folds; /* the rest of a burst into one event, and likewise a run of light sweeps */
	struct ml_table events;
	struct event_burst bursts[EVENT_KINDS][2]; /* by kind, and by whether they failed */
	struct event light_sweep;		   /* the first of a run; its frame is 0 if none */
};

int event_queue_init(struct event_queue *queue);
void event_queue_destroy(struct event_queue *queue);

/* A new event at this packet. The pointer lasts until the queue is next changed. */
struct event *event_queue_add(struct event_queue *queue, enum event_kind kind, uint64_t frame,
			      uint64_t unix_ns);

/* NULL if it has left. */
struct event *event_queue_find(const struct event_queue *queue, enum event_kind kind,
			       uint64_t frame);

/* Releases the events that a packet of this time can add nothing to. */
void event_queue_advance(struct event_queue *queue, uint64_t unix_ns);
void event_queue_finish(struct event_queue *queue);

#endif
