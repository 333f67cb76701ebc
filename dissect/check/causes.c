// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * A walk from the requester stops at each link that is down and at each node that fell silent. The
 * nodes at which it stops are the causes, and what it does not reach goes to the nearest of them.
 */
#include "dissect/check/causes.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

#include "dissect/words/words.h"

/* Fewer nodes than these could as well have failed each by itself. */
#define LEAST_BEHIND_SWITCH 2
#define LEAST_MISROUTED 3

struct cause {
	struct ml_entry entry;
	const struct cabling_vertex *vertex; /* the first node that cannot be reached, if any */
	const struct cabling_edge *edge;     /* a way to it, or the link that is down */
	const struct link_history *link;     /* of @edge, if that is down or flaps */
	const struct open_request *first;    /* of those that it explains */
	uint64_t requests, own_requests;
	uint32_t ways, links_down, links_flapping, cut_off, misrouted;
	bool is_varied;	     /* the requests differ in what they ask, or where */
	bool blocks_the_way; /* something behind it is known to be out of reach */
	bool forwards;	     /* something behind it has answered meanwhile */
	struct finding_occurrence finding;
};

struct node_state {
	struct silence silence;
	uint64_t first_missed; /* a frame */
	struct cause *cause;   /* behind which it lies */
	struct cause *on_way;  /* that lies on one of the shortest ways to it */
	bool is_reached, missed_directed, is_misrouted;
};

struct inquiry {
	struct findings *findings;
	const struct cabling *cabling;
	struct silences *silences;
	struct node_state *states;	    /* by vertex */
	const struct link_history **broken; /* by edge */
	const struct cabling_vertex **queue;
	struct ml_table causes;
};

static struct node_state *state_of(const struct inquiry *inquiry,
				   const struct cabling_vertex *vertex)
{
	return &inquiry->states[vertex->index];
}

/* The port that a directed request left by last. Zeros if that is unknown. */
static struct suspect last_exit(const struct cabling *cabling, const struct place *place)
{
	struct place before;

	if (place->kind != PLACE_PATH || !place->hops)
		return (struct suspect){ 0 };
	before = place_before(place);
	return suspect_at(NULL, known_node_at(cabling->nodes, &before), place_exit(place));
}

static const struct cabling_vertex *target_of(const struct cabling *cabling,
					      const struct open_request *request)
{
	const struct suspect exit = last_exit(cabling, &request->target.place);
	const struct cabling_edge *edge = cabling_find_edge(cabling, exit.node, exit.port);
	const struct known_node *node = known_node_at(cabling->nodes, &request->target.place);

	if (edge)
		return edge->to;
	return cabling_find_vertex(cabling, request->node)
		       ?: cabling_find_vertex(cabling, node ? node->entry.key : 0);
}

