// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * A walk from the requester stops at each link that is down and at each node that fell silent. The
 * nodes at which it stops are the causes, and what it does not reach goes to the nearest of them.
 */
#include "dissect/check/inquiry.h"

#include <sys/param.h>

/* One silent node could as well have failed by itself. */
#define LEAST_BEHIND_SWITCH 2

/* A link that was down for longer before its switch was lost has a fault of its own. */
#define UNPLUGGING_NS (60 * ML_NS_PER_S)

static void mark_silent_nodes(struct inquiry *inquiry)
{
	silences_for_each_missed(missed, inquiry->silences) {
		const struct open_request *request = missed->request;
		const struct cabling_vertex *target = cabling_target(inquiry->cabling, request);
		struct node_state *state;
		struct silence silence;

		if (missed->is_explained || !target)
			continue;
		state = inquiry_state(inquiry, target);
		silence = silences_find(inquiry->silences, target->node, request->frame);
		if (silence.until > state->silence.until) {
			state->silence = silence;
			state->first_missed = request->frame;
		}
		state->missed_directed |= request->target.place.kind == PLACE_PATH;
	}
}

/* A switch that nobody asked is silent too if several nodes behind it are, and none answered. */
static void infer_silence(struct inquiry *inquiry, const struct cabling_vertex *vertex)
{
	uint64_t first_missed = FOREVER, heard = vertex->node->heard;
	const struct cabling_vertex *last_counted = NULL;
	unsigned int silent = 0;

	cabling_for_each_edge(edge, vertex) {
		const struct node_state *behind = inquiry_state(inquiry, edge->to);

		if (edge->to->distance <= vertex->distance || edge->to == last_counted)
			continue;
		heard = MAX(heard, edge->to->node->heard);
		if (behind->silence.until != FOREVER || behind->missed_directed ||
		    (edge->to->node->type == NodeType_Switch && !edge->to->only_way_in))
			continue;
		first_missed = MIN(first_missed, behind->first_missed);
		last_counted = edge->to;
		silent++;
	}
	if (silent < LEAST_BEHIND_SWITCH || heard > first_missed)
		return;
	inquiry_state(inquiry, vertex)->silence = (struct silence){ heard, FOREVER };
	inquiry_state(inquiry, vertex)->first_missed = first_missed;
}

static void mark_broken_links(struct inquiry *inquiry)
{
	flaps_for_each_link(link, inquiry->flaps) {
		const struct cabling_edge *edge =
			cabling_find_edge(inquiry->cabling, link->end.node, link->end.port);

		if (!edge || !(link->is_down || link_flaps(link)))
			continue;
		inquiry->broken[edge->index] = link;
		inquiry->broken[edge->back->index] = link;
	}
}

static void walk_from_origin(struct inquiry *inquiry)
{
	const struct cabling *cabling = inquiry->cabling;
	size_t count = 0;

	if (!cabling->origin)
		return;
	inquiry->queue[count++] = cabling->origin;
	inquiry_state(inquiry, cabling->origin)->is_reached = true;
	for (size_t i = 0; i < count; i++) {
		if (!cabling_forwards(cabling, inquiry->queue[i]))
			continue;
		cabling_for_each_edge(edge, inquiry->queue[i]) {
			struct node_state *state = inquiry_state(inquiry, edge->to);

			if (state->is_reached || state->silence.until ||
			    inquiry->broken[edge->index])
				continue;
			state->is_reached = true;
			inquiry->queue[count++] = edge->to;
		}
	}
}

/* Whether the node at the far end has answered, by another way, since the link went down. */
static bool is_bypassed(const struct inquiry *inquiry, const struct cabling_edge *edge)
{
	const struct link_history *link = inquiry->broken[edge->index];

	return link && !link_flaps(link) && edge->to->node->heard > link_last_change(link).frame;
}

static void add_way(struct inquiry *inquiry, struct cause *cause, const struct cabling_edge *edge)
{
	const struct link_history *link = inquiry->broken[edge->index];

	cause->ways++;
	/* A lost link is named before one that flaps, which has a finding in any case. */
	if (!cause->edge || (link && (!cause->link || link_flaps(cause->link)))) {
		cause->edge = edge;
		cause->link = link;
	}
	if (link && link_flaps(link))
		cause->links_flapping++;
	else if (link)
		cause->links_down++;
}

/* Whether find_causes() takes @edge for a way to a node that is out of reach. */
static bool is_blocked_way(const struct inquiry *inquiry, const struct cabling_edge *edge)
{
	return inquiry_state(inquiry, edge->from)->is_reached && !is_bypassed(inquiry, edge);
}

/* A switch that is unplugged cable by cable answers until the last, but is one fault. */
static bool was_lost_with(const struct cause *cause, const struct link_history *link)
{
	return cause->links_down && link && !link_flaps(link) &&
	       link_last_change(link).unix_ns + UNPLUGGING_NS >= cause->link->last_up.unix_ns;
}

