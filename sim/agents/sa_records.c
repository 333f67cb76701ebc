// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The SA records of nodes, ports and links. Each belongs to the end port that has its LID. */
#include "sim/agents/sa.h"
#include "sim/fabric/attribute.h"
#include "sim/fabric/route.h"

#define VL_ARBITRATION_BLOCKS 4

/* An end port stands for the ports from itself to this one: all of a switch's. */
static struct port *last_port_of(struct port *end)
{
	struct node *node = port_node(end);

	return node_is_switch(node) ? &node->ports[node->port_count] : end;
}

/* A draft with the LID of @port, and an attribute of it in the field @embedded. */
static struct ml_span draft_with(struct sa_query *query, struct port *port,
				 const struct ml_field *embedded, uint32_t block)
{
	struct ml_span record = sa_draft(query);

	if (record.size)
		smp_attribute_read(query->subnet.fabric, port, embedded->layout, block,
				   ml_bytes(record, embedded->bits));
	/* Every record here starts with its LID, as NodeRecord does. */
	ml_set(record, NodeRecord_LID, port_lid(port));
	return record;
}

static void add_node(struct sa_query *query, struct port *end)
{
	const struct node *node = port_node(end);
	struct ml_span record;

	if (!sa_filter_allows(&query->filter, ml_within(NodeRecord_NodeInfo, NodeInfo_NodeGUID),
			      ml_get(ML_SPAN(node->info), NodeInfo_NodeGUID)))
		return;
	record = draft_with(query, end, FIELD_NodeRecord_NodeInfo, 0);
	ml_copy(ml_bytes(record, NodeRecord_NodeDescription), ML_SPAN(node->description));
	sa_offer(query, record);
}

static bool has_extended_speeds(const struct port *end)
{
	return port_get(end, PortInfo_CapabilityMask) & PortCapability_IsExtendedSpeedsSupported;
}

/* A requester that does not say that it knows extended speeds is shown QDR as well. */
static void fit_to_requester(const struct sa_query *query, const struct port *end,
			     struct ml_span record)
{
	struct ml_span info = ml_bytes(record, PortInfoRecord_PortInfo);

	if (sa_names(query, FIELD_PortInfoRecord_Options))
		ml_set(record, PortInfoRecord_Options,
		       ml_get(query->asked, PortInfoRecord_Options));
	if (!query->is_trusted)
		ml_set(info, PortInfo_M_Key, 0);
	if (ml_get(record, PortInfoRecord_Options) & PortInfoRecordOptions_ExtendedSpeeds ||
	    !has_extended_speeds(end) || !ml_get(info, PortInfo_LinkSpeedExtActive))
		return;
	ml_set_flags(info, PortInfo_LinkSpeedSupported, LinkSpeed_QDR, true);
	ml_set_flags(info, PortInfo_LinkSpeedEnabled, LinkSpeed_QDR, true);
	ml_set_flags(info, PortInfo_LinkSpeedActive, LinkSpeed_QDR, true);
}

static void ignore_extended_speeds(struct sa_filter *filter)
{
	ml_for_each_field(field, LAYOUT_PortInfo)
		if (field->valid_if == FIELD_PortInfo_CapabilityMask &&
		    field->valid_mask == PortCapability_IsExtendedSpeedsSupported)
			sa_filter_ignore(filter, ml_within(PortInfoRecord_PortInfo, field->bits));
}

/* The port by which the manager's SMPs enter the node, which is what LocalPortNum shows. */
static unsigned int arrival_port(const struct subnet *subnet, const struct port *end)
{
	const struct node *node = port_node(end);

	return node_is_switch(node) ? route_lookup(subnet->fabric, node, port_lid(subnet->manager))
				    : end->number;
}

