// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/agents/manager.h"

#include "sim/agents/agent.h"
#include "sim/fabric/route.h"

/* Most tools ask for one or two GUIDs, and indexing all costs as much as several searches. */
#define SEARCHES_BEFORE_INDEX 4

void manager_sm_info(const struct subnet *subnet, struct ml_span image)
{
	memset(image.data, 0, image.size);
	ml_set(image, SMInfo_GUID, subnet->manager->guid);
	/* A standby manager takes a count that stands still for the death of the master. */
	ml_set(image, SMInfo_ActCount, fabric_uptime(subnet->fabric) / ML_NS_PER_MS);
	ml_set(image, SMInfo_SMState, SMState_Master);
}

/* Without the right M_Key, a TrapRepress would be a violation and raise the next trap. */
static enum verdict repress(struct request *request)
{
	const struct port *sender = route_lid_owner(request->fabric, request->address->slid);

	ml_set(request->mad, MAD_Method, Method_TrapRepress);
	ml_set(request->mad, SMP_M_Key, sender ? port_get(sender, PortInfo_M_Key) : 0);
	return ANSWERED;
}

enum verdict manager_handle_smp(struct request *request)
{
	const struct subnet subnet = { request->fabric, request->port };
	uint64_t method = ml_get(request->mad, MAD_Method);

	if (method == Method_Trap)
		return repress(request);
	if (method != Method_Get && method != Method_Set)
		return PASSED;
	if (ml_get(request->mad, MAD_ClassVersion) != FIELD_MAD_ClassVersion->default_value)
		return answer(request, Status_BadVersion);

	/* It hands over only to a manager that opens an issm device, so a Set changes nothing. */
	manager_sm_info(&subnet, ml_slice(request->mad, DATA_AT_Subn, SIZEOF_SMInfo));
	return answer(request, method == Method_Get ? Status_OK : Status_UnsupportedAttribute);
}

/* A port keeps its LID while it is cut off, so ask whether it has a way to the manager. */
static bool is_reachable(const struct subnet *subnet, const struct port *end)
{
	const struct port *entry =
		node_is_switch(port_node(end)) ? end : fabric_at(subnet->fabric, end->routed_peer);

	if (end == subnet->manager || entry == subnet->manager)
		return true;
	return entry && node_is_switch(port_node(entry)) &&
	       route_lookup(subnet->fabric, port_node(entry), port_lid(subnet->manager)) !=
		       NO_ROUTE;
}

struct port *subnet_port_by_lid(const struct subnet *subnet, uint16_t lid)
{
	struct port *port = route_lid_owner(subnet->fabric, lid);

	return port && port_has_lid(port, lid) && is_reachable(subnet, port) ? port : NULL;
}

struct port *subnet_next_port(const struct subnet *subnet, uint32_t *cursor)
{
	while (++*cursor <= subnet->fabric->header->top_lid) {
		struct port *port = route_lid_owner(subnet->fabric, (uint16_t)*cursor);

		if (port && port_lid(port) == *cursor && is_reachable(subnet, port))
			return port;
	}
	return NULL;
}

/* The index may be stale, so a hit is checked. */
static struct port *indexed_port(const struct subnet *subnet, uint64_t guid)
{
	struct port *port = ml_index_find(&subnet->fabric->ports_by_guid, guid);

	if (port && port->guid == guid && subnet_port_by_lid(subnet, port_lid(port)) == port)
		return port;
	return NULL;
}

struct port *subnet_port_by_guid(const struct subnet *subnet, uint64_t guid)
{
	struct port *port = indexed_port(subnet, guid);
	uint32_t cursor = 0;

	if (port)
		return port;
	if (++subnet->fabric->guid_searches <= SEARCHES_BEFORE_INDEX) {
		do
			port = subnet_next_port(subnet, &cursor);
		while (port && port->guid != guid);
		return port;
	}
	subnet->fabric->guid_searches = 0;
	while ((port = subnet_next_port(subnet, &cursor)))
		ml_index_add(&subnet->fabric->ports_by_guid, port->guid, port);
	return indexed_port(subnet, guid);
}
