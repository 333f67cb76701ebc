// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/check/causes.h"

#include <stdlib.h>

#include "dissect/check/cause_report.h"
#include "dissect/check/dead_ends.h"

static bool was_at_fault(const struct outage *outage, const struct cause *cause, uint64_t frame)
{
	if (cause->link)
		return link_flaps(cause->link) || frame > cause->link->last_up.frame;
	return silence_holds(outage_state(outage, cause->vertex)->silence, frame);
}

/* A directed request may run into a fault though there is another way to its target. */
static struct cause *cause_on_path(struct outage *outage, const struct open_request *request)
{
	const struct cabling_edge *route[PLACE_MAX_PATH];

	for (size_t i = cabling_route(outage->cabling, &request->target.place, 0, route); i--;) {
		struct cause *cause = outage->broken[route[i]->index]
					      ? outage_cause_of_link(outage, route[i])
					      : outage_state(outage, route[i]->to)->cause;

		if (cause && !cause->forwards && was_at_fault(outage, cause, request->frame))
			return cause;
	}
	return NULL;
}

/* A request that nothing else explains is put down to its target. */
static struct cause *cause_at_target(struct outage *outage, const struct open_request *request,
				     const struct cabling_vertex *target)
{
	const struct place *place = &request->target.place;
	const struct suspect exit = cabling_last_exit(outage->cabling, place);
	uint64_t key = exit.node ? known_port_key(exit.node, exit.port) : place->key;

	if (target && silence_holds(outage_state(outage, target)->silence, request->frame))
		return ml_table_find_or_add(&outage->causes, target->entry.key);
	key = ml_hash(target ? target->entry.key : key, title_key(&request->title));
	return ml_table_find_or_add(&outage->causes, key);
}

static struct cause *cause_of_request(struct outage *outage, const struct open_request *request,
				      const struct cabling_vertex *target)
{
	struct cause *cause = cause_on_path(outage, request);
	const struct node_state *state = target ? outage_state(outage, target) : NULL;

	if (cause || !state)
		return cause ?: cause_at_target(outage, request, target);
	cause = state->on_way;
	if (state->is_misrouted && cause->misrouted >= LEAST_MISROUTED && !cause->forwards &&
	    was_at_fault(outage, cause, request->frame))
		return cause;
	cause = state->cause;
	if (cause && !cause->forwards && was_at_fault(outage, cause, request->frame))
		return cause;
	return cause_at_target(outage, request, target);
}

/* Whether the link went down once and came back, and @frame may lie in between. */
static bool has_bounced(const struct outage *outage, const struct cabling_edge *edge,
			uint64_t frame)
{
	const struct link_history *link = flaps_find_edge(outage->flaps, edge);

	if (!link || !link->seen_downs || outage->broken[edge->index])
		return false;
	return frame > link->first_up.frame && frame < link_last_change(link).frame;
}

static unsigned int count_bounces(const struct outage *outage, const struct cabling_vertex *vertex,
				  uint64_t frame)
{
	unsigned int count = 0;

	cabling_for_each_edge(edge, vertex)
		count += has_bounced(outage, edge, frame);
	return count;
}

/* A manager resets the links to a node that hangs. They come back, but its answers do not. */
static bool stays_silent(const struct outage *outage, const struct cabling_vertex *target,
			 const struct cabling_edge *edge, uint64_t frame)
{
	const struct node_state *state = target ? outage_state(outage, target) : NULL;

	return state && silence_holds(state->silence, frame) &&
	       silence_holds(state->silence, state->last_missed) &&
	       state->last_missed > link_last_change(flaps_find_edge(outage->flaps, edge)).frame;
}

/* What a switch loses as it restarts is put down to it, and not to each node that was asked. */
static struct cause *cause_by_bounce(struct outage *outage, const struct open_request *request,
				     const struct cabling_vertex *target)
{
	const struct cabling_edge *route[PLACE_MAX_PATH];
	const uint64_t frame = request->frame;

	for (size_t i =
		     cabling_route(outage->cabling, &request->target.place, request->node, route);
	     i--;) {
		const struct cabling_edge *edge = route[i];
		struct cause *cause;

		if (!has_bounced(outage, edge, frame) || stays_silent(outage, target, edge, frame))
			continue;
		if (count_bounces(outage, edge->to, frame) >
		    count_bounces(outage, edge->from, frame))
			edge = edge->back;
		cause = ml_table_find_or_add(&outage->causes,
					     ml_hash_name(edge->from->entry.key, "bounce"));
		cause->bounced = cause->bounced ?: edge;
		return cause;
	}
	return NULL;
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

/* Whether it is a broken link, or a silence that cuts nodes off to the end. */
static bool is_lasting(const struct outage *outage, const struct cause *cause)
{
	return cause->link ||
	       (cause->cut_off && outage_state(outage, cause->vertex)->silence.until == FOREVER);
}

static void explain_requests(struct outage *outage)
{
	silences_for_each_missed(missed, outage->silences) {
		const struct cabling_vertex *target =
			cabling_target(outage->cabling, missed->request);

		if (missed->is_explained)
			continue;
		missed->cause = cause_of_request(outage, missed->request, target);
		if (!is_lasting(outage, missed->cause))
			missed->cause =
				cause_by_bounce(outage, missed->request, target) ?: missed->cause;
		count_request(missed->cause, missed->request, target);
	}
}

static void report_causes(struct outage *outage)
{
	struct cause *cause = NULL;

	while ((cause = ml_table_next(&outage->causes, cause))) {
		if (!cause->is_merged)
			cause_report(outage, cause);
	}
	silences_for_each_missed(missed, outage->silences) {
		cause = missed->cause;
		if (!cause)
			continue;
		findings_add_stamp(outage->findings, cause->finding.kind, cause->finding.key,
				   missed_stamp(missed));
		if (cause->link || cause->bounced || cause->is_merged || cause->finding.cut_off ||
		    cause->requests > cause->own_requests)
			findings_withdraw(outage->findings, FINDING_RETRY_STORM,
					  missed->request->target.place.key);
	}
}

static int find_and_report(struct outage *outage)
{
	const struct cabling *cabling = outage->cabling;

	outage_find_causes(outage);
	flaps_for_each_link(link, outage->flaps) {
		const struct cabling_edge *edge =
			cabling_find_edge(cabling, link->end.node, link->end.port);

		if (edge && outage->broken[edge->index])
			outage_cause_of_link(outage, edge);
		else if (!edge && !link->peer.node && link->is_down && !link_flaps(link))
			cause_report_lost_port(outage->findings, link);
	}
	explain_requests(outage);
	if (dead_ends_report(outage) || outage->causes.forgotten)
		return -1;
	report_causes(outage);
	return 0;
}

int causes_report(struct findings *findings, const struct cabling *cabling,
		  const struct flap_checks *flaps, struct silences *silences)
{
	struct outage outage = {
		.findings = findings,
		.cabling = cabling,
		.flaps = flaps,
		.silences = silences,
		.states = calloc(cabling->vertices.count + 1, sizeof(struct node_state)),
		.broken = calloc(cabling->edges.count + 1, sizeof(const struct link_history *)),
		.queue = calloc(cabling->vertices.count + 1, sizeof(struct cabling_vertex *)),
		.causes = { .entry_size = sizeof(struct cause), .limit = ML_NO_LIMIT },
	};
	int status = -1;

	if (outage.states && outage.broken && outage.queue && !ml_table_init(&outage.causes))
		status = find_and_report(&outage);
	ml_table_destroy(&outage.causes);
	free(outage.states);
	free(outage.broken);
	free(outage.queue);
	return status;
}
