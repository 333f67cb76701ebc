// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/check/cause_report.h"

#include <inttypes.h>

#include "base/plural.h"
#include "dissect/words/words.h"

/* What follows the first clause. */
static void describe_effects(char text[WORDS_MAX], const struct cause *cause, uint64_t requests)
{
	uint32_t cut_off = cause->finding.cut_off;
	char *p = text;

	*p = '\0';
	if (cut_off)
		p += sprintf(p, "; that cut off %" PRIu32 " more node%s", cut_off,
			     ml_plural(cut_off));
	if (requests)
		p += sprintf(p, "%s %" PRIu64 " request%s went unanswered", cut_off ? ", and" : ";",
			     requests, ml_plural(requests));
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

static void report_silence(struct outage *outage, struct cause *cause)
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
	finding->suspects[1] = cabling_last_exit(outage->cabling, &first->target.place);
	if (cause->edge && (!finding->suspects[1].node || !cause->own_requests))
		finding->suspects[1] = suspect_port(cause->edge->port);
	if (!cause->own_requests) {
		finding->suspects[0].node = cause->vertex->entry.key;
		findings_add(outage->findings, finding,
			     "nothing answered behind " FIRST_SUBJECT
			     ", which is cabled to " SECOND_PORT "%s",
			     effects);
		return;
	}
	finding->suspects[0].place = &first->target.place;
	finding->suspects[0].node = cause->vertex ? cause->vertex->entry.key : first->node;
	describe_request(request, first);
	findings_add(outage->findings, finding, FIRST_SUBJECT " did not answer %s%s%s", request,
		     finding->suspects[1].node ? "; it is cabled to " SECOND_PORT : "", effects);
}

/* If all the ways to a node flap, the node does. */
static void report_flapping_node(struct outage *outage, struct cause *cause)
{
	struct finding_occurrence *finding = &cause->finding;
	const struct link_history *link = cause->link;
	char effects[WORDS_MAX];

	cabling_for_each_edge(edge, cause->vertex) {
		const struct link_history *own = outage->broken[edge->index];

		if (own)
			findings_withdraw(outage->findings, FINDING_LINK_FLAP, own->entry.key);
	}
	finding->kind = FINDING_LINK_FLAP;
	finding->stamps[0] = link->first_up;
	finding->stamps[1] = link_last_change(link);
	finding->suspects[0].node = cause->vertex->entry.key;
	finding->suspects[1] = suspect_port(cause->edge->port);
	finding->cut_off = cause->cut_off;
	describe_effects(effects, cause, cause->requests);
	findings_add(outage->findings, finding,
		     FIRST_SUBJECT " comes and goes: %" PRIu32
				   " of its links flap, such as that from " SECOND_PORT "%s",
		     cause->links_flapping, effects);
}

static void report_bounce(struct findings *findings, struct cause *cause)
{
	struct finding_occurrence *finding = &cause->finding;

	finding->kind = FINDING_UNANSWERED;
	finding->suspects[0] = suspect_port(cause->bounced->port);
	finding->suspects[1] = suspect_port(cause->bounced->back->port);
	findings_add(
		findings, finding,
		"%" PRIu64 " request%s went unanswered at " FIRST_SUBJECT
		" while a link was down that has come back, such as that from its port %u to " SECOND_PORT,
		cause->requests, ml_plural(cause->requests), finding->suspects[0].port);
}

void cause_report(struct outage *outage, struct cause *cause)
{
	cause->finding.key = cause->entry.key;
	if (cause->links_flapping > 1 && cause->links_flapping == cause->ways) {
		report_flapping_node(outage, cause);
	} else if (cause->link && link_flaps(cause->link)) {
		cause->finding.kind = FINDING_LINK_FLAP;
		cause->finding.key = cause->link->entry.key;
	} else if (cause->link) {
		report_lost_link(outage->findings, cause);
	} else if (cause->bounced) {
		report_bounce(outage->findings, cause);
	} else if (cause->requests) {
		report_silence(outage, cause);
		/* A switch sends a trap for each link as it is unplugged. */
		if (cause->finding.cut_off)
			findings_withdraw(outage->findings, FINDING_LINK_FLAP,
					  cause->vertex->node->lid);
	}
}

void cause_report_lost_port(struct findings *findings, const struct link_history *link)
{
	const struct finding_occurrence occurrence = {
		.kind = FINDING_LINK_LOST,
		.key = link->entry.key,
		.stamps = { link->last_up, link_last_change(link) },
		.suspects = { { .node = link->end.node, .port = link->end.port } },
	};

	findings_add(findings, &occurrence, "the link of " FIRST_PORT " went down");
}
