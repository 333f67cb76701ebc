// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/check/mtu.h"

#include <sys/param.h>

/* The usual MTU of the broadcast group, which a port must have to join it. */
#define IPOIB_MTU MTU_2048

/* Its key is a DeviceID. */
struct model_mtu {
	struct ml_entry entry;
	uint8_t greatest_cap;
};

struct mtu_census {
	const struct known_nodes *nodes;
	struct ml_table models;
	uint8_t commonest;
};

static unsigned int mtu_bytes(unsigned int mtu)
{
	return 128U << mtu;
}

/* A manager sets the MTU before it makes a port active. A dump may not give the state. */
static bool is_settled(const struct known_port *port)
{
	return port && port->number && port->mtu >= MTU_256 && port->mtu <= MTU_4096 &&
	       (port->state == PortState_Active || !port->state);
}

static struct model_mtu *model_of(struct mtu_census *census, const struct known_port *port)
{
	const struct known_node *node = known_node_by_key(census->nodes, port->node);

	if (!node || !node->device_id)
		return NULL;
	return ml_table_find_or_add(&census->models, node->device_id);
}

static void take_census(struct mtu_census *census, const struct known_ports *ports)
{
	size_t counts[MTU_4096 + 1] = { 0 };

	known_ports_for_each(port, ports) {
		struct model_mtu *model;

		if (!is_settled(port))
			continue;
		if (++counts[port->mtu] > counts[census->commonest])
			census->commonest = port->mtu;
		model = model_of(census, port);
		if (model)
			model->greatest_cap = MAX(model->greatest_cap, port->mtu_cap);
	}
}

/* Why the MTU of a link is too small, or NULL if its hardware is simply older. */
static const char *fault_of_small_mtu(struct mtu_census *census, const struct known_port *port,
				      const struct known_port *peer)
{
	const struct model_mtu *model = model_of(census, port);

	if (port->mtu < MIN(port->mtu_cap, peer->mtu_cap))
		return "both ends support more";
	if (model && port->mtu_cap && port->mtu_cap < model->greatest_cap)
		return "the first has a smaller MTUCap than others of its model";
	if (port->mtu < IPOIB_MTU && census->commonest >= IPOIB_MTU)
		return "that is too small for the usual IPoIB broadcast group";
	return NULL;
}

/* @port is the end with the smaller MTUCap. */
static void check_link(struct mtu_census *census, struct findings *findings,
		       const struct known_port *port, const struct known_port *peer)
{
	const struct finding_occurrence occurrence = {
		.kind = FINDING_MTU,
		.key = port->entry.key + peer->entry.key,
		.stamps = { port->seen, peer->seen },
		.suspects = { suspect_port(port), suspect_port(peer) },
	};
	const char *fault;

	if (port->mtu != peer->mtu) {
		findings_add(findings, &occurrence,
			     FIRST_PORT " has the MTU %u and " SECOND_PORT
					", at the other end, has %u, so larger packets are lost",
			     mtu_bytes(port->mtu), mtu_bytes(peer->mtu));
	} else if (port->mtu_cap && port->mtu > port->mtu_cap) {
		findings_add(findings, &occurrence,
			     FIRST_PORT " supports an MTU of %u, but its link to " SECOND_PORT
					" is set to %u",
			     mtu_bytes(port->mtu_cap), mtu_bytes(port->mtu));
	} else if (port->mtu < census->commonest) {
		fault = fault_of_small_mtu(census, port, peer);
		if (fault)
			findings_add(findings, &occurrence,
				     "the link from " FIRST_PORT " to " SECOND_PORT
				     " has the MTU %u, where most have %u; %s",
				     mtu_bytes(port->mtu), mtu_bytes(census->commonest), fault);
	}
}

int mtu_report(const struct known_ports *ports, struct findings *findings,
	       const struct known_nodes *nodes)
{
	struct mtu_census census = {
		.nodes = nodes,
		.models = { .entry_size = sizeof(struct model_mtu), .limit = ML_NO_LIMIT },
	};

	if (ml_table_init(&census.models))
		return -1;
	take_census(&census, ports);
	known_ports_for_each(port, ports) {
		const struct known_port *peer =
			is_settled(port) ? known_ports_peer(ports, port) : NULL;

		if (is_settled(peer) && port->mtu_cap <= peer->mtu_cap)
			check_link(&census, findings, port, peer);
	}
	ml_table_destroy(&census.models);
	return 0;
}
