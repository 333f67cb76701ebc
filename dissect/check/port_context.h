/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What the checks of one answer, or of one port of a dump, work with. */
#ifndef MADLAB_DISSECT_CHECK_PORT_CONTEXT_H
#define MADLAB_DISSECT_CHECK_PORT_CONTEXT_H

#include "dissect/check/findings.h"

struct port_context {
	struct findings *findings;
	struct known_ports *ports;
	const struct known_nodes *nodes;
	const struct known_node *node; /* that the answer is about */
	struct stamp stamp;
};

static inline struct suspect port_context_suspect(const struct port_context *context,
						  const struct fact *fact)
{
	return suspect_at(fact->place.key ? &fact->place : NULL, context->node, fact->port);
}

#endif
