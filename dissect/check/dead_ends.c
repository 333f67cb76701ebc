// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * Nothing says what is at the end of such a link. Switches are cabled in blocks, so the ports on
 * either side of it hint at that.
 */
#include "dissect/check/dead_ends.h"

#include <stdlib.h>

/* Where a block of hosts meets one of switches, fewer could as well be hosts. */
#define LEAST_SWITCHES_IN_DOUBT 3

enum company {
	AMONG_HOSTS,
	AMONG_BOTH,
	AMONG_SWITCHES,
};

static struct suspect exit_of(const struct inquiry *inquiry, const struct cause *cause)
{
	return cabling_last_exit(inquiry->cabling, &cause->first->target.place);
}

/* The node at which the discovery stopped, or NULL if @cause is no dead end. */
static const struct cabling_vertex *stop_of(const struct inquiry *inquiry,
					    const struct cause *cause)
{
	if (cause->vertex || cause->link || cause->bounced || !cause->requests ||
	    cause->first->title.attribute != LAYOUT_NodeInfo ||
	    cabling_target(inquiry->cabling, cause->first))
		return NULL;
	return cabling_find_vertex(inquiry->cabling, exit_of(inquiry, cause).node);
}

static bool leads_to_switch(const struct cabling_edge *edge)
{
	return edge->to->node->type == NodeType_Switch;
}

/* Judges by the nearest ports below and above @port whose cables are known. */
static enum company company_of(const struct cabling_vertex *vertex, unsigned int port)
{
	const struct cabling_edge *below = NULL, *above = NULL;

	cabling_for_each_edge(edge, vertex) {
		unsigned int number = edge->port->number;

		if (number < port && (!below || number > below->port->number))
			below = edge;
		if (number > port && (!above || number < above->port->number))
			above = edge;
	}
	below = below ?: above;
	above = above ?: below;
	if (!below || (!leads_to_switch(below) && !leads_to_switch(above)))
		return AMONG_HOSTS;
	return leads_to_switch(below) && leads_to_switch(above) ? AMONG_SWITCHES : AMONG_BOTH;
}

/* Whether enough switches have a dead end beside their links to switches to take in those too. */
static bool settles_doubt(struct inquiry *inquiry)
{
	const struct cause *cause = NULL;
	unsigned int switches = 0;

	while ((cause = ml_table_next(&inquiry->causes, cause))) {
		const struct cabling_vertex *stop = stop_of(inquiry, cause);

		if (!stop || company_of(stop, exit_of(inquiry, cause).port) != AMONG_BOTH)
			continue;
		switches += !inquiry_state(inquiry, stop)->has_dead_end;
		inquiry_state(inquiry, stop)->has_dead_end = true;
	}
	return switches >= LEAST_SWITCHES_IN_DOUBT;
}

static bool seems_to_be_switch(const struct inquiry *inquiry, const struct cause *cause,
			       enum company least)
{
	const struct cabling_vertex *stop = stop_of(inquiry, cause);

	return stop && company_of(stop, exit_of(inquiry, cause).port) >= least;
}

static void report(struct inquiry *inquiry, const struct suspect *exits, size_t count,
		   enum company least)
{
	const struct finding_occurrence occurrence = {
		.kind = FINDING_UNANSWERED,
		.suspects = { exits[0], exits[1] },
		.others = exits + 2,
		.other_count = count - 2,
	};
	struct cause *cause = NULL;

	findings_add(inquiry->findings, &occurrence,
		     "nothing answered SubnGet(NodeInfo) across %zu links, %s from " FIRST_PORT
		     " and " SECOND_PORT
		     "; they lie among links between switches, so suspect a switch that is silent",
		     count, count > 2 ? "such as those" : "those");
	while ((cause = ml_table_next(&inquiry->causes, cause))) {
		if (!seems_to_be_switch(inquiry, cause, least))
			continue;
		cause->finding = (struct finding_occurrence){ .kind = occurrence.kind,
							      .key = occurrence.key };
		cause->is_merged = true;
	}
}

int dead_ends_report(struct inquiry *inquiry)
{
	const enum company least = settles_doubt(inquiry) ? AMONG_BOTH : AMONG_SWITCHES;
	struct suspect *exits = calloc(inquiry->causes.count + 1, sizeof(*exits));
	const struct cause *cause = NULL;
	size_t count = 0;

	if (!exits)
		return -1;
	while ((cause = ml_table_next(&inquiry->causes, cause))) {
		if (seems_to_be_switch(inquiry, cause, least))
			exits[count++] = exit_of(inquiry, cause);
	}
	if (count > 1)
		report(inquiry, exits, count, least);
	free(exits);
	return 0;
}
