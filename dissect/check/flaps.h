/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Links that went down: once and for good, or again and again. */
#ifndef MADLAB_DISSECT_CHECK_FLAPS_H
#define MADLAB_DISSECT_CHECK_FLAPS_H

#include "dissect/analysis/link_watch.h"
#include "dissect/check/cabling.h"

/* Its key is that of the port at @end. */
struct link_history {
	struct ml_entry entry;
	struct link_end end, peer;
	struct stamp first_up, last_up;	     /* before the first and the latest change */
	struct stamp stamps[FINDING_FRAMES]; /* the first changes, and the latest */
	uint32_t changes;
	uint64_t seen_downs, counted_downs;
	bool is_down;
};

struct flap_checks {
	struct link_watch watch;
	struct ml_table links, traps;
};

int flaps_init(struct flap_checks *flaps, struct known_ports *ports);
void flaps_destroy(struct flap_checks *flaps);

/* Takes a Notice. */
void flaps_take_packet(struct flap_checks *flaps, const struct dissection *dissection);

/* The history of the link at either of its ends. NULL if it was never seen to change. */
const struct link_history *flaps_find_link(const struct flap_checks *flaps, struct link_end end);

static inline const struct link_history *flaps_find_edge(const struct flap_checks *flaps,
							 const struct cabling_edge *edge)
{
	return flaps_find_link(flaps, (struct link_end){ edge->port->node, edge->port->number });
}

/* At the end, reports the links that flap. */
void flaps_report(struct flap_checks *flaps, struct findings *findings,
		  const struct known_nodes *nodes);

/* A link that goes down once and comes back is a reboot or a repair. */
static inline bool link_flaps(const struct link_history *link)
{
	return link->seen_downs > 1 || link->counted_downs > 1;
}

static inline struct stamp link_last_change(const struct link_history *link)
{
	return link->stamps[(link->changes < FINDING_FRAMES ? link->changes : FINDING_FRAMES) - 1];
}

#define flaps_for_each_link(link_, flaps)                                                    \
	for (const struct link_history *link_ = ml_table_next(&(flaps)->links, NULL); link_; \
	     link_ = ml_table_next(&(flaps)->links, link_))

#endif