static void count_other_lost_links(const struct inquiry *inquiry, struct cause *cause)
{
	cabling_for_each_edge(edge, cause->vertex) {
		if (was_lost_with(cause, inquiry->broken[edge->index]) &&
		    !is_blocked_way(inquiry, edge->back))
			cause->links_down++;
	}
}

/* Leaves the vertices of the causes in the queue, and returns how many they are. */
static size_t find_causes(struct inquiry *inquiry)
{
	const struct cabling *cabling = inquiry->cabling;
	size_t count = 0;

	for (size_t i = 0; i < cabling->reached; i++) {
		const struct cabling_vertex *vertex = cabling->nearest[i];

		if (!inquiry_state(inquiry, vertex)->is_reached ||
		    !cabling_forwards(cabling, vertex))
			continue;
		cabling_for_each_edge(edge, vertex) {
			struct node_state *state = inquiry_state(inquiry, edge->to);

			if (state->is_reached || is_bypassed(inquiry, edge))
				continue;
			if (!state->cause) {
				state->cause = ml_table_add(&inquiry->causes, edge->to->entry.key);
				state->cause->vertex = edge->to;
				inquiry->queue[count++] = edge->to;
			}
			add_way(inquiry, state->cause, edge);
		}
	}
	for (size_t i = 0; i < count; i++)
		count_other_lost_links(inquiry, inquiry_state(inquiry, inquiry->queue[i])->cause);
	return count;
}

static void note_node_behind(struct inquiry *inquiry, struct cause *cause,
			     const struct cabling_vertex *behind)
{
	const struct node_state *state = inquiry_state(inquiry, cause->vertex);
	uint64_t heard = behind->node->heard;

	if (!cause->link || link_flaps(cause->link) || heard <= link_last_change(cause->link).frame)
		cause->cut_off++;
	if (!cause->link && heard > state->first_missed && state->silence.until == FOREVER)
		cause->forwards = true;
}

static void share_out_unreached(struct inquiry *inquiry, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		struct cause *cause = inquiry_state(inquiry, inquiry->queue[i])->cause;

		if (!cabling_forwards(inquiry->cabling, inquiry->queue[i]))
			continue;
		cabling_for_each_edge(edge, inquiry->queue[i]) {
			struct node_state *state = inquiry_state(inquiry, edge->to);

			if (state->is_reached || state->cause)
				continue;
			state->cause = cause;
			note_node_behind(inquiry, cause, edge->to);
			inquiry->queue[count++] = edge->to;
		}
	}
}

struct cause *inquiry_cause_of_link(struct inquiry *inquiry, const struct cabling_edge *edge)
{
	struct cause *cause;

	if (edge->from->distance > edge->to->distance ||
	    (edge->from->distance == edge->to->distance && edge->index > edge->back->index))
		edge = edge->back;
	for (int end = 0; end < 2; end++, edge = edge->back) {
		cause = inquiry_state(inquiry, edge->to)->cause;
		if (cause && cause->vertex == edge->to &&
		    (is_blocked_way(inquiry, edge) ||
		     was_lost_with(cause, inquiry->broken[edge->index])))
			return cause;
	}
	cause = ml_table_find_or_add(&inquiry->causes, edge->entry.key);
	if (!cause->edge)
		add_way(inquiry, cause, edge);
	return cause;
}

/* Until the manager routes around a fault, LIDs fail whose routes lead through it. */
static void find_causes_on_way(struct inquiry *inquiry, const struct cabling_vertex *vertex)
{
	struct node_state *state = inquiry_state(inquiry, vertex);

	cabling_for_each_edge(edge, vertex) {
		const struct node_state *before = inquiry_state(inquiry, edge->to);

		if (state->on_way || edge->to->distance + 1 != vertex->distance)
			continue;
		if (before->on_way)
			state->on_way = before->on_way;
		else if (inquiry->broken[edge->index])
			state->on_way = inquiry_cause_of_link(inquiry, edge);
		else if (before->cause != state->cause)
			state->on_way = before->cause;
	}
	if (!state->on_way || !state->silence.until || state->missed_directed)
		return;
	state->is_misrouted = state->cause && !state->cause->link;
	state->on_way->misrouted += state->is_misrouted;
}

void inquiry_find_causes(struct inquiry *inquiry)
{
	const struct cabling *cabling = inquiry->cabling;

	mark_silent_nodes(inquiry);
	for (size_t i = cabling->reached; i-- > 1;) {
		if (!inquiry_state(inquiry, cabling->nearest[i])->silence.until)
			infer_silence(inquiry, cabling->nearest[i]);
	}
	mark_broken_links(inquiry);
	walk_from_origin(inquiry);
	share_out_unreached(inquiry, find_causes(inquiry));
	for (size_t i = 1; i < cabling->reached; i++)
		find_causes_on_way(inquiry, cabling->nearest[i]);
}
