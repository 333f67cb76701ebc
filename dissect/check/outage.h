/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Finds the links and nodes behind which others are out of reach. */
#ifndef MADLAB_DISSECT_CHECK_OUTAGE_H
#define MADLAB_DISSECT_CHECK_OUTAGE_H

#include "dissect/check/flaps.h"
#include "dissect/check/silences.h"

/* It takes this many silent nodes to blame a fault that their routes may lead through. */
#define LEAST_MISROUTED 3

/* One fault, to which unanswered requests are put down. */
struct cause {
	struct ml_entry entry;
	const struct cabling_vertex *vertex; /* the first node that cannot be reached, if any */
	const struct cabling_edge *edge;     /* a way to it, or the link that is down */
	const struct link_history *link;     /* of @edge, if that is down or flaps */
	const struct cabling_edge *bounced;  /* else a link that was down for a while */
	const struct open_request *first;    /* of those that it explains */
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
	uint64_t first_missed, last_missed; /* the frames of requests that it did not answer */
	struct cause *cause;		    /* behind which it lies */
	struct cause *on_way;		    /* that lies on one of the shortest ways to it */
	bool is_reached, missed_directed, is_misrouted, has_dead_end;
};

/* The search for the causes of all that went unanswered in a capture. */
struct outage {
	struct findings *findings;
	const struct cabling *cabling;
	const struct flap_checks *flaps;
	struct silences *silences;
	struct node_state *states;	    /* by vertex */
	const struct link_history **broken; /* by edge */
	struct cabling_vertex **queue;
	struct ml_table causes;
};

static inline struct node_state *outage_state(const struct outage *outage,
					      const struct cabling_vertex *vertex)
{
	return &outage->states[vertex->index];
}

/* Fills in the states, the broken links and the causes that cut something off. */
void outage_find_causes(struct outage *outage);

/* The cause that a broken link is part of. One that cuts nothing off is a cause by itself. */
struct cause *outage_cause_of_link(struct outage *outage, const struct cabling_edge *edge);

#endif
