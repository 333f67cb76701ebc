// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/agents/manager.h"

#include "sim/agents/agent.h"
#include "sim/fabric/route.h"

/* Over twice the number of unicast LIDs. */
#define GUID_INDEX_MAX (1U << 17)

/* A standby manager takes a count that stands still for the death of the master. */
static uint64_t activity_count(const struct fabric *fabric)
{
	return (fabric_now() - fabric->header->started_at) / NS_PER_MS;
}

void manager_sm_info(const struct subnet *subnet, struct ml_span image)
{
	memset(image.data, 0, image.size);
	ml_set(image, SMInfo_GUID, subnet->manager->guid);
	ml_set(image, SMInfo_ActCount, activity_count(subnet->fabric));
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

/*
 * LIDs by the hash of their ports' GUIDs, in this process alone. It may be stale: a hit is checked
 * against the fabric, and a miss rebuilds it.
 */
static struct {
	uint16_t lids[GUID_INDEX_MAX];
	uint32_t size;
} guid_index;

/* The slot that holds the LID of @guid, or else the free one where it belongs. */
static uint16_t *guid_slot(const struct fabric *fabric, uint64_t guid)
{
	uint32_t at = (uint32_t)(guid * UINT64_C(0x9e3779b97f4a7c15) >> 40);

	for (;; at++) {
		uint16_t *slot = &guid_index.lids[at % guid_index.size];
		const struct port *port = *slot ? route_lid_owner(fabric, *slot) : NULL;

		if (!port || port->guid == guid)
			return slot;
	}
}

static void index_guids(const struct subnet *subnet)
{
	uint32_t cursor = 0, top = subnet->fabric->header->top_lid;
	const struct port *port;

	guid_index.size = 2 * top + 1;
	memset(guid_index.lids, 0, guid_index.size * sizeof(guid_index.lids[0]));
	while ((port = subnet_next_port(subnet, &cursor)) && cursor <= top)
		*guid_slot(subnet->fabric, port->guid) = (uint16_t)cursor;
}

struct port *subnet_port_by_guid(const struct subnet *subnet, uint64_t guid)
{
	struct port *port = NULL;

	if (guid_index.size)
		port = subnet_port_by_lid(subnet, *guid_slot(subnet->fabric, guid));
	if (port)
		return port;
	index_guids(subnet);
	return subnet_port_by_lid(subnet, *guid_slot(subnet->fabric, guid));
}
