/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Which agent, among those of all clients, gets a MAD. */
#ifndef MADLAB_SIM_UMAD_REGISTRY_H
#define MADLAB_SIM_UMAD_REGISTRY_H

#include "sim/umad/client.h"

static inline bool agent_takes_requests(const struct agent *agent)
{
	return agent->methods[0] || agent->methods[1];
}

/* Makes @agent the client's agent @id, which is free, with a new hi_tid. Else -1 with errno. */
int registry_add(struct fabric *fabric, struct client *client, unsigned int id,
		 const struct agent *agent);
void registry_remove(struct client *client, unsigned int id);

/*
 * The client that a packet which has arrived is for, with the agent noted in its wc. NULL if nobody
 * claims it. @self, which may be NULL, is known to be open.
 */
struct client *registry_find(const struct fabric *fabric, struct packet *packet,
			     struct client *self);

#endif
