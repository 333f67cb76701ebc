// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/check/causes.h"

#include <stdlib.h>

#include "dissect/check/cause_report.h"
#include "dissect/check/dead_ends.h"

static bool was_at_fault(const struct inquiry *inquiry, const struct cause *cause, uint64_t frame)
{
	if (cause->link)
		return link_flaps(cause->link) || frame > cause->link->last_up.frame;
	return silence_holds(inquiry_state(inquiry, cause->vertex)->silence, frame);
}

/* A directed request may run into a fault though there is another way to its target. */
static struct cause *cause_on_path(struct inquiry *inquiry, const struct open_request *request)
{
	const struct cabling_edge *route[PLACE_MAX_PATH];

	for (size_t i = cabling_route(inquiry->cabling, &request->target.place, 0, route); i--;) {
		struct cause *cause = inquiry->broken[route[i]->index]
					      ? inquiry_cause_of_link(inquiry, route[i])
					      : inquiry_state(inquiry, route[i]->to)->cause;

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
	const struct suspect exit = cabling_last_exit(inquiry->cabling, place);
	uint64_t key = exit.node ? known_port_key(exit.node, exit.port) : place->key;

	if (target && silence_holds(inquiry_state(inquiry, target)->silence, request->frame))
		return ml_table_find_or_add(&inquiry->causes, target->entry.key);
	key = ml_hash(target ? target->entry.key : key, title_key(&request->title));
	return ml_table_find_or_add(&inquiry->causes, key);
}

static struct cause *cause_of_request(struct inquiry *inquiry, const struct open_request *request,
				      const struct cabling_vertex *target)
{
	struct cause *cause = cause_on_path(inquiry, request);
	const struct node_state *state = target ? inquiry_state(inquiry, target) : NULL;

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

/* Whether the link went down once and came back, and @frame may lie in between. */
static bool has_bounced(const struct inquiry *inquiry, const struct cabling_edge *edge,
			uint64_t frame)
{
	const struct link_end end = { edge->port->node, edge->port->number };
	const struct link_history *link = flaps_find_link(inquiry->flaps, end);

	if (!link || !link->seen_downs || inquiry->broken[edge->index])
		return false;
	return frame > link->first_up.frame && frame < link_last_change(link).frame;
}

static unsigned int count_bounces(const struct inquiry *inquiry,
				  const struct cabling_vertex *vertex, uint64_t frame)
{
	unsigned int count = 0;

	cabling_for_each_edge(edge, vertex)
		count += has_bounced(inquiry, edge, frame);
	return count;
}

/* What a switch loses as it restarts is put down to it, and not to each node that was asked. */
static struct cause *cause_by_bounce(struct inquiry *inquiry, const struct open_request *request)
{
	const struct cabling_edge *route[PLACE_MAX_PATH];
	const uint64_t frame = request->frame;

	for (size_t i =
		     cabling_route(inquiry->cabling, &request->target.place, request->node, route);
	     i--;) {
		const struct cabling_edge *edge = route[i];
		struct cause *cause;

		if (!has_bounced(inquiry, edge, frame))
			continue;
		if (count_bounces(inquiry, edge->to, frame) >
		    count_bounces(inquiry, edge->from, frame))
			edge = edge->back;
		cause = ml_table_find_or_add(&inquiry->causes,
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

static void explain_requests(struct inquiry *inquiry)
{
	silences_for_each_missed(missed, inquiry->silences) {
		const struct cabling_vertex *target =
			cabling_target(inquiry->cabling, missed->request);

		if (missed->is_explained)
			continue;
		missed->cause = cause_of_request(inquiry, missed->request, target);
		if (!missed->cause->link && !missed->cause->cut_off)
			missed->cause = cause_by_bounce(inquiry, missed->request) ?: missed->cause;
		count_request(missed->cause, missed->request, target);
	}
}

static void report_causes(struct inquiry *inquiry)
{
	struct cause *cause = NULL;

	while ((cause = ml_table_next(&inquiry->causes, cause))) {
		if (!cause->is_merged)
			cause_report(inquiry, cause);
	}
	silences_for_each_missed(missed, inquiry->silences) {
		cause = missed->cause;
		if (!cause)
			continue;
		findings_add_stamp(inquiry->findings, cause->finding.kind, cause->finding.key,
				   missed_stamp(missed));
		if (cause->link || cause->bounced || cause->is_merged || cause->finding.cut_off ||
		    cause->requests > cause->own_requests)
			findings_withdraw(inquiry->findings, FINDING_RETRY_STORM,
					  missed->request->target.place.key);
	}
}

static int inquire(struct inquiry *inquiry)
{
	const struct cabling *cabling = inquiry->cabling;

	inquiry_find_causes(inquiry);
	flaps_for_each_link(link, inquiry->flaps) {
		const struct cabling_edge *edge =
			cabling_find_edge(cabling, link->end.node, link->end.port);

		if (edge && inquiry->broken[edge->index])
			inquiry_cause_of_link(inquiry, edge);
		else if (!edge && !link->peer.node && link->is_down && !link_flaps(link))
			cause_report_lost_port(inquiry->findings, link);
	}
	explain_requests(inquiry);
	if (dead_ends_report(inquiry) || inquiry->causes.forgotten)
		return -1;
	report_causes(inquiry);
	return 0;
}

int causes_report(struct findings *findings, const struct cabling *cabling,
		  const struct flap_checks *flaps, struct silences *silences)
{
	struct inquiry inquiry = {
		.findings = findings,
		.cabling = cabling,
		.flaps = flaps,
		.silences = silences,
		.states = calloc(cabling->vertices.count + 1, sizeof(struct node_state)),
		.broken = calloc(cabling->edges.count + 1, sizeof(const struct link_history *)),
		.queue = calloc(cabling->vertices.count + 1, sizeof(const struct cabling_vertex *)),
		.causes = { .entry_size = sizeof(struct cause), .limit = ML_NO_LIMIT },
	};
	int status = -1;

	if (inquiry.states && inquiry.broken && inquiry.queue && !ml_table_init(&inquiry.causes))
		status = inquire(&inquiry);
	ml_table_destroy(&inquiry.causes);
	free(inquiry.states);
	free(inquiry.broken);
	free(inquiry.queue);
	return status;
}
