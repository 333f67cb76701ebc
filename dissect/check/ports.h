/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Records what PortInfo, NodeInfo and dumps say of each port, and has it checked. */
#ifndef MADLAB_DISSECT_CHECK_PORTS_H
#define MADLAB_DISSECT_CHECK_PORTS_H

#include "dissect/check/duplicates.h"

struct port_checks {
	struct known_ports known;
	struct duplicate_checks duplicates;
	uint32_t sweep;	 /* counts the discoveries that have begun */
	uint64_t origin; /* the key of the node nearest to the last one's start, or 0 */
};

int ports_init(struct port_checks *ports);
void ports_destroy(struct port_checks *ports);
void ports_take_packet(struct port_checks *ports, const struct dissection *dissection);

/* Returns the cable that the fact shows. */
struct known_cable ports_take_fact(struct port_checks *ports, struct findings *findings,
				   const struct dissection *dissection, const struct fact *fact,
				   const struct known_node *node);

/* @nodes must know those of @survey. */
void ports_take_survey(struct port_checks *ports, struct findings *findings,
		       const struct known_nodes *nodes, const struct survey *survey);

#endif
