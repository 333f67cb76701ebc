/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The state of the checks, each group of which has a file. */
#ifndef MADLAB_DISSECT_CHECK_INTERNAL_H
#define MADLAB_DISSECT_CHECK_INTERNAL_H

#include "dissect/check/findings.h"

/* Links, capabilities, LIDs and GUIDs. */
struct port_checks {
	struct ml_table ports, lids, guids;
	uint32_t sweep; /* counts the discoveries that have begun */
};

int ports_init(struct port_checks *ports);
void ports_destroy(struct port_checks *ports);
void ports_take_packet(struct port_checks *ports, const struct dissection *dissection);
void ports_take_fact(struct port_checks *ports, struct findings *findings,
		     const struct dissection *dissection, const struct fact *fact,
		     const struct known_node *node);

/* Who is the master. */
struct manager_checks {
	struct ml_table table;
	uint64_t master; /* its GUID, or 0 */
};

int managers_init(struct manager_checks *managers);
void managers_take_packet(struct manager_checks *managers, const struct dissection *dissection);
void managers_take_fact(struct manager_checks *managers, struct findings *findings,
			const struct dissection *dissection, const struct fact *fact,
			const struct known_node *node);

/* Error counters as they were last read. Most are all zeros, and have no entry in @values. */
struct counter_checks {
	struct ml_table readings, values;
	struct ml_table sums; /* of the nodes whose ports were read all at once */
};

int counters_init(struct counter_checks *counters);
void counters_destroy(struct counter_checks *counters);

/* Takes a good answer of the performance class. */
void counters_take_packet(struct counter_checks *counters, struct findings *findings,
			  const struct dissection *dissection);

#endif
