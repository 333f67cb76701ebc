// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/fabric/route.h"

#include <sys/param.h>

#include "sim/fabric/baseline.h"

#define BLOCK_SIZE SIZEOF_LinearForwardingTable
/* In the reference to a block: it does not count, and its memory waits for the next write. */
#define FORGOTTEN 1U
#define BLOCK_COUNT ((ML_LID_MAX_UNICAST + 1) / BLOCK_SIZE)

struct written_block {
	uint64_t gaps; /* bit N is set if ports[N] does not count */
	uint8_t ports[BLOCK_SIZE];
};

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

static struct written_block *written_block(const struct fabric *fabric, const struct node *sw,
					   uint32_t block)
{
	const ref_t *blocks = fabric_at(fabric, switch_state(fabric, sw)->written_blocks);
	ref_t ref = blocks && block < BLOCK_COUNT
			    ? __atomic_load_n(&blocks[block], __ATOMIC_ACQUIRE)
			    : 0;

	return ref & FORGOTTEN ? NULL : fabric_at(fabric, ref);
}

static bool holds_entry(const struct written_block *block, uint16_t lid)
{
	return block && !(block->gaps >> lid % BLOCK_SIZE & 1);
}

static unsigned int entry_of(struct fabric *fabric, const struct node *sw,
			     const struct written_block *block, uint16_t lid)
{
	if (holds_entry(block, lid))
		return block->ports[lid % BLOCK_SIZE];
	return built_in_route(fabric, sw, lid);
}

unsigned int route_lookup(struct fabric *fabric, const struct node *sw, uint16_t lid)
{
	if (lid > ml_get(ML_SPAN(switch_state(fabric, sw)->info), SwitchInfo_LinearFDBTop))
		return NO_ROUTE;
	return entry_of(fabric, sw, written_block(fabric, sw, lid / BLOCK_SIZE), lid);
}

unsigned int route_written(const struct fabric *fabric, const struct node *sw, uint16_t lid)
{
	const struct written_block *block = written_block(fabric, sw, lid / BLOCK_SIZE);

	return holds_entry(block, lid) ? block->ports[lid % BLOCK_SIZE] : ROUTE_NOT_WRITTEN;
}

void route_read_block(struct fabric *fabric, const struct node *sw, uint32_t block,
		      struct ml_span image)
{
	const struct written_block *written = written_block(fabric, sw, block);
	uint8_t ports[BLOCK_SIZE];

	if (written && !written->gaps) {
		ml_copy(image, ML_SPAN(written->ports));
		return;
	}
	memset(ports, NO_ROUTE, sizeof(ports));
	for (uint32_t i = 0; block < BLOCK_COUNT && i < BLOCK_SIZE; i++)
		ports[i] = entry_of(fabric, sw, written, (uint16_t)(block * BLOCK_SIZE + i));
	ml_copy(image, ML_SPAN(ports));
}

static bool write_block(struct fabric *fabric, const struct node *sw, uint32_t block,
			struct ml_span image, uint64_t gaps)
{
	struct switch_state *state = switch_state(fabric, sw);
	ref_t *blocks = fabric_at(fabric, state->written_blocks);
	struct written_block *written;

	if (block >= BLOCK_COUNT)
		return false;
	if (!blocks)
		blocks = fabric_alloc(fabric, BLOCK_COUNT * sizeof(*blocks));
	if (!blocks)
		return false;
	fabric->header->has_written_routes = true;
	state->written_blocks = fabric_ref(fabric, blocks);
	written = fabric_at(fabric, blocks[block] & ~FORGOTTEN);
	if (!written)
		written = fabric_alloc(fabric, sizeof(*written));
	if (!written)
		return false;
	ml_copy(ML_SPAN(written->ports), image);
	written->gaps = gaps;
	fabric->header->traffic_due = true;
	__atomic_store_n(&blocks[block], fabric_ref(fabric, written), __ATOMIC_RELEASE);
	return true;
}

size_t route_table_size(uint32_t top_lid)
{
	size_t blocks = MIN(top_lid / BLOCK_SIZE + 1, BLOCK_COUNT);

	return BLOCK_COUNT * sizeof(ref_t) +
	       blocks * roundup(sizeof(struct written_block), FABRIC_ALIGNMENT);
}

bool route_write_block(struct fabric *fabric, struct node *sw, uint32_t block, struct ml_span image)
{
	return write_block(fabric, sw, block, image, 0);
}

bool route_give(struct fabric *fabric, struct node *sw, uint16_t lid, uint8_t port)
{
	const uint8_t unused[BLOCK_SIZE] = { 0 };
	struct written_block *block = written_block(fabric, sw, lid / BLOCK_SIZE);

	if (!block && write_block(fabric, sw, lid / BLOCK_SIZE, ML_SPAN(unused), UINT64_MAX))
		block = written_block(fabric, sw, lid / BLOCK_SIZE);
	if (!block)
		return false;
	block->ports[lid % BLOCK_SIZE] = port;
	block->gaps &= ~(UINT64_C(1) << lid % BLOCK_SIZE);
	/* LinearFDBTop must not hide a route to a LID that no port has. */
	if (port != NO_ROUTE)
		fabric->header->top_lid = MAX(fabric->header->top_lid, lid);
	return true;
}

void route_forget_written(struct fabric *fabric)
{
	if (!fabric->header->has_written_routes)
		return;
	for_each_node(node, fabric) {
		ref_t *blocks;

		if (!node_is_switch(node))
			continue;
		blocks = fabric_at(fabric, switch_state(fabric, node)->written_blocks);
		for (uint32_t block = 0; blocks && block < BLOCK_COUNT; block++)
			blocks[block] |= FORGOTTEN;
	}
	fabric->header->has_written_routes = false;
}

void route_forget_given(struct fabric *fabric)
{
	route_forget_written(fabric);
	fabric->header->top_lid = 0;
}

void route_restore(struct fabric *fabric, struct node *sw, const struct fabric *baseline)
{
	const struct node *saved_switch = fabric_object(baseline, fabric_ref(fabric, sw));
	ref_t *blocks = fabric_at(fabric, switch_state(fabric, sw)->written_blocks);

	for (uint32_t block = 0; blocks && block < BLOCK_COUNT; block++) {
		const struct written_block *saved = written_block(baseline, saved_switch, block);

		if (saved)
			write_block(fabric, sw, block, ML_SPAN(saved->ports), saved->gaps);
		else
			blocks[block] |= FORGOTTEN;
	}
}

struct port *route_exit(struct fabric *fabric, const struct port *at, uint16_t lid)
{
	const struct node *node = port_node(at);

	if (!node_is_switch(node) || (at->number == 0 && port_has_lid(at, lid)))
		return (struct port *)at;
	return node_port(node, route_lookup(fabric, node, lid));
}
