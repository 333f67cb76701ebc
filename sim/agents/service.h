/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What a device's agents behind queue pair 1 share. */
#ifndef MADLAB_SIM_AGENTS_SERVICE_H
#define MADLAB_SIM_AGENTS_SERVICE_H

#include "sim/agents/agent.h"
#include "sim/fabric/attribute.h"

/* A Get or Set, as its class's schema reads it. */
struct service_call {
	struct fabric *fabric;
	struct attribute_key key; /* starts as block 0 of the port that was addressed */
	struct ml_span mad;
	struct ml_span data; /* the attribute, in the MAD */
	uint32_t modifier;
	bool is_set;
};

/* Answers with the status of @serve, which holds the fabric's lock during a Set. */
enum verdict service_answer(struct request *request,
			    unsigned int (*serve)(struct service_call *call));

/* A Get or Set of the stored attribute, by its schema's rules. Returns the status. */
unsigned int service_access(const struct service_call *call);

/* The same for an attribute that has no Set. */
unsigned int service_get(const struct service_call *call);

#endif
