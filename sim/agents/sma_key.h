/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* M_Key protection and its lease. */
#ifndef MADLAB_SIM_AGENTS_SMA_KEY_H
#define MADLAB_SIM_AGENTS_SMA_KEY_H

#include "sim/agents/agent.h"

enum key_check {
	KEY_ACCEPTED,
	KEY_HIDDEN, /* the request is answered, but may not see the key */
	KEY_VIOLATED,
};

enum key_check sma_check_set_key(struct request *request);

static inline enum key_check sma_check_key(struct request *request)
{
	return port_get(request->port, PortInfo_M_Key) ? sma_check_set_key(request) : KEY_ACCEPTED;
}

#endif
