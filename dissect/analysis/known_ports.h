/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What was last seen of each port, and the cables between the ports. */
#ifndef MADLAB_DISSECT_ANALYSIS_KNOWN_PORTS_H
#define MADLAB_DISSECT_ANALYSIS_KNOWN_PORTS_H

#include "codec/link.h"
#include "dissect/analysis/nodes.h"

struct downed_reading {
	struct stamp seen;
	uint64_t value;
};

/* What a link watch keeps. Unlike the PortInfo below, it comes only from the port's own agents. */
struct port_history {
	struct stamp seen; /* when @state was */
	uint8_t state;
	uint64_t change_frame, down_frame, counted_frame; /* of the last events that were told */
	struct downed_reading downed[2]; /* from PortCounters and from PortCountersExtended */
};

struct known_port {
	struct ml_entry entry;
	uint64_t node, peer; /* the keys of a known node and of another port */
	uint8_t number;

	/* The checks fill these in from a PortInfo or a dump. */
	uint8_t speed, width, state, mtu, mtu_cap;
	bool has_link, is_manager;
	uint16_t lid, lid_count, master_lid; /* only of an end port */
	struct ml_rates supported, enabled;
	uint32_t requester;   /* who read its PortInfo */
	uint32_t cable_sweep; /* a hash of who saw the cable, and in which discovery */
	struct stamp seen, cable_seen;

	struct port_history history;
};

struct known_ports {
	struct ml_table table;
};

/* Both are NULL for no cable. */
struct known_cable {
	struct known_port *near, *far;
};

/* -1 if there is no memory. */
int known_ports_init(struct known_ports *ports);
void known_ports_destroy(struct known_ports *ports);

ML_INLINE uint64_t known_port_key(uint64_t node, unsigned int number)
{
	return ml_hash(node, number);
}

ML_INLINE struct known_port *known_ports_find(const struct known_ports *ports, uint64_t node,
					      unsigned int number)
{
	return ml_table_find(&ports->table, known_port_key(node, number));
}

/* Adds the port if it is new. */
struct known_port *known_ports_use(struct known_ports *ports, uint64_t node, unsigned int number);

/* The other end of the last cable that was seen at @port. NULL if that is unknown. */
ML_INLINE struct known_port *known_ports_last_peer(const struct known_ports *ports,
						   const struct known_port *port)
{
	return port && port->peer ? ml_table_find(&ports->table, port->peer) : NULL;
}

/* The same, but NULL too if the other end has had another cable since. */
ML_INLINE struct known_port *known_ports_peer(const struct known_ports *ports,
					      const struct known_port *port)
{
	struct known_port *peer = known_ports_last_peer(ports, port);

	return peer && peer->peer == port->entry.key ? peer : NULL;
}

/* These find the ends of a cable, and leave it to known_cable_connect() to record it. */
struct known_cable known_cable_between(struct known_ports *ports, const struct known_node *near,
				       unsigned int near_port, const struct known_node *far,
				       unsigned int far_port);

/* The last cable of the directed route to @node at @place, which ends at its port @arrival. */
struct known_cable known_cable_to(struct known_ports *ports, const struct known_nodes *nodes,
				  const struct place *place, const struct known_node *node,
				  unsigned int arrival);

/* The cable that a NodeInfo or a LinkRecord of @node shows. */
struct known_cable known_cable_of_fact(struct known_ports *ports, const struct known_nodes *nodes,
				       const struct fact *fact, const struct known_node *node);

ML_INLINE void known_cable_connect(struct known_cable cable)
{
	cable.near->peer = cable.far->entry.key;
	cable.far->peer = cable.near->entry.key;
}

#define known_ports_for_each(port_, ports)                                                 \
	for (const struct known_port *port_ = ml_table_next(&(ports)->table, NULL); port_; \
	     port_ = ml_table_next(&(ports)->table, port_))

#endif