static void add_ports(struct sa_query *query, struct port *end)
{
	unsigned int arrival = arrival_port(&query->subnet, end);
	struct sa_filter filter = query->filter;

	if (!has_extended_speeds(end))
		ignore_extended_speeds(&filter);
	for (struct port *port = end; port <= last_port_of(end); port++) {
		struct ml_span record;

		if (!sa_filter_allows(&filter, PortInfoRecord_PortNum, port->number) ||
		    !sa_filter_allows(&filter, ml_within(PortInfoRecord_PortInfo, PortInfo_LID),
				      port_get(port, PortInfo_LID)))
			continue;
		record = draft_with(query, port, FIELD_PortInfoRecord_PortInfo, 0);
		ml_set(record, PortInfoRecord_PortNum, port->number);
		ml_set(record, ml_within(PortInfoRecord_PortInfo, PortInfo_LocalPortNum), arrival);
		if (query->status || !sa_filter_matches(&filter, record))
			continue;
		fit_to_requester(query, end, record);
		sa_keep(query);
	}
}

static void add_links(struct sa_query *query, struct port *end)
{
	for (struct port *port = end; port <= last_port_of(end); port++) {
		const struct port *peer = fabric_at(query->subnet.fabric, port->routed_peer);
		struct ml_span record;

		if (!peer || !sa_filter_allows(&query->filter, LinkRecord_ToLID, port_lid(peer)))
			continue;
		record = sa_draft(query);
		ml_set(record, LinkRecord_FromLID, port_lid(port));
		ml_set(record, LinkRecord_FromPort, port->number);
		ml_set(record, LinkRecord_ToPort, peer->number);
		ml_set(record, LinkRecord_ToLID, port_lid(peer));
		sa_offer(query, record);
	}
}

static void add_switch(struct sa_query *query, struct port *end)
{
	if (node_is_switch(port_node(end)))
		sa_offer(query, draft_with(query, end, FIELD_SwitchInfoRecord_SwitchInfo, 0));
}

static void add_manager(struct sa_query *query, struct port *end)
{
	struct ml_span record;

	if (end != query->subnet.manager)
		return;
	record = sa_draft(query);
	if (!record.size)
		return;
	ml_set(record, SMInfoRecord_LID, port_lid(end));
	manager_sm_info(&query->subnet, ml_bytes(record, SMInfoRecord_SMInfo));
	sa_offer(query, record);
}

/* A record that holds one block of a table of a port. */
struct block_record {
	const struct ml_field *table;
	struct ml_bits block;
	struct ml_bits port; /* empty if the table belongs to an end port */
};

static void add_blocks(struct sa_query *query, struct port *port, struct block_record kind,
		       uint32_t first, uint32_t count)
{
	if (!sa_filter_allows(&query->filter, kind.port, port->number))
		return;
	for (uint32_t block = first; block < first + count; block++) {
		struct ml_span record;

		if (!sa_filter_allows(&query->filter, kind.block, block))
			continue;
		record = draft_with(query, port, kind.table, block);
		ml_set(record, kind.block, block);
		ml_set(record, kind.port, port->number);
		sa_offer(query, record);
	}
}

static void add_routes(struct sa_query *query, struct port *end)
{
	const struct block_record kind = {
		.table = FIELD_LinearForwardingTableRecord_LinearForwardingTable,
		.block = LinearForwardingTableRecord_BlockNum,
	};

	if (node_is_switch(port_node(end)))
		add_blocks(query, end, kind, 0,
			   query->subnet.fabric->header->top_lid /
					   LinearForwardingTable_Port.count +
				   1);
}

static void add_guids(struct sa_query *query, struct port *end)
{
	const struct block_record kind = {
		.table = FIELD_GUIDInfoRecord_GUIDInfo,
		.block = GUIDInfoRecord_BlockNum,
	};

	add_blocks(query, end, kind, 0,
		   attribute_block_count(query->subnet.fabric, end, LAYOUT_GUIDInfo));
}

static void add_p_keys(struct sa_query *query, struct port *end)
{
	const struct block_record kind = { FIELD_P_KeyTableRecord_P_KeyTable,
					   P_KeyTableRecord_BlockNum, P_KeyTableRecord_PortNum };

	for (struct port *port = end; port <= last_port_of(end); port++)
		add_blocks(query, port, kind, 0,
			   attribute_block_count(query->subnet.fabric, port, LAYOUT_P_KeyTable));
}

