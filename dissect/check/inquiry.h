/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Finds the links and nodes behind which others are out of reach. */
#ifndef MADLAB_DISSECT_CHECK_INQUIRY_H
#define MADLAB_DISSECT_CHECK_INQUIRY_H

#include "dissect/check/flaps.h"
#include "dissect/check/silences.h"

/* Fewer nodes than these could as well have failed each by itself. */
#define LEAST_MISROUTED 3

struct cause {
	struct ml_entry entry;
	const struct cabling_vertex *vertex; /* the first node that cannot be reached, if any */
	const struct cabling_edge *edge;     /* a way to it, or the link that is down */
	const struct link_history *link;     /* of @edge, if that is down or flaps */
	const struct cabling_edge
		*bounced; /* else a link that was down for a while, from its switch */
	const struct open_request *first; /* of those that it explains */
	uint64_t requests, own_requests;
	uint32_t ways, links_down, links_flapping, cut_off, misrouted;
	bool is_varied;	     /* the requests differ in what they ask, or where */
	bool blocks_the_way; /* something behind it is known to be out of reach */
	bool forwards;	     /* something behind it has answered meanwhile */
	bool is_merged;	     /* with other dead ends, into one finding */
	struct finding_occurrence finding;
};

struct node_state {
	struct silence silence;
	uint64_t first_missed; /* a frame */
	struct cause *cause;   /* behind which it lies */
	struct cause *on_way;  /* that lies on one of the shortest ways to it */
	bool is_reached, missed_directed, is_misrouted, has_dead_end;
};

struct inquiry {
	struct findings *findings;
	const struct cabling *cabling;
	const struct flap_checks *flaps;
	struct silences *silences;
	struct node_state *states;	    /* by vertex */
	const struct link_history **broken; /* by edge */
	const struct cabling_vertex **queue;
	struct ml_table causes;
};

static inline struct node_state *inquiry_state(const struct inquiry *inquiry,
					       const struct cabling_vertex *vertex)
{
	return &inquiry->states[vertex->index];
}

/* Fills in the states, the broken links and the causes that cut something off. */
void inquiry_find_causes(struct inquiry *inquiry);

/* The cause that a broken link is part of. One that cuts nothing off is a cause by itself. */
struct cause *inquiry_cause_of_link(struct inquiry *inquiry, const struct cabling_edge *edge);

#endif
