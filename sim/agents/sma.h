/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What the files of the subnet management agent share. */
#ifndef MADLAB_SIM_AGENTS_SMA_H
#define MADLAB_SIM_AGENTS_SMA_H

#include "sim/agents/agent.h"

enum key_check {
	KEY_ACCEPTED,
	KEY_HIDDEN, /* the request is answered, but may not see the key */
	KEY_VIOLATED,
};

enum key_check sma_check_nonzero_key(struct request *request);

static inline enum key_check sma_check_key(struct request *request)
{
	return port_get(request->port, PortInfo_M_Key) ? sma_check_nonzero_key(request)
						       : KEY_ACCEPTED;
}

/* Serves PortInfo. @key is what the port that received it made of its M_Key. */
enum verdict sma_port_info(struct request *request, struct ml_span data, enum key_check key);

/* The port that a modifier names: on an adapter, 0 is the one that the request came in by. */
static inline struct port *sma_port(const struct request *request, uint64_t number)
{
	const struct node *node = port_node(request->port);

	return number || node_is_switch(node) ? node_port(node, number) : request->port;
}

/* Call it before SwitchInfo is read for a Get. */
void sma_note_switch_info_get(const struct request *request);

/* Makes @wanted leave the bit alone if a link changed after the manager's Get. Hold the lock. */
void sma_keep_unseen_change(const struct request *request, struct ml_span wanted);

#endif
