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
	sweep->fabric->header->sweep.routes_due = true;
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
	return route_lid_owner(fabric, port_lid(end)) == end;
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

static void visit_port(struct sweep *sweep, struct port *port, bool first_time)
{
	bool linked = port_is_linked(port);

	note_change(sweep, &port->routed_peer, linked ? port->peer : 0);
	if (linked && (first_time || port_get(port, PortInfo_PortState) == PortState_Init))
		activate(sweep, port);
	else if (first_time && !owns_its_lid(sweep->fabric, port))
		port_set(port, PortInfo_LID, 0);
}

static void configure_switches(struct fabric *fabric)
{
	for_each_node(node, fabric) {
		if (node_is_switch(node))
			configure_switch(fabric, node);
	}
}

static void sweep_all(struct sweep *sweep, bool first_time)
{
	struct fabric *fabric = sweep->fabric;
	struct port *manager = fabric_object(fabric, fabric->header->manager);

	note_present_lids(sweep);
	if (first_time && !owns_its_lid(fabric, manager))
		assign_lid(sweep, manager);
	for_each_node(node, fabric) {
		for_each_port(port, node)
			visit_port(sweep, port, first_time);
	}
	configure_switches(fabric);
	__atomic_add_fetch(&fabric->header->route_epoch, 1, __ATOMIC_RELEASE);
}

static bool is_routed_to_switch(const struct fabric *fabric, const struct port *port)
{
	return port->routed_peer &&
	       node_is_switch(port_node(fabric_object(fabric, port->routed_peer)));
}

/* The ways between switches stay as they are unless a link between two of them has changed. */
static void sweep_listed(struct sweep *sweep)
{
	struct fabric *fabric = sweep->fabric;
	struct fabric_header *header = fabric->header;
	uint32_t old_top_lid = header->top_lid;
	bool joins_switches = false;

	for (uint32_t i = 0; i < header->sweep.port_count; i++) {
		struct port *port = fabric_object(fabric, header->sweep.ports[i]);
		bool led_to_switch = is_routed_to_switch(fabric, port);

		visit_port(sweep, port, false);
		if (!node_is_switch(port_node(port)))
			continue;
		configure_switch(fabric, port_node(port));
		joins_switches |= led_to_switch || is_routed_to_switch(fabric, port);
	}
	if (header->top_lid != old_top_lid)
		configure_switches(fabric);
	if (joins_switches)
		__atomic_add_fetch(&header->route_epoch, 1, __ATOMIC_RELEASE);
}

static struct sweep new_sweep(struct fabric *fabric)
{
	return (struct sweep){ .fabric = fabric,
			       .owners = fabric_object(fabric, fabric->header->lid_owners),
			       .next_lid = 1 };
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
	struct sweep sweep;
	ref_t *owners;

	if (!manager)
		return 0;
	owners = fabric_alloc_or_fail(fabric, (ML_LID_MAX_UNICAST + 1) * sizeof(*owners), error);
	if (!owners)
		return -1;
	header->lid_owners = fabric_ref(fabric, owners);
	header->manager = fabric_ref(fabric, manager);
	ml_set_flags(ML_SPAN(manager->info), PortInfo_CapabilityMask, PortCapability_IsSM, true);
	sweep = new_sweep(fabric);
	sweep_all(&sweep, true);
	if (sweep.out_of_lids)
		return ml_fail(error, "the fabric needs more than the %d LIDs of a subnet",
			       ML_LID_MAX_UNICAST);
	/* The routes that the fabric's source gave are kept. */
	header->sweep = (struct sweep_list){ 0 };
	return 0;
}

void subnet_note_link(struct fabric *fabric, const struct port *port)
{
	struct sweep_list *list = &fabric->header->sweep;

	if (list->port_count < MAX_CHANGED_PORTS)
		list->ports[list->port_count++] = fabric_ref(fabric, port);
	else
		list->is_partial = false;
	list->is_due = true;
}

void subnet_note_lid(struct fabric *fabric)
{
	subnet_note_unknown(fabric);
	fabric->header->sweep.is_due = true;
	fabric->header->traffic_due = true;
}

void subnet_note_unknown(struct fabric *fabric)
{
	fabric->header->sweep.is_partial = false;
}

void subnet_sweep(struct fabric *fabric)
{
	struct fabric_header *header = fabric->header;
	struct sweep sweep = new_sweep(fabric);

	if (!header->manager || !header->sweep.is_due)
		return;
	if (header->sweep.is_partial)
		sweep_listed(&sweep);
	else
		sweep_all(&sweep, false);
	if (header->sweep.routes_due)
		route_forget_written(fabric);
	header->traffic_due = true;
	header->sweep = (struct sweep_list){ .is_partial = true };
}

void subnet_step_aside(struct fabric *fabric)
{
	struct port *manager = fabric_at(fabric, fabric->header->manager);

	if (manager)
		ml_set_flags(ML_SPAN(manager->info), PortInfo_CapabilityMask, PortCapability_IsSM,
			     false);
	fabric->header->manager = 0;
}
