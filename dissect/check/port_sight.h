/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What the checks of one answer, or of one port of a dump, work with. */
#ifndef MADLAB_DISSECT_CHECK_PORT_SIGHT_H
#define MADLAB_DISSECT_CHECK_PORT_SIGHT_H

#include "dissect/check/findings.h"

struct port_sight {
	struct findings *findings;
	struct known_ports *ports;
	const struct known_nodes *nodes;
	const struct known_node *node; /* that the answer is about */
	struct stamp stamp;
};

static inline struct suspect port_sight_suspect(const struct port_sight *sight,
						const struct fact *fact)
{
	return suspect_at(fact->place.key ? &fact->place : NULL, sight->node, fact->port);
}

#endif
