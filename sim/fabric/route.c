// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/fabric/route.h"

#define BLOCK_SIZE SIZEOF_LinearForwardingTable
/* In the reference to a block: it does not count, and its memory waits for the next write. */
#define FORGOTTEN 1U
#define BLOCK_COUNT ((ML_LID_MAX_UNICAST + 1) / BLOCK_SIZE)

bool port_has_lid(const struct port *end, uint16_t lid)
{
	uint64_t base = port_get(end, PortInfo_LID);

	return base && lid <= ML_LID_MAX_UNICAST &&
	       (lid ^ base) >> port_get(end, PortInfo_LMC) == 0;
}

struct port *route_lid_owner(const struct fabric *fabric, uint16_t lid)
{
	const ref_t *owners = fabric_at(fabric, fabric->header->lid_owners);

	return owners && lid <= ML_LID_MAX_UNICAST ? fabric_at(fabric, owners[lid]) : NULL;
}

static unsigned int built_in_route(struct fabric *fabric, const struct node *sw, uint16_t lid)
{
	const struct port *last_exit = route_lid_owner(fabric, lid);

	if (last_exit && !node_is_switch(port_node(last_exit)))
		last_exit = fabric_at(fabric, last_exit->routed_peer);
	if (!last_exit || !node_is_switch(port_node(last_exit)))
		return NO_ROUTE;
	if (port_node(last_exit) == sw)
		return last_exit->number;
	return shortest_path_exit(fabric, sw, port_node(last_exit));
}

static const uint8_t *written_block(const struct fabric *fabric, const struct node *sw,
				    uint32_t block)
{
	const ref_t *blocks = fabric_at(fabric, switch_state(fabric, sw)->written_blocks);
	ref_t ref = blocks && block < BLOCK_COUNT
			    ? __atomic_load_n(&blocks[block], __ATOMIC_ACQUIRE)
			    : 0;

	return ref & FORGOTTEN ? NULL : fabric_at(fabric, ref);
}

unsigned int route_lookup(struct fabric *fabric, const struct node *sw, uint16_t lid)
{
	const uint8_t *block = written_block(fabric, sw, lid / BLOCK_SIZE);

	if (lid > ml_get(ML_SPAN(switch_state(fabric, sw)->info), SwitchInfo_LinearFDBTop))
		return NO_ROUTE;
	return block ? block[lid % BLOCK_SIZE] : built_in_route(fabric, sw, lid);
}

void route_read_block(struct fabric *fabric, const struct node *sw, uint32_t block,
		      struct ml_span image)
{
	const uint8_t *written = written_block(fabric, sw, block);

	if (written) {
		ml_copy(image, ml_span(written, BLOCK_SIZE));
		return;
	}
	for (uint32_t i = 0; i < BLOCK_SIZE; i++) {
		ml_set(image, ml_element(LinearForwardingTable_Port, i),
		       block < BLOCK_COUNT
			       ? built_in_route(fabric, sw, (uint16_t)(block * BLOCK_SIZE + i))
			       : NO_ROUTE);
	}
}

bool route_write_block(struct fabric *fabric, struct node *sw, uint32_t block, struct ml_span image)
{
	struct switch_state *state = switch_state(fabric, sw);
	ref_t *blocks = fabric_at(fabric, state->written_blocks);
	uint8_t *bytes;

	if (block >= BLOCK_COUNT)
		return false;
	if (!blocks)
		blocks = fabric_alloc(fabric, BLOCK_COUNT * sizeof(*blocks));
	if (!blocks)
		return false;
	state->written_blocks = fabric_ref(fabric, blocks);
	bytes = fabric_at(fabric, blocks[block] & ~FORGOTTEN);
	if (!bytes)
		bytes = fabric_alloc(fabric, BLOCK_SIZE);
	if (!bytes)
		return false;
	ml_copy(ml_span(bytes, BLOCK_SIZE), image);
	__atomic_store_n(&blocks[block], fabric_ref(fabric, bytes), __ATOMIC_RELEASE);
	return true;
}

void route_forget_written(struct fabric *fabric, struct node *sw)
{
	ref_t *blocks = fabric_at(fabric, switch_state(fabric, sw)->written_blocks);

	for (uint32_t block = 0; blocks && block < BLOCK_COUNT; block++)
		blocks[block] |= FORGOTTEN;
}

struct port *route_exit(struct fabric *fabric, const struct port *at, uint16_t lid)
{
	const struct node *node = port_node(at);

	if (!node_is_switch(node) || (at->number == 0 && port_has_lid(at, lid)))
		return (struct port *)at;
	return node_port(node, route_lookup(fabric, node, lid));
}
