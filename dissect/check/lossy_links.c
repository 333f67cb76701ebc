// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/check/lossy_links.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#define LEAST_RETRIED 3
#define LEAST_LOSS_PERCENT 2
/* How much likelier, as a logarithm, the losses must be if one link causes them than if all do. */
#define LEAST_EVIDENCE 10
#define MAX_LOSSY_LINKS 100

struct loss_tally {
	uint64_t tries, lost, retried;
};

struct place_losses {
	struct ml_entry entry;
	struct saved_place address;
	uint64_t node;
	struct loss_tally tally;
	struct stamp first, last; /* of the requests that were retried */
	bool is_explained;
};

/* What may lose MADs: a link, or else the agent of a switch that forwards well. */
struct loss_site {
	const struct cabling_edge *edge;
	const struct cabling_vertex *agent;
	struct loss_tally tally;
};

struct loss_search {
	struct loss_checks *losses;
	const struct cabling *cabling;
	struct loss_site *sites; /* the edges, and then the vertices */
	size_t site_count;
	struct loss_tally all;
};

int lossy_links_init(struct loss_checks *losses)
{
	losses->places = (struct ml_table){ .entry_size = sizeof(struct place_losses),
					    .limit = MAX_KNOWN_PORTS };
	return ml_table_init(&losses->places);
}

void lossy_links_take_answer(struct loss_checks *losses, const struct dissection *dissection)
{
	struct place_losses *place = ml_table_find_or_add(&losses->places, dissection->from.key);
	struct loss_tally *tally = &place->tally;
	uint8_t class = ml_get(dissection->packet.mad, MAD_MgmtClass);

	/* A manager or a CM that is busy lets requests wait or drops them. */
	if (class == CLASS_SubnAdm || class == CLASS_CM ||
	    dissection->packet.attribute == LAYOUT_SMInfo ||
	    dissection->packet.attribute == LAYOUT_Notice)
		return;
	/* A further answer shows that a try was late, not lost. */
	if (!dissection->request) {
		tally->lost -= tally->lost != 0;
		tally->retried = MIN(tally->retried, tally->lost);
		return;
	}
	if (!tally->tries)
		place_save(&place->address, &dissection->from);
	if (dissection->from_node)
		place->node = dissection->from_node->entry.key;
	tally->tries += dissection->retries + 1;
	if (!dissection->retries)
		return;
	losses->retried++;
	tally->retried++;
	tally->lost += dissection->retries;
	place->last = dissection_request_stamp(dissection);
	if (!place->first.frame)
		place->first = place->last;
}

static void add(struct loss_tally *sum, const struct loss_tally *more)
{
	sum->tries += more->tries;
	sum->lost += more->lost;
	sum->retried += more->retried;
}

static bool passes(const struct loss_search *search, const struct loss_site *site,
		   const struct place *place, uint64_t node)
{
	const struct cabling_edge *route[PLACE_MAX_PATH];

	if (site->agent)
		return node == site->agent->entry.key;
	for (size_t i = cabling_route(search->cabling, place, node, route); i--;) {
		if (route[i] == site->edge || route[i] == site->edge->back)
			return true;
	}
	return false;
}

static void count_place(struct loss_search *search, const struct place_losses *place)
{
	const struct cabling *cabling = search->cabling;
	const struct cabling_vertex *target = cabling_find_vertex(cabling, place->node);
	const struct cabling_edge *route[PLACE_MAX_PATH];
	size_t length = cabling_route(cabling, &place->address.place, place->node, route);
	struct loss_site *site;

	if (!length)
		return;
	add(&search->all, &place->tally);
	for (size_t i = 0; i < length; i++) {
		site = &search->sites[MIN(route[i]->index, route[i]->back->index)];
		site->edge = route[i];
		add(&site->tally, &place->tally);
	}
	if (!target || target->node->type != NodeType_Switch)
		return;
	site = &search->sites[cabling->edges.count + target->index];
	site->agent = target;
	add(&site->tally, &place->tally);
}

/* Of these losses, at the rate of loss that fits them best. */
static double log_likelihood(uint64_t tries, uint64_t lost)
{
	double rate;

	if (!lost || lost >= tries)
		return 0;
	rate = (double)lost / (double)tries;
	return (double)lost * log(rate) + (double)(tries - lost) * log(1 - rate);
}

/* 0 if @part is no worse than the rest. */
static double evidence(const struct loss_tally *part, const struct loss_tally *all)
{
	if (part->tries >= all->tries || part->lost > all->lost ||
	    part->lost * all->tries <= all->lost * part->tries)
		return 0;
	return log_likelihood(part->tries, part->lost) +
	       log_likelihood(all->tries - part->tries, all->lost - part->lost) -
	       log_likelihood(all->tries, all->lost);
}

/* Of links that carried the same requests, the farthest is the one that they all needed. */
static bool is_farther(const struct loss_site *a, const struct loss_site *b)
{
	return a->edge && b->edge && a->edge->to->distance > b->edge->to->distance;
}

