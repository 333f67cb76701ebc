// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/fabric/subnet.h"

#include <sys/param.h>

#include "sim/fabric/counters.h"
#include "sim/fabric/route.h"

struct sweep {
	struct fabric *fabric;
	ref_t *owners;
	uint32_t next_lid; /* none below it is free */
	bool out_of_lids;
};

static bool wants_lid(const struct fabric *fabric, const struct port *port)
{
	return end_port(port) == port && !node_device(fabric, port_node(port))->ethernet;
}

static uint32_t lid_count(const struct port *end)
{
	return 1U << port_get(end, PortInfo_LMC);
}

/* Stores the owner of a LID or the far end of a link. The routes depend on both. */
static void note_change(struct sweep *sweep, ref_t *known, ref_t present)
{
	if (*known == present)
		return;
	sweep->fabric->header->routes_due = true;
	/* The next sweep must find the flag if a kill ends this one. */
	__atomic_store_n(known, present, __ATOMIC_RELEASE);
}

/* Gives the port the LIDs from @base, unless another has one of them. */
static bool claim(struct sweep *sweep, struct port *end, uint32_t base)
{
	struct fabric_header *header = sweep->fabric->header;
	uint32_t count = lid_count(end), first = base & ~(count - 1);
	ref_t self = fabric_ref(sweep->fabric, end);

	if (!first || first + count - 1 > ML_LID_MAX_UNICAST)
		return false;
	for (uint32_t lid = first; lid < first + count; lid++) {
		if (sweep->owners[lid] && sweep->owners[lid] != self)
			return false;
	}
	for (uint32_t lid = first; lid < first + count; lid++)
		note_change(sweep, &sweep->owners[lid], self);
	port_set(end, PortInfo_LID, base);
	header->top_lid = MAX(header->top_lid, first + count - 1);
	return true;
}

static void assign_lid(struct sweep *sweep, struct port *end)
{
	uint32_t count = lid_count(end);

	while (sweep->next_lid <= ML_LID_MAX_UNICAST && sweep->owners[sweep->next_lid])
		sweep->next_lid++;
	for (uint32_t lid = roundup(sweep->next_lid, count); lid <= ML_LID_MAX_UNICAST;
	     lid += count) {
		if (claim(sweep, end, lid))
			return;
	}
	sweep->out_of_lids = true;
}

static bool owns_its_lid(const struct fabric *fabric, const struct port *end)
{
	return route_lid_owner(fabric, (uint16_t)port_get(end, PortInfo_LID)) == end;
}

/* Clients read the table meanwhile, so entries that stay are never cleared. */
static void note_present_lids(struct sweep *sweep)
{
	struct fabric *fabric = sweep->fabric;

	for (uint32_t lid = 1; lid <= fabric->header->top_lid; lid++) {
		const struct port *owner = fabric_at(fabric, sweep->owners[lid]);

		if (owner && !port_has_lid(owner, (uint16_t)lid))
			note_change(sweep, &sweep->owners[lid], 0);
	}
	for_each_node(node, fabric) {
		for_each_port(port, node) {
			if (!wants_lid(fabric, port))
				break;
			claim(sweep, port, (uint32_t)port_get(port, PortInfo_LID));
		}
	}
}

static void activate(struct sweep *sweep, struct port *port)
{
	struct fabric *fabric = sweep->fabric;
	const struct port *manager = fabric_object(fabric, fabric->header->manager);

	if (wants_lid(fabric, port)) {
		if (!owns_its_lid(fabric, port))
			assign_lid(sweep, port);
		port_set(port, PortInfo_MasterSMLID, port_get(manager, PortInfo_LID));
	}
	if (fabric->header->started_at)
		counters_settle(fabric, port);
	port_set(port, PortInfo_PortState, PortState_Active);
}

static void configure_switch(struct fabric *fabric, struct node *sw)
{
	struct ml_span info = ML_SPAN(switch_state(fabric, sw)->info);

	ml_set(info, SwitchInfo_LinearFDBTop, fabric->header->top_lid);
	ml_set(info, SwitchInfo_PortStateChange, 0);
}

/* Returns false if the LIDs ran out. */
static bool sweep_all(struct fabric *fabric, bool first_time)
{
	struct fabric_header *header = fabric->header;
	struct sweep sweep = { fabric, fabric_object(fabric, header->lid_owners), 1, false };
	struct port *manager = fabric_object(fabric, header->manager);

	note_present_lids(&sweep);
	if (first_time && !owns_its_lid(fabric, manager))
		assign_lid(&sweep, manager);
	for_each_node(node, fabric) {
		for_each_port(port, node) {
			bool linked = port_is_linked(port);

			note_change(&sweep, &port->routed_peer, linked ? port->peer : 0);
			if (linked &&
			    (first_time || port_get(port, PortInfo_PortState) == PortState_Init))
				activate(&sweep, port);
			else if (first_time && !owns_its_lid(fabric, port))
				port_set(port, PortInfo_LID, 0);
		}
	}
	for_each_node(node, fabric) {
		if (node_is_switch(node))
			configure_switch(fabric, node);
	}
	/* The first sweep keeps the routes that the fabric's source gave. */
	if (header->routes_due && !first_time)
		route_forget_written(fabric);
	header->traffic_due = true;
	__atomic_add_fetch(&header->route_epoch, 1, __ATOMIC_RELEASE);
	header->routes_due = false;
	return !sweep.out_of_lids;
}

/* Like a managed switch's: then no host shows IsSM, and pulling a host's cable spares the rest. */
static struct port *place_for_manager(const struct fabric *fabric)
{
	struct node *home = fabric_at(fabric, fabric->header->default_node);
	struct port *fallback = NULL;

	for_each_port(port, home) {
		struct port *end = end_port(port->peer ? port_peer(fabric, port) : port);

		if (end->number == 0)
			return end;
		if (!fallback && port->peer)
			fallback = port;
	}
	if (fallback)
		return fallback;
	for_each_node(node, fabric) {
		if (node_is_switch(node))
			return node_port(node, 0);
		if (!fallback && wants_lid(fabric, node_port(node, 1)))
			fallback = node_port(node, 1);
	}
	return fallback;
}

int subnet_bring_up(struct fabric *fabric, struct ml_error *error)
{
	struct fabric_header *header = fabric->header;
	struct port *manager = place_for_manager(fabric);
	ref_t *owners;

	if (!manager)
		return 0;
	owners = fabric_alloc_or_fail(fabric, (ML_LID_MAX_UNICAST + 1) * sizeof(*owners), error);
	if (!owners)
		return -1;
	header->lid_owners = fabric_ref(fabric, owners);
	header->manager = fabric_ref(fabric, manager);
	ml_set_flags(ML_SPAN(manager->info), PortInfo_CapabilityMask, PortCapability_IsSM, true);
	if (!sweep_all(fabric, true))
		return ml_fail(error, "the fabric needs more than the %d LIDs of a subnet",
			       ML_LID_MAX_UNICAST);
	header->sweep_due = false;
	return 0;
}

void subnet_sweep(struct fabric *fabric)
{
	if (fabric->header->manager && fabric->header->sweep_due)
		sweep_all(fabric, false);
	fabric->header->sweep_due = false;
}

void subnet_step_aside(struct fabric *fabric)
{
	struct port *manager = fabric_at(fabric, fabric->header->manager);

	if (manager)
		ml_set_flags(ML_SPAN(manager->info), PortInfo_CapabilityMask, PortCapability_IsSM,
			     false);
	fabric->header->manager = 0;
}