static void add_vl_arbitration(struct sa_query *query, struct port *end)
{
	const struct block_record kind = { FIELD_VLArbitrationTableRecord_VLArbitrationTable,
					   VLArbitrationTableRecord_BlockNum,
					   VLArbitrationTableRecord_OutputPortNum };

	for (struct port *port = end; port <= last_port_of(end); port++)
		add_blocks(query, port, kind, 1, VL_ARBITRATION_BLOCKS);
}

static void add_sl_to_vl(struct sa_query *query, struct port *end)
{
	const struct block_record kind = { FIELD_SLtoVLMappingTableRecord_SLtoVLMappingTable,
					   SLtoVLMappingTableRecord_InputPortNum,
					   SLtoVLMappingTableRecord_OutputPortNum };
	const struct node *node = port_node(end);
	struct ml_span record;

	if (node_is_switch(node)) {
		for (struct port *output = end; output <= last_port_of(end); output++)
			add_blocks(query, output, kind, 0, node->port_count + 1U);
		return;
	}
	/* An adapter's one table has no ports to compare. */
	record = draft_with(query, end, kind.table, 0);
	if (record.size)
		sa_keep(query);
}

static const struct {
	uint16_t attribute;
	void (*add)(struct sa_query *query, struct port *end);
} kinds[] = {
	{ ATTR_NodeRecord, add_node },
	{ ATTR_PortInfoRecord, add_ports },
	{ ATTR_LinkRecord, add_links },
	{ ATTR_SwitchInfoRecord, add_switch },
	{ ATTR_SMInfoRecord, add_manager },
	{ ATTR_LinearForwardingTableRecord, add_routes },
	{ ATTR_GUIDInfoRecord, add_guids },
	{ ATTR_P_KeyTableRecord, add_p_keys },
	{ ATTR_VLArbitrationTableRecord, add_vl_arbitration },
	{ ATTR_SLtoVLMappingTableRecord, add_sl_to_vl },
};

/* The port that the query names in @field. Any of a port's LIDs stands for its base LID. */
static struct port *resolve_lid(struct sa_query *query, struct ml_bits field)
{
	struct port *end =
		subnet_port_by_lid(&query->subnet, (uint16_t)ml_get(query->asked, field));

	if (end)
		ml_set(ML_SPAN(query->filter.wanted), field, port_lid(end));
	return end;
}

/* True if the query allows one end port at most. That is then in *@end, or NULL if none fits. */
static bool names_one_port(struct sa_query *query, uint16_t attribute, struct port **end)
{
	struct ml_bits guid = ml_within(NodeRecord_NodeInfo, NodeInfo_PortGUID);

	if (sa_filter_compares(&query->filter, NodeRecord_LID))
		*end = resolve_lid(query, NodeRecord_LID);
	else if (attribute == ATTR_NodeRecord && sa_filter_compares(&query->filter, guid))
		*end = subnet_port_by_guid(&query->subnet, ml_get(query->asked, guid));
	else
		return false;
	return true;
}

void sa_collect_port_records(struct sa_query *query, uint16_t attribute)
{
	uint32_t cursor = 0;
	struct port *end;
	size_t kind = 0;

	while (kinds[kind].attribute != attribute)
		if (++kind == ML_COUNT(kinds))
			return;
	if (attribute == ATTR_P_KeyTableRecord && !query->is_trusted) {
		query->status = SAStatus_InvalidRequest;
		return;
	}
	if (attribute == ATTR_LinkRecord && sa_names(query, FIELD_LinkRecord_ToLID) &&
	    !resolve_lid(query, LinkRecord_ToLID))
		return;

	if (!names_one_port(query, attribute, &end)) {
		while (!query->status && (end = subnet_next_port(&query->subnet, &cursor)))
			kinds[kind].add(query, end);
	} else if (end) {
		kinds[kind].add(query, end);
	}
}
