// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/analysis/known_ports.h"

int known_ports_init(struct known_ports *ports)
{
	ports->table = (struct ml_table){ .entry_size = sizeof(struct known_port),
					  .limit = MAX_KNOWN_PORTS };
	return ml_table_init(&ports->table);
}

void known_ports_destroy(struct known_ports *ports)
{
	ml_table_destroy(&ports->table);
}

struct known_port *known_ports_use(struct known_ports *ports, uint64_t node, unsigned int number)
{
	struct known_port *port = known_ports_find(ports, node, number);

	if (port)
		return port;
	port = ml_table_add(&ports->table, known_port_key(node, number));
	port->node = node;
	port->number = number;
	return port;
}

struct known_cable known_cable_between(struct known_ports *ports, const struct known_node *near,
				       unsigned int near_port, const struct known_node *far,
				       unsigned int far_port)
{
	struct known_cable cable = { 0 };

	if (!near || !far || !near_port || !far_port)
		return cable;
	cable.near = known_ports_use(ports, near->entry.key, near_port);
	cable.far = known_ports_use(ports, far->entry.key, far_port);
	return cable;
}

struct known_cable known_cable_to(struct known_ports *ports, const struct known_nodes *nodes,
				  const struct place *place, const struct known_node *node,
				  unsigned int arrival)
{
	struct place before;

	if (place->kind != PLACE_PATH || !place->hops || known_node_is_guess(nodes, place))
		return (struct known_cable){ 0 };
	before = place_before(place);
	if (known_node_is_guess(nodes, &before))
		return (struct known_cable){ 0 };
	return known_cable_between(ports, known_node_at(nodes, &before), place_exit(place), node,
				   arrival);
}

struct known_cable known_cable_of_fact(struct known_ports *ports, const struct known_nodes *nodes,
				       const struct fact *fact, const struct known_node *node)
{
	struct place to;

	if (fact->kind == FACT_NODE_INFO)
		return known_cable_to(ports, nodes, &fact->place, node, fact->port);
	if (fact->kind != FACT_LINK)
		return (struct known_cable){ 0 };
	to = place_of_lid(ml_get(fact->image, LinkRecord_ToLID));
	return known_cable_between(ports, node, fact->port, known_node_at(nodes, &to),
				   ml_get(fact->image, LinkRecord_ToPort));
}
