/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* PortInfo, the one attribute whose answer depends on the request and whose Set moves a link. */
#ifndef MADLAB_SIM_AGENTS_SMA_PORT_INFO_H
#define MADLAB_SIM_AGENTS_SMA_PORT_INFO_H

#include "sim/agents/sma_key.h"

/* Serves a Get or a Set. @key is what the port that received it made of its M_Key. */
enum verdict sma_port_info(struct request *request, struct ml_span data, enum key_check key);

/* The port that a modifier names: on an adapter, 0 is the one that the request came in by. */
static inline struct port *sma_port(const struct request *request, uint64_t number)
{
	const struct node *node = port_node(request->port);

	return number || node_is_switch(node) ? node_port(node, number) : request->port;
}

#endif
