/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Which attributes a port serves, and which copy of one a MAD names. The schemas say both. */
#ifndef MADLAB_SIM_FABRIC_SERVED_H
#define MADLAB_SIM_FABRIC_SERVED_H

#include "sim/fabric/attribute.h"

enum absence {
	ATTRIBUTE_PRESENT,
	ABSENT_EVERYWHERE,
	ABSENT_FOR_SIZE, /* it does not lie in the data of one MAD */
	ABSENT_ON_NODE_TYPE,
	ABSENT_FOR_CLASS_NEED,
	ABSENT_FOR_NEED,
	ABSENT_FOR_NO_USE, /* another attribute of the node says that it has no use for this one */
};

/* The class with this id and no OUI, or NULL. */
ML_INLINE const struct ml_class *fabric_class(struct fabric *fabric, uint8_t id)
{
	const struct ml_class *class = __atomic_load_n(&fabric->classes[id], __ATOMIC_RELAXED);

	if (!class) {
		class = ml_class_by_id(fabric->schema, id, 0);
		__atomic_store_n(&fabric->classes[id], class, __ATOMIC_RELAXED);
	}
	return class;
}

/* Whether the end port @end answers a Get of @layout in @class, and if not, why. */
enum absence attribute_absence(struct fabric *fabric, struct port *end,
			       const struct ml_class *class, const struct ml_layout *layout);

/* Whether an adapter has no VL table of this kind, which has a status of its own. */
bool attribute_lacks_vl_table(const struct port *end, const struct ml_layout *layout);

/* The port and block that a request names. Both are 0 if the attribute has only one copy. */
struct attribute_address {
	uint64_t port, block;
};

struct attribute_address attribute_address_in(struct ml_span mad, const struct ml_class *class,
					      const struct ml_layout *layout);

/* On an adapter, port 0 stands for @end. NULL if the node has no such port. */
static inline struct port *attribute_port(struct port *end, uint64_t number)
{
	return number ? node_port(port_node(end), number) : end;
}

/* Whether @field says which port or counters a request is about, so that the answer repeats it. */
bool attribute_echoes(const struct ml_layout *layout, const struct ml_field *field);

/* Whether the port of @key has its block. */
bool attribute_has_block(struct fabric *fabric, const struct attribute_key *key);

#endif
