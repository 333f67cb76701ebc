// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/timeline/queue.h"

#define MAX_EVENTS (1 << 17)
#define HOLD_NS (5 * ML_NS_PER_S)

/* A burst lasts no longer than events are held, so all of it is in the queue when it is folded. */
#define BURST_NS HOLD_NS
#define BURST_SHOWN 12

int event_queue_init(struct event_queue *queue)
{
	queue->events =
		(struct ml_table){ .entry_size = sizeof(struct event), .limit = MAX_EVENTS };
	return ml_table_init(&queue->events);
}

void event_queue_destroy(struct event_queue *queue)
{
	ml_table_destroy(&queue->events);
}

static void end_light_sweeps(struct event_queue *queue)
{
	if (queue->light_sweep.frame)
		queue->release(queue->context, &queue->light_sweep);
	queue->light_sweep.frame = 0;
}

static void add_light_sweep(struct event_queue *queue, const struct event *event)
{
	struct event *run = &queue->light_sweep;

	if (run->frame && run->node == event->node && run->sweep.nodes == event->sweep.nodes &&
	    run->last_ns <= event->first_ns) {
		run->repeats++;
		run->last_ns = event->last_ns;
		run->sweep.requests += event->sweep.requests;
		run->sweep.answers += event->sweep.answers;
		run->sweep.sets += event->sweep.sets;
		return;
	}
	end_light_sweeps(queue);
	*run = *event;
}

static bool is_in_burst(const struct event_burst *burst, const struct event *event)
{
	return event->first_ns - burst->first_ns < BURST_NS;
}

static void fold_burst(struct event_queue *queue, struct event *first, struct event_burst *burst)
{
	struct event *next = ml_table_next(&queue->events, first);
	uint64_t count = 1;

	while (next && is_in_burst(burst, next)) {
		struct event *event = next;

		next = ml_table_next(&queue->events, event);
		if (event->kind != first->kind || event->is_tentative ||
		    event_has_failed(event) != event_has_failed(first))
			continue;
		count++;
		first->last_ns = event->last_ns;
		ml_table_remove(&queue->events, event);
	}
	if (count > 1)
		first->folded = count;
}

static bool is_sweep(const struct event *event)
{
	return event->kind == EVENT_HEAVY_SWEEP || event->kind == EVENT_LIGHT_SWEEP;
}

static void release_folded(struct event_queue *queue, struct event *event)
{
	struct event_burst *burst = &queue->bursts[event->kind][event_has_failed(event)];

	if (event->kind == EVENT_LIGHT_SWEEP) {
		add_light_sweep(queue, event);
		return;
	}
	end_light_sweeps(queue);
	if (!is_in_burst(burst, event))
		*burst = (struct event_burst){ .first_ns = event->first_ns };
	burst->count++;
	/* A later sweep may still be going on. */
	if (burst->count > BURST_SHOWN && !is_sweep(event))
		fold_burst(queue, event, burst);
	queue->release(queue->context, event);
}

static void release_oldest(struct event_queue *queue)
{
	struct event *event = ml_table_next(&queue->events, NULL);

	if (!event->is_tentative && queue->folds)
		release_folded(queue, event);
	else if (!event->is_tentative)
		queue->release(queue->context, event);
	ml_table_remove(&queue->events, event);
}

struct event *event_queue_add(struct event_queue *queue, enum event_kind kind, uint64_t frame,
			      uint64_t unix_ns)
{
	struct event *event;

	if (queue->events.count == MAX_EVENTS)
		release_oldest(queue);
	event = ml_table_add(&queue->events, ml_hash(frame, kind));
	event->kind = kind;
	event->frame = frame;
	event->first_ns = unix_ns;
	event->last_ns = unix_ns;
	return event;
}

struct event *event_queue_find(const struct event_queue *queue, enum event_kind kind,
			       uint64_t frame)
{
	return ml_table_find(&queue->events, ml_hash(frame, kind));
}

static bool is_complete(const struct event *event, uint64_t unix_ns)
{
	uint64_t hold_ns = HOLD_NS;

	if (event->kind == EVENT_HEAVY_SWEEP && !event->is_tentative)
		hold_ns = HEAVY_SWEEP_MAX_PAUSE_NS;
	/* Time goes back where a later file is the older one. */
	if (unix_ns < event->last_ns)
		return event->last_ns - unix_ns > HOLD_NS;
	return unix_ns - event->last_ns > hold_ns;
}

void event_queue_advance(struct event_queue *queue, uint64_t unix_ns)
{
	while (queue->events.count && is_complete(ml_table_next(&queue->events, NULL), unix_ns))
		release_oldest(queue);
}

void event_queue_finish(struct event_queue *queue)
{
	while (queue->events.count)
		release_oldest(queue);
	end_light_sweeps(queue);
}