static void mark_silent_nodes(struct inquiry *inquiry)
{
	silences_for_each_missed(missed, inquiry->silences)
	{
		const struct open_request *request = missed->request;
		const struct cabling_vertex *target = target_of(inquiry->cabling, request);
		struct node_state *state;
		struct silence silence;

		if (missed->is_explained || !target)
			continue;
		state = state_of(inquiry, target);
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

	cabling_for_each_edge(edge, vertex)
	{
		const struct node_state *behind = state_of(inquiry, edge->to);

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
	state_of(inquiry, vertex)->silence = (struct silence){ heard, FOREVER };
	state_of(inquiry, vertex)->first_missed = first_missed;
}

static void mark_broken_links(struct inquiry *inquiry, const struct flap_checks *flaps)
{
	flaps_for_each_link(link, flaps)
	{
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
	state_of(inquiry, cabling->origin)->is_reached = true;
	for (size_t i = 0; i < count; i++) {
		if (!cabling_forwards(cabling, inquiry->queue[i]))
			continue;
		cabling_for_each_edge(edge, inquiry->queue[i])
		{
			struct node_state *state = state_of(inquiry, edge->to);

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

/* Leaves the vertices of the causes in the queue, and returns how many they are. */
static size_t find_causes(struct inquiry *inquiry)
{
	const struct cabling *cabling = inquiry->cabling;
	size_t count = 0;

	for (size_t i = 0; i < cabling->reached; i++) {
		const struct cabling_vertex *vertex = cabling->nearest[i];

		if (!state_of(inquiry, vertex)->is_reached || !cabling_forwards(cabling, vertex))
			continue;
		cabling_for_each_edge(edge, vertex)
		{
			struct node_state *state = state_of(inquiry, edge->to);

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
	return count;
}

static void note_node_behind(struct inquiry *inquiry, struct cause *cause,
			     const struct cabling_vertex *behind)
{
	const struct node_state *state = state_of(inquiry, cause->vertex);
	uint64_t heard = behind->node->heard;

	if (!cause->link || link_flaps(cause->link) || heard <= link_last_change(cause->link).frame)
		cause->cut_off++;
	if (!cause->link && heard > state->first_missed && state->silence.until == FOREVER)
		cause->forwards = true;
}

static void share_out_unreached(struct inquiry *inquiry, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		struct cause *cause = state_of(inquiry, inquiry->queue[i])->cause;

		if (!cabling_forwards(inquiry->cabling, inquiry->queue[i]))
			continue;
		cabling_for_each_edge(edge, inquiry->queue[i])
		{
			struct node_state *state = state_of(inquiry, edge->to);

			if (state->is_reached || state->cause)
				continue;
			state->cause = cause;
			note_node_behind(inquiry, cause, edge->to);
			inquiry->queue[count++] = edge->to;
		}
	}
}

/* The cause that a broken link is part of. One that cuts nothing off is a cause by itself. */
static struct cause *cause_of_link(struct inquiry *inquiry, const struct cabling_edge *edge)
{
	struct cause *cause;

	if (edge->from->distance > edge->to->distance ||
	    (edge->from->distance == edge->to->distance && edge->index > edge->back->index))
		edge = edge->back;
	for (int end = 0; end < 2; end++, edge = edge->back) {
		cause = state_of(inquiry, edge->to)->cause;
		if (cause && state_of(inquiry, edge->from)->is_reached &&
		    cause->vertex == edge->to && !is_bypassed(inquiry, edge))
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
	struct node_state *state = state_of(inquiry, vertex);

	cabling_for_each_edge(edge, vertex)
	{
		const struct node_state *before = state_of(inquiry, edge->to);

		if (state->on_way || edge->to->distance + 1 != vertex->distance)
			continue;
		if (before->on_way)
			state->on_way = before->on_way;
		else if (inquiry->broken[edge->index])
			state->on_way = cause_of_link(inquiry, edge);
		else if (before->cause != state->cause)
			state->on_way = before->cause;
	}
	if (!state->on_way || !state->silence.until || state->missed_directed)
		return;
	state->is_misrouted = state->cause && !state->cause->link;
	state->on_way->misrouted += state->is_misrouted;
}

static bool was_at_fault(const struct inquiry *inquiry, const struct cause *cause, uint64_t frame)
{
	if (cause->link)
		return link_flaps(cause->link) || frame > cause->link->last_up.frame;
	return silence_holds(state_of(inquiry, cause->vertex)->silence, frame);
}

/* A directed request may run into a fault though there is another way to its target. */
static struct cause *cause_on_path(struct inquiry *inquiry, const struct open_request *request)
{
	const struct cabling_edge *route[PLACE_MAX_PATH];

	for (size_t i = cabling_route(inquiry->cabling, &request->target.place, 0, route); i--;) {
		struct cause *cause = inquiry->broken[route[i]->index]
					      ? cause_of_link(inquiry, route[i])
					      : state_of(inquiry, route[i]->to)->cause;

		if (cause && !cause->forwards && was_at_fault(inquiry, cause, request->frame))
			return cause;
	}
	return NULL;
}

/* A request that nothing else explains is put down to its target. */
static struct cause *cause_at_target(struct inquiry *inquiry, const struct open_request *request,
				     const struct cabling_vertex *target)
{
	const struct place *place = &request->target.place;
	const struct suspect exit = last_exit(inquiry->cabling, place);
	uint64_t key = exit.node ? ml_hash(exit.node, exit.port) : place->key;

	if (target && silence_holds(state_of(inquiry, target)->silence, request->frame))
		return ml_table_find_or_add(&inquiry->causes, target->entry.key);
	key = ml_hash(target ? target->entry.key : key, title_key(&request->title));
	return ml_table_find_or_add(&inquiry->causes, key);
}

static struct cause *cause_of_request(struct inquiry *inquiry, const struct open_request *request,
				      const struct cabling_vertex *target)
{
	struct cause *cause = cause_on_path(inquiry, request);
	const struct node_state *state = target ? state_of(inquiry, target) : NULL;

	if (cause || !state)
		return cause ?: cause_at_target(inquiry, request, target);
	cause = state->on_way;
	if (state->is_misrouted && cause->misrouted >= LEAST_MISROUTED && !cause->forwards &&
	    was_at_fault(inquiry, cause, request->frame))
		return cause;
	cause = state->cause;
	if (cause && !cause->forwards && was_at_fault(inquiry, cause, request->frame))
		return cause;
	return cause_at_target(inquiry, request, target);
}

static void count_request(struct cause *cause, const struct open_request *request,
			  const struct cabling_vertex *target)
{
	bool is_own = !cause->vertex || target == cause->vertex;

	if (cause->requests && title_key(&request->title) != title_key(&cause->first->title))
		cause->is_varied = true;
	if (!cause->requests || (is_own && !cause->own_requests))
		cause->first = request;
	cause->requests++;
	cause->own_requests += is_own;
	/* A discovery cannot go on through a switch that does not say what it is. */
	if (target != cause->vertex || (request->target.place.kind == PLACE_PATH &&
					request->title.attribute == LAYOUT_NodeInfo))
		cause->blocks_the_way = true;
}

/* What follows the first clause. */
static void describe_effects(char text[WORDS_MAX], const struct cause *cause, uint64_t requests)
{
	uint32_t cut_off = cause->finding.cut_off;
	char *p = text;

	*p = '\0';
	if (cut_off)
		p += sprintf(p, "; that cut off %" PRIu32 " more node%s", cut_off,
			     plural_ending(cut_off));
	if (requests)
		p += sprintf(p, "%s %" PRIu64 " request%s went unanswered", cut_off ? ", and" : ";",
			     requests, plural_ending(requests));
	if (cause->misrouted >= LEAST_MISROUTED)
		sprintf(p,
			", among them those for %" PRIu32 " nodes whose routes may lead this way",
			cause->misrouted);
}

static void report_lost_link(struct findings *findings, struct cause *cause)
{
	struct finding_occurrence *finding = &cause->finding;
	char effects[WORDS_MAX];

	finding->kind = FINDING_LINK_LOST;
	finding->stamps[0] = cause->link->last_up;
	finding->stamps[1] = link_last_change(cause->link);
	finding->suspects[0] = suspect_port(cause->edge->back->port);
	finding->suspects[1] = suspect_port(cause->edge->port);
	finding->cut_off = cause->cut_off;
	describe_effects(effects, cause, cause->requests);
	if (cause->links_down > 1)
		findings_add(findings, finding,
			     FIRST_SUBJECT " was lost: %" PRIu32
					   " of its links went down, such as that from " SECOND_PORT
					   "%s",
			     cause->links_down, effects);
	else if (cause->vertex && cause->edge->from->distance)
		findings_add(findings, finding,
			     FIRST_SUBJECT " was lost: the link from " SECOND_PORT
					   " to its port %u went down%s",
			     finding->suspects[0].port, effects);
	else
		findings_add(findings, finding,
			     "the link from " SECOND_PORT " to " FIRST_PORT " went down%s",
			     effects);
}

static void describe_request(char text[WORDS_MAX], const struct open_request *request)
{
	char *p = put_title(text, &request->title);

	if (request->retries)
		p = PUT(put_decimal(PUT(p, " in "), request->retries + 1), " tries");
	*p = '\0';
}

static void report_silence(struct inquiry *inquiry, struct cause *cause)
{
	const struct open_request *first = cause->first;
	struct finding_occurrence *finding = &cause->finding;
	char effects[WORDS_MAX], request[WORDS_MAX];
	bool counts_requests;

	finding->kind = FINDING_UNANSWERED;
	if (cause->blocks_the_way && !cause->forwards)
		finding->cut_off = cause->cut_off;
	counts_requests = cause->is_varied || cause->requests > cause->own_requests;
	describe_effects(effects, cause, counts_requests ? cause->requests : 0);
	finding->suspects[1] = last_exit(inquiry->cabling, &first->target.place);
	if (cause->edge && (!finding->suspects[1].node || !cause->own_requests))
		finding->suspects[1] = suspect_port(cause->edge->port);
	if (!cause->own_requests) {
		finding->suspects[0].node = cause->vertex->entry.key;
		findings_add(inquiry->findings, finding,
			     "nothing answered behind " FIRST_SUBJECT
			     ", which is cabled to " SECOND_PORT "%s",
			     effects);
		return;
	}
	finding->suspects[0].place = &first->target.place;
	finding->suspects[0].node = cause->vertex ? cause->vertex->entry.key : first->node;
	describe_request(request, first);
	findings_add(inquiry->findings, finding, FIRST_SUBJECT " did not answer %s%s%s", request,
		     finding->suspects[1].node ? "; it is cabled to " SECOND_PORT : "", effects);
}

/* If all the ways to a node flap, the node does. */
static void report_flapping_node(struct inquiry *inquiry, struct cause *cause)
{
	struct finding_occurrence *finding = &cause->finding;
	const struct link_history *link = cause->link;
	char effects[WORDS_MAX];

	cabling_for_each_edge(edge, cause->vertex)
	{
		const struct link_history *own = inquiry->broken[edge->index];

		if (own)
			findings_withdraw(inquiry->findings, FINDING_LINK_FLAP, own->entry.key);
	}
	finding->kind = FINDING_LINK_FLAP;
	finding->stamps[0] = link->first_up;
	finding->stamps[1] = link_last_change(link);
	finding->suspects[0].node = cause->vertex->entry.key;
	finding->suspects[1] = suspect_port(cause->edge->port);
	finding->cut_off = cause->cut_off;
	describe_effects(effects, cause, cause->requests);
	findings_add(inquiry->findings, finding,
		     FIRST_SUBJECT " comes and goes: %" PRIu32
				   " of its links flap, such as that from " SECOND_PORT "%s",
		     cause->links_flapping, effects);
}

static void report(struct inquiry *inquiry, struct cause *cause)
{
	cause->finding.key = cause->entry.key;
	if (cause->links_flapping > 1 && cause->links_flapping == cause->ways) {
		report_flapping_node(inquiry, cause);
	} else if (cause->link && link_flaps(cause->link)) {
		cause->finding.kind = FINDING_LINK_FLAP;
		cause->finding.key = cause->link->entry.key;
	} else if (cause->link) {
		report_lost_link(inquiry->findings, cause);
	} else if (cause->requests) {
		report_silence(inquiry, cause);
		/* A switch sends a trap for each link as it is unplugged. */
		if (cause->finding.cut_off)
			findings_withdraw(inquiry->findings, FINDING_LINK_FLAP,
					  cause->vertex->node->lid);
	}
}

static void explain_requests(struct inquiry *inquiry)
{
	struct cause *cause = NULL;

	silences_for_each_missed(missed, inquiry->silences)
	{
		const struct cabling_vertex *target = target_of(inquiry->cabling, missed->request);

		if (missed->is_explained)
			continue;
		missed->cause = cause_of_request(inquiry, missed->request, target);
		count_request(missed->cause, missed->request, target);
	}
	while ((cause = ml_table_next(&inquiry->causes, cause)))
		report(inquiry, cause);
	silences_for_each_missed(missed, inquiry->silences)
	{
		cause = missed->cause;
		if (!cause)
			continue;
		findings_add_stamp(inquiry->findings, cause->finding.kind, cause->finding.key,
				   missed_stamp(missed));
		if (cause->link || cause->finding.cut_off || cause->requests > cause->own_requests)
			findings_withdraw(inquiry->findings, FINDING_RETRY_STORM,
					  missed->request->target.place.key);
	}
}

/* A port that went down and whose cable was never seen, as opposed to one whose cable moved. */
static void report_lost_port(struct findings *findings, const struct link_history *link)
{
	const struct finding_occurrence occurrence = {
		.kind = FINDING_LINK_LOST,
		.key = link->entry.key,
		.stamps = { link->last_up, link_last_change(link) },
		.suspects = { { .node = link->end.node, .port = link->end.port } },
	};

	findings_add(findings, &occurrence, "the link of " FIRST_PORT " went down");
}

static void inquire(struct inquiry *inquiry, const struct flap_checks *flaps)
{
	const struct cabling *cabling = inquiry->cabling;

	mark_silent_nodes(inquiry);
	for (size_t i = cabling->reached; i-- > 1;) {
		if (!state_of(inquiry, cabling->nearest[i])->silence.until)
			infer_silence(inquiry, cabling->nearest[i]);
	}
	mark_broken_links(inquiry, flaps);
	walk_from_origin(inquiry);
	share_out_unreached(inquiry, find_causes(inquiry));
	for (size_t i = 1; i < cabling->reached; i++)
		find_causes_on_way(inquiry, cabling->nearest[i]);
	flaps_for_each_link(link, flaps)
	{
		const struct cabling_edge *edge =
			cabling_find_edge(cabling, link->end.node, link->end.port);

		if (edge && inquiry->broken[edge->index])
			cause_of_link(inquiry, edge);
		else if (!edge && !link->peer.node && link->is_down && !link_flaps(link))
			report_lost_port(inquiry->findings, link);
	}
	explain_requests(inquiry);
}

int causes_report(struct findings *findings, const struct cabling *cabling,
		  const struct flap_checks *flaps, struct silences *silences)
{
	struct inquiry inquiry = {
		.findings = findings,
		.cabling = cabling,
		.silences = silences,
		.states = calloc(cabling->vertices.count + 1, sizeof(struct node_state)),
		.broken = calloc(cabling->edges.count + 1, sizeof(const struct link_history *)),
		.queue = calloc(cabling->vertices.count + 1, sizeof(const struct cabling_vertex *)),
		.causes = { .entry_size = sizeof(struct cause), .limit = ML_NO_LIMIT },
	};
	int status = -1;

	if (inquiry.states && inquiry.broken && inquiry.queue && !ml_table_init(&inquiry.causes)) {
		inquire(&inquiry, flaps);
		status = inquiry.causes.forgotten ? -1 : 0;
	}
	ml_table_destroy(&inquiry.causes);
	free(inquiry.states);
	free(inquiry.broken);
	free(inquiry.queue);
	return status;
}
