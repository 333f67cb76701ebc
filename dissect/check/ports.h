/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Keeps what was last seen of each port, and checks links, capabilities, LIDs and GUIDs. */
#ifndef MADLAB_DISSECT_CHECK_PORTS_H
#define MADLAB_DISSECT_CHECK_PORTS_H

#include "codec/link.h"
#include "dissect/check/findings.h"

struct checked_port {
	struct ml_entry entry;
	uint64_t node, peer; /* the keys of a known node and of another port */
	struct stamp seen, cable_seen;
	uint32_t cable_sweep; /* a hash of who saw the cable, and in which discovery */
	uint32_t requester;   /* who read its PortInfo */
	struct ml_rates supported, enabled;
	uint16_t lid, lid_count, master_lid; /* only of an end port */
	uint8_t number, speed, width, state, mtu, mtu_cap;
	bool has_link, is_manager;
};

struct port_checks {
	struct ml_table ports, lids, guids;
	uint32_t sweep;	 /* counts the discoveries that have begun */
	uint64_t origin; /* the key of the node nearest to the last one's start, or 0 */
};

int ports_init(struct port_checks *ports);
void ports_destroy(struct port_checks *ports);
void ports_take_packet(struct port_checks *ports, const struct dissection *dissection);
void ports_take_fact(struct port_checks *ports, struct findings *findings,
		     const struct dissection *dissection, const struct fact *fact,
		     const struct known_node *node);

/* @nodes must know those of @survey. */
void ports_take_survey(struct port_checks *ports, struct findings *findings,
		       const struct known_nodes *nodes, const struct survey *survey);

static inline struct checked_port *ports_find(const struct port_checks *ports, uint64_t node,
					      unsigned int number)
{
	return ml_table_find(&ports->ports, ml_hash(node, number));
}

/* NULL if the far end is unknown, or has had another cable since. */
static inline struct checked_port *ports_peer(const struct port_checks *ports,
					      const struct checked_port *port)
{
	struct checked_port *peer = port->peer ? ml_table_find(&ports->ports, port->peer) : NULL;

	return peer && peer->peer == port->entry.key ? peer : NULL;
}

static inline struct suspect suspect_port(const struct checked_port *port)
{
	return (struct suspect){ .node = port->node, .port = port->number, .lid = port->lid };
}

#define ports_for_each(port_, checks)                                                         \
	for (const struct checked_port *port_ = ml_table_next(&(checks)->ports, NULL); port_; \
	     port_ = ml_table_next(&(checks)->ports, port_))

/* mtu.c. -1 if there is no memory. */
int ports_check_mtus(const struct port_checks *ports, struct findings *findings,
		     const struct known_nodes *nodes);

/* odd_links.c: slow links among those whose ends do not say what they support. -1 likewise. */
int ports_check_odd_links(const struct port_checks *ports, struct findings *findings,
			  const struct known_nodes *nodes);

#endif
