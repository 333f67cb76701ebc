/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What a device's agents share: an attribute served by its schema alone. */
#ifndef MADLAB_SIM_AGENTS_SERVICE_H
#define MADLAB_SIM_AGENTS_SERVICE_H

#include "sim/agents/agent.h"
#include "sim/fabric/served.h"

/* A Get or Set, as its class's schema reads it. */
struct service_call {
	struct fabric *fabric;
	const struct ml_class *class;
	struct attribute_key key; /* starts as block 0 of the port that was addressed */
	struct ml_span mad;
	struct ml_span data; /* the attribute, in the MAD */
	bool is_set;
};

/* Answers with the status of @serve, which holds the fabric's lock during a Set. */
enum verdict service_answer(struct request *request,
			    unsigned int (*serve)(struct service_call *call));

/* All that an attribute with no behaviour needs. It and the rest return the status. */
unsigned int service_by_schema(struct service_call *call);

/* Points the key at the port and block that the MAD names. False if there is no such thing. */
bool service_locate(struct service_call *call);

/* Puts the stored attribute in the MAD, after zeroing @room bytes. PortSelect is kept. */
ML_INLINE void service_read(const struct service_call *call, size_t room)
{
	const struct ml_bits *port_select = &call->key.layout->service.port_select;
	uint64_t port = port_select->width ? ml_get(call->data, *port_select) : 0;

	memset(call->data.data, 0, room);
	attribute_read(call->fabric, &call->key, call->data);
	if (port_select->width)
		ml_set(call->data, *port_select, port);
}

/* A Get or Set of the stored attribute. One with no settable field has no Set. */
unsigned int service_access(const struct service_call *call);

/* The same for an attribute with counters. A Set clears those that it selects. */
unsigned int service_counters(struct service_call *call);

/* Reads or writes the words or records in @data, as the modifier says. */
unsigned int service_config_space(const struct service_call *call, struct ml_span data);

#endif