static const struct loss_site *find_worst(struct loss_search *search)
{
	const struct place_losses *place = NULL;
	const struct loss_site *worst = NULL;
	double most = 0;

	search->all = (struct loss_tally){ 0 };
	memset(search->sites, 0, search->site_count * sizeof(*search->sites));
	while ((place = ml_table_next(&search->losses->places, place))) {
		if (place->tally.tries && !place->is_explained)
			count_place(search, place);
	}
	for (size_t i = 0; i < search->site_count; i++) {
		const struct loss_site *site = &search->sites[i];
		const struct loss_tally *tally = &site->tally;
		double weight = evidence(tally, &search->all);

		if (tally->retried < LEAST_RETRIED ||
		    100 * tally->lost < LEAST_LOSS_PERCENT * tally->tries ||
		    (weight < LEAST_EVIDENCE && tally->lost < search->all.lost))
			continue;
		if (!worst || weight > most || (weight >= most && is_farther(site, worst))) {
			worst = site;
			most = weight;
		}
	}
	return worst;
}

static struct finding_occurrence report(struct findings *findings, const struct loss_site *site)
{
	const struct cabling_edge *edge = site->edge;
	struct finding_occurrence occurrence = { .kind = FINDING_LOSSY_LINK };

	if (edge) {
		occurrence.key = edge->entry.key;
		occurrence.suspects[0] = suspect_port(edge->port);
		occurrence.suspects[1] = suspect_port(edge->back->port);
	} else {
		occurrence.kind = FINDING_SLOW_NODE;
		occurrence.key = site->agent->entry.key;
		occurrence.suspects[0].node = occurrence.key;
	}
	findings_add(findings, &occurrence, "%s: %" PRIu64 " of %" PRIu64 " had to be sent again",
		     edge ? "requests are lost that cross the link from " FIRST_PORT
			    " to " SECOND_PORT
			  : FIRST_SUBJECT " drops requests for itself, not those that it forwards",
		     site->tally.retried, site->tally.tries - site->tally.lost);
	return occurrence;
}

static void explain_places(struct loss_search *search, struct findings *findings,
			   const struct loss_site *site, const struct finding_occurrence *finding)
{
	struct place_losses *place = NULL;

	while ((place = ml_table_next(&search->losses->places, place))) {
		if (!place->tally.tries || place->is_explained ||
		    !passes(search, site, &place->address.place, place->node))
			continue;
		place->is_explained = true;
		findings_withdraw(findings, FINDING_RETRY_STORM, place->entry.key);
		findings_add_stamp(findings, finding->kind, finding->key, place->first);
		findings_add_stamp(findings, finding->kind, finding->key, place->last);
	}
}

/* A LID's route is unknown where there are several ways. It may use a link at which they meet. */
static bool may_pass(const struct loss_search *search, const struct loss_site *site, uint64_t node)
{
	const struct cabling_vertex *vertex = cabling_find_vertex(search->cabling, node);

	while (vertex && vertex->only_way_in)
		vertex = vertex->only_way_in->from;
	return site->edge && vertex != search->cabling->origin &&
	       (vertex == site->edge->to || vertex == site->edge->from);
}

static void explain_missed(const struct loss_search *search, struct findings *findings,
			   const struct loss_site *site, const struct finding_occurrence *finding,
			   struct silences *silences)
{
	silences_for_each_missed(missed, silences) {
		const struct open_request *request = missed->request;
		bool crosses = passes(search, site, &request->target.place, request->node) ||
			       (request->target.place.kind == PLACE_LID &&
				may_pass(search, site, request->node));

		if (missed->is_explained || !crosses)
			continue;
		missed->is_explained = true;
		findings_withdraw(findings, FINDING_RETRY_STORM, request->target.place.key);
		findings_add_stamp(findings, finding->kind, finding->key, missed_stamp(missed));
	}
}

/* A link that went down has lost what was on its way, and has a finding of its own if any. */
static void set_aside_changed_links(struct loss_search *search, const struct flap_checks *flaps)
{
	struct place_losses *place = NULL;

	while ((place = ml_table_next(&search->losses->places, place))) {
		const struct cabling_edge *route[PLACE_MAX_PATH];
		size_t length =
			cabling_route(search->cabling, &place->address.place, place->node, route);

		for (size_t i = 0; i < length && !place->is_explained; i++) {
			const struct link_history *link = flaps_find_edge(flaps, route[i]);

			place->is_explained = link && (link->seen_downs || link->counted_downs);
		}
	}
}

int lossy_links_report(struct loss_checks *losses, struct findings *findings,
		       const struct cabling *cabling, const struct flap_checks *flaps,
		       struct silences *silences)
{
	struct loss_search search = { .losses = losses, .cabling = cabling };
	const struct loss_site *site;

	if (losses->retried < LEAST_RETRIED)
		return 0;
	search.site_count = cabling->edges.count + cabling->vertices.count;
	search.sites = calloc(search.site_count + 1, sizeof(*search.sites));
	if (!search.sites)
		return -1;
	set_aside_changed_links(&search, flaps);
	for (int i = 0; i < MAX_LOSSY_LINKS && (site = find_worst(&search)); i++) {
		const struct finding_occurrence finding = report(findings, site);

		explain_places(&search, findings, site, &finding);
		explain_missed(&search, findings, site, &finding, silences);
	}
	free(search.sites);
	return 0;
}
