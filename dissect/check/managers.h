/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Who is the master, and whether the ports agree. */
#ifndef MADLAB_DISSECT_CHECK_MANAGERS_H
#define MADLAB_DISSECT_CHECK_MANAGERS_H

#include "dissect/check/findings.h"

struct manager_checks {
	struct ml_table table;
	uint64_t master;      /* its GUID, or 0 */
	uint64_t last_change; /* the last frame that may have led to a new MasterSMLID */
	bool has_two_masters;
};

int managers_init(struct manager_checks *managers);
void managers_take_packet(struct manager_checks *managers, const struct dissection *dissection);
void managers_take_fact(struct manager_checks *managers, struct findings *findings,
			struct stamp stamp, const struct fact *fact, const struct known_node *node);

/* At the end, reports the ports whose MasterSMLID is not the master's. -1 if there is no memory. */
int managers_check_ports(const struct manager_checks *managers, struct findings *findings,
			 const struct known_ports *ports, const struct known_nodes *nodes);

#endif
