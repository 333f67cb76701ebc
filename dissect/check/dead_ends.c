// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * Nothing says what is at the end of such a link. Switches are cabled in blocks, so the ports on
 * either side of it hint at that.
 */
#include "dissect/check/dead_ends.h"

#include <stdlib.h>

/*
 * A port between a host's link and a switch's link may lead to either. It is taken to lead to a
 * switch only if this many switches have such a port with a dead end.
 */
#define LEAST_SWITCHES_AT_BORDERS 3

enum position {
	AMONG_HOSTS,
	AT_BORDER,
	AMONG_SWITCHES,
};

static struct suspect exit_of(const struct outage *outage, const struct cause *cause)
{
	return cabling_last_exit(outage->cabling, &cause->first->target.place);
}

/* The node at which the discovery stopped, or NULL if @cause is no dead end. */
static const struct cabling_vertex *last_node_of(const struct outage *outage,
						 const struct cause *cause)
{
	if (cause->vertex || cause->link || cause->bounced || !cause->requests ||
	    cause->first->title.attribute != LAYOUT_NodeInfo ||
	    cabling_target(outage->cabling, cause->first))
		return NULL;
	return cabling_find_vertex(outage->cabling, exit_of(outage, cause).node);
}

static bool leads_to_switch(const struct cabling_edge *edge)
{
	return edge->to->node->type == NodeType_Switch;
}

/* Judges by the nearest ports below and above @port whose cables are known. */
static enum position position_of(const struct cabling_vertex *vertex, unsigned int port)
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
	return leads_to_switch(below) && leads_to_switch(above) ? AMONG_SWITCHES : AT_BORDER;
}

static bool has_many_at_borders(struct outage *outage)
{
	const struct cause *cause = NULL;
	unsigned int switches = 0;

	while ((cause = ml_table_next(&outage->causes, cause))) {
		const struct cabling_vertex *last = last_node_of(outage, cause);

		if (!last || position_of(last, exit_of(outage, cause).port) != AT_BORDER)
			continue;
		switches += !outage_state(outage, last)->has_dead_end;
		outage_state(outage, last)->has_dead_end = true;
	}
	return switches >= LEAST_SWITCHES_AT_BORDERS;
}

static bool seems_to_be_switch(const struct outage *outage, const struct cause *cause,
			       enum position least)
{
	const struct cabling_vertex *last = last_node_of(outage, cause);

	return last && position_of(last, exit_of(outage, cause).port) >= least;
}

static void report(struct outage *outage, const struct suspect *exits, size_t count,
		   enum position least)
{
	const struct finding_occurrence occurrence = {
		.kind = FINDING_UNANSWERED,
		.suspects = { exits[0], exits[1] },
		.others = exits + 2,
		.other_count = count - 2,
	};
	struct cause *cause = NULL;

	findings_add(outage->findings, &occurrence,
		     "nothing answered SubnGet(NodeInfo) across %zu links, %s from " FIRST_PORT
		     " and " SECOND_PORT
		     "; they lie among links between switches, so suspect a switch that is silent",
		     count, count > 2 ? "such as those" : "those");
	while ((cause = ml_table_next(&outage->causes, cause))) {
		if (!seems_to_be_switch(outage, cause, least))
			continue;
		cause->finding = (struct finding_occurrence){ .kind = occurrence.kind,
							      .key = occurrence.key };
		cause->is_merged = true;
	}
}

int dead_ends_report(struct outage *outage)
{
	const enum position least = has_many_at_borders(outage) ? AT_BORDER : AMONG_SWITCHES;
	struct suspect *exits = calloc(outage->causes.count + 1, sizeof(*exits));
	const struct cause *cause = NULL;
	size_t count = 0;

	if (!exits)
		return -1;
	while ((cause = ml_table_next(&outage->causes, cause))) {
		if (seems_to_be_switch(outage, cause, least))
			exits[count++] = exit_of(outage, cause);
	}
	if (count > 1)
		report(outage, exits, count, least);
	free(exits);
	return 0;
}
