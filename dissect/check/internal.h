/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The state of the checks, each group of which has a file. */
#ifndef MADLAB_DISSECT_CHECK_INTERNAL_H
#define MADLAB_DISSECT_CHECK_INTERNAL_H

#include "dissect/check/findings.h"

/* Links, capabilities, LIDs and GUIDs. */
struct ml_ports {
	struct ml_table ports, lids, guids;
	uint32_t sweep; /* counts the discoveries that have begun */
};

int ml_ports_init(struct ml_ports *ports);
void ml_ports_destroy(struct ml_ports *ports);
void ml_ports_take_packet(struct ml_ports *ports, const struct ml_dissection *dissection);
void ml_ports_take_fact(struct ml_ports *ports, struct ml_findings *findings,
			const struct ml_dissection *dissection, const struct fact *fact,
			const struct ml_node *node);

/* Who is the master. */
struct ml_managers {
	struct ml_table table;
	uint64_t master; /* its GUID, or 0 */
};

int ml_managers_init(struct ml_managers *managers);
void ml_managers_take_packet(struct ml_managers *managers, const struct ml_dissection *dissection);
void ml_managers_take_fact(struct ml_managers *managers, struct ml_findings *findings,
			   const struct ml_dissection *dissection, const struct fact *fact,
			   const struct ml_node *node);

/* Error counters as they were last read. Most are all zeros, and have no entry in @values. */
struct ml_counters {
	struct ml_table readings, values;
	struct ml_table sums; /* of the nodes whose ports were read all at once */
};

int ml_counters_init(struct ml_counters *counters);
void ml_counters_destroy(struct ml_counters *counters);

/* Takes a good answer of the performance class. */
void ml_counters_take_packet(struct ml_counters *counters, struct ml_findings *findings,
			     const struct ml_dissection *dissection);

#endif
