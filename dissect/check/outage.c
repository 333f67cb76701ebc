// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * A walk from the requester stops at each link that is down and at each node that fell silent. The
 * nodes at which it stops are the causes, and what it does not reach goes to the nearest of them.
 */
#include "dissect/check/outage.h"

#include <sys/param.h>

/* It takes this many silent nodes to blame the switch in front of them. */
#define LEAST_BEHIND_SWITCH 2

/* A link that was down for longer before its switch was lost has a fault of its own. */
#define UNPLUGGING_NS (60 * ML_NS_PER_S)

static void mark_silent_nodes(struct outage *outage)
{
	silences_for_each_missed(missed, outage->silences) {
		const struct open_request *request = missed->request;
		const struct cabling_vertex *target = cabling_target(outage->cabling, request);
		struct node_state *state;
		struct silence silence;

		if (missed->is_explained || !target)
			continue;
		state = outage_state(outage, target);
		silence = silences_find(outage->silences, target->node, request->frame);
		if (silence.until > state->silence.until) {
			state->silence = silence;
			state->first_missed = request->frame;
		}
		state->last_missed = MAX(state->last_missed, request->frame);
		state->missed_directed |= request->target.place.kind == PLACE_PATH;
	}
}

/* A switch that nobody asked is silent too if several nodes behind it are, and none answered. */
static void infer_silence(struct outage *outage, const struct cabling_vertex *vertex)
{
	uint64_t first_missed = FOREVER, heard = vertex->node->heard;
	const struct cabling_vertex *last_counted = NULL;
	unsigned int silent = 0;

	cabling_for_each_edge(edge, vertex) {
		const struct node_state *behind = outage_state(outage, edge->to);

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
	outage_state(outage, vertex)->silence = (struct silence){ heard, FOREVER };
	outage_state(outage, vertex)->first_missed = first_missed;
}

static void mark_broken_links(struct outage *outage)
{
	flaps_for_each_link(link, outage->flaps) {
		const struct cabling_edge *edge =
			cabling_find_edge(outage->cabling, link->end.node, link->end.port);

		if (!edge || !(link->is_down || link_flaps(link)))
			continue;
		outage->broken[edge->index] = link;
		outage->broken[edge->back->index] = link;
	}
}

static bool reach(void *context, struct cabling_edge *edge)
{
	const struct outage *outage = context;
	struct node_state *state = outage_state(outage, edge->to);

	if (state->is_reached || state->silence.until || outage->broken[edge->index])
		return false;
	state->is_reached = true;
	return true;
}

static void walk_from_origin(struct outage *outage)
{
	struct cabling_vertex *origin = outage->cabling->origin;

	if (!origin)
		return;
	outage_state(outage, origin)->is_reached = true;
	outage->queue[0] = origin;
	cabling_walk(outage->cabling, outage->queue, 1, reach, outage);
}

/* Whether the node at the far end has answered, by another way, since the link went down. */
static bool is_bypassed(const struct outage *outage, const struct cabling_edge *edge)
{
	const struct link_history *link = outage->broken[edge->index];

	return link && !link_flaps(link) && edge->to->node->heard > link_last_change(link).frame;
}

static void add_way(struct outage *outage, struct cause *cause, const struct cabling_edge *edge)
{
	const struct link_history *link = outage->broken[edge->index];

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
static bool is_blocked_way(const struct outage *outage, const struct cabling_edge *edge)
{
	return outage_state(outage, edge->from)->is_reached && !is_bypassed(outage, edge);
}

/* A switch that is unplugged cable by cable answers until the last, but is one fault. */
static bool was_lost_with(const struct cause *cause, const struct link_history *link)
{
	return cause->links_down && link && !link_flaps(link) &&
	       link_last_change(link).unix_ns + UNPLUGGING_NS >= cause->link->last_up.unix_ns;
}

static void count_other_lost_links(const struct outage *outage, struct cause *cause)
{
	cabling_for_each_edge(edge, cause->vertex) {
		if (was_lost_with(cause, outage->broken[edge->index]) &&
		    !is_blocked_way(outage, edge->back))
			cause->links_down++;
	}
}

/* Leaves the vertices of the causes in the queue, and returns how many they are. */
static size_t find_causes(struct outage *outage)
{
	const struct cabling *cabling = outage->cabling;
	size_t count = 0;

	for (size_t i = 0; i < cabling->reached; i++) {
		const struct cabling_vertex *vertex = cabling->by_distance[i];

		if (!outage_state(outage, vertex)->is_reached || !cabling_forwards(cabling, vertex))
			continue;
		cabling_for_each_edge(edge, vertex) {
			struct node_state *state = outage_state(outage, edge->to);

			if (state->is_reached || is_bypassed(outage, edge))
				continue;
			if (!state->cause) {
				state->cause = ml_table_add(&outage->causes, edge->to->entry.key);
				state->cause->vertex = edge->to;
				outage->queue[count++] = edge->to;
			}
			add_way(outage, state->cause, edge);
		}
	}
	for (size_t i = 0; i < count; i++)
		count_other_lost_links(outage, outage_state(outage, outage->queue[i])->cause);
	return count;
}

/* A node that is out of reach gets the cause of the one in front of it. */
static bool pass_cause_on(void *outage, struct cabling_edge *edge)
{
	struct cause *cause = outage_state(outage, edge->from)->cause;
	const struct node_state *first = outage_state(outage, cause->vertex);
	struct node_state *state = outage_state(outage, edge->to);
	uint64_t heard = edge->to->node->heard;

	if (state->is_reached || state->cause)
		return false;
	state->cause = cause;
	if (!cause->link || link_flaps(cause->link) || heard <= link_last_change(cause->link).frame)
		cause->cut_off++;
	if (!cause->link && heard > first->first_missed && first->silence.until == FOREVER)
		cause->forwards = true;
	return true;
}

struct cause *outage_cause_of_link(struct outage *outage, const struct cabling_edge *edge)
{
	struct cause *cause;

	if (edge->from->distance > edge->to->distance ||
	    (edge->from->distance == edge->to->distance && edge->index > edge->back->index))
		edge = edge->back;
	for (int end = 0; end < 2; end++, edge = edge->back) {
		cause = outage_state(outage, edge->to)->cause;
		if (cause && cause->vertex == edge->to &&
		    (is_blocked_way(outage, edge) ||
		     was_lost_with(cause, outage->broken[edge->index])))
			return cause;
	}
	cause = ml_table_find_or_add(&outage->causes, edge->entry.key);
	if (!cause->edge)
		add_way(outage, cause, edge);
	return cause;
}

/* Until the manager routes around a fault, LIDs fail whose routes lead through it. */
static void find_causes_on_way(struct outage *outage, const struct cabling_vertex *vertex)
{
	struct node_state *state = outage_state(outage, vertex);

	cabling_for_each_edge(edge, vertex) {
		const struct node_state *before = outage_state(outage, edge->to);

		if (state->on_way || edge->to->distance + 1 != vertex->distance)
			continue;
		if (before->on_way)
			state->on_way = before->on_way;
		else if (outage->broken[edge->index])
			state->on_way = outage_cause_of_link(outage, edge);
		else if (before->cause != state->cause)
			state->on_way = before->cause;
	}
	if (!state->on_way || !state->silence.until || state->missed_directed)
		return;
	state->is_misrouted = state->cause && !state->cause->link;
	state->on_way->misrouted += state->is_misrouted;
}

void outage_find_causes(struct outage *outage)
{
	const struct cabling *cabling = outage->cabling;

	mark_silent_nodes(outage);
	for (size_t i = cabling->reached; i-- > 1;) {
		if (!outage_state(outage, cabling->by_distance[i])->silence.until)
			infer_silence(outage, cabling->by_distance[i]);
	}
	mark_broken_links(outage);
	walk_from_origin(outage);
	cabling_walk(cabling, outage->queue, find_causes(outage), pass_cause_on, outage);
	for (size_t i = 1; i < cabling->reached; i++)
		find_causes_on_way(outage, cabling->by_distance[i]);
}
