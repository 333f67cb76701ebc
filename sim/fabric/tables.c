// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/fabric/tables.h"

#include <sys/param.h>

#include "sim/fabric/attribute.h"
#include "sim/fabric/store.h"

#define MAX_DATA_VLS 15U

static unsigned int data_vls(const struct port *port)
{
	unsigned int code = (unsigned int)port_get(port, PortInfo_VLCap);

	return code ? MIN(1U << (code - 1), MAX_DATA_VLS) : 1;
}

/* One table for all ports, by what the first supports. The last bit of the mask is port 0. */
static void derive_speed_width_pairs(const struct node *node, struct ml_span image)
{
	const struct ml_bits widths[] = { [ML_SDR] = LinkSpeedWidthPairsTable_WidthsAtSDR,
					  [ML_DDR] = LinkSpeedWidthPairsTable_WidthsAtDDR,
					  [ML_QDR] = LinkSpeedWidthPairsTable_WidthsAtQDR };
	const struct ml_bits mask = LinkSpeedWidthPairsTable_PortMask;
	const struct port *first = node_port(node, 1);

	ml_set(image, LinkSpeedWidthPairsTable_NumTables, 1);
	for (unsigned int number = 1; number <= node->port_count; number++)
		ml_set(image,
		       (struct ml_bits){ .at = mask.at + mask.width - 1 - number, .width = 1 }, 1);
	for (unsigned int speed = 0; speed < ML_COUNT(widths); speed++) {
		if (first->capability.speeds >> speed & 1)
			ml_set(image, widths[speed], port_get(first, PortInfo_LinkWidthSupported));
	}
}

void table_defaults(const struct port *port, uint16_t attribute, uint32_t block,
		    struct ml_span image)
{
	if (attribute == ATTR_P_KeyTable && block == 0)
		ml_set(image, ml_element(P_KeyTable_P_Key, 0), ML_DEFAULT_PKEY);
	if (attribute == ATTR_LinkSpeedWidthPairsTable)
		derive_speed_width_pairs(port_node(port), image);
	if (attribute == ATTR_GUIDInfo && block == 0)
		ml_set(image, ml_element(GUIDInfo_GUID, 0), port->guid);
	if (attribute == ATTR_SLtoVLMappingTable) {
		for (unsigned int sl = 0; sl < SLtoVLMappingTable_VL.count; sl++)
			ml_set(image, ml_element(SLtoVLMappingTable_VL, sl), sl % data_vls(port));
	}
	if (attribute == ATTR_VLArbitrationTable && block == VL_ARBITRATION_LOW) {
		for (unsigned int vl = 0; vl < data_vls(port); vl++) {
			ml_set(image, ml_element(VLArbitrationTable_VL, vl), vl);
			ml_set(image, ml_element(VLArbitrationTable_Weight, vl), 1);
		}
	}
}

uint32_t attribute_block_count(const struct fabric *fabric, const struct port *port,
			       const struct ml_layout *layout)
{
	const struct node *node = port_node(port);
	struct ml_span switch_info =
		node_is_switch(node) ? ML_SPAN(switch_state(fabric, node)->info) : ml_span(NULL, 0);
	uint64_t entries;

	switch (layout->id) {
	case ATTR_P_KeyTable:
		entries = end_port(port) == port
				  ? ml_get(ML_SPAN(node->info), NodeInfo_PartitionCap)
				  : ml_get(switch_info, SwitchInfo_PartitionEnforcementCap);
		break;
	case ATTR_GUIDInfo:
		entries = port_get(port, PortInfo_GUIDCap);
		break;
	case ATTR_LinearForwardingTable:
		entries =
			MIN(ml_get(switch_info, SwitchInfo_LinearFDBCap), ML_LID_MAX_UNICAST + 1U);
		break;
	case ATTR_RandomForwardingTable:
		entries = ml_get(switch_info, SwitchInfo_RandomFDBCap);
		break;
	case ATTR_MulticastForwardingTable:
		entries = ml_get(switch_info, SwitchInfo_MulticastFDBCap);
		break;
	default:
		return layout->service.block_count ?: 1;
	}
	return (uint32_t)howmany(entries, layout->fields[0].bits.count);
}

uint16_t port_pkey(struct fabric *fabric, struct port *end, unsigned int index)
{
	const unsigned int per_block = P_KeyTable_P_Key.count;
	const struct store_key key = store_key_of(LAYOUT_P_KeyTable, CLASS_Subn, index / per_block);
	const struct stored *stored = store_find(fabric, end, key);
	uint8_t block[SIZEOF_P_KeyTable] = { 0 };

	if (!stored)
		return index == 0 ? ML_DEFAULT_PKEY : 0;
	table_defaults(end, ATTR_P_KeyTable, key.block, ML_SPAN(block));
	stored_overlay(stored, ML_SPAN(block));
	return (uint16_t)ml_get(ML_SPAN(block), ml_element(P_KeyTable_P_Key, index % per_block));
}

uint64_t port_guid_at(struct fabric *fabric, struct port *end, unsigned int index)
{
	const unsigned int per_block = GUIDInfo_GUID.count;
	uint8_t guids[SIZEOF_GUIDInfo];

	smp_attribute_read(fabric, end, LAYOUT_GUIDInfo, index / per_block, ML_SPAN(guids));
	return ml_get(ML_SPAN(guids), ml_element(GUIDInfo_GUID, index % per_block));
}

int port_match_pkey(struct fabric *fabric, struct port *end, uint16_t pkey)
{
	uint64_t count = MAX(ml_get(ML_SPAN(port_node(end)->info), NodeInfo_PartitionCap), 1U);

	for (unsigned int index = 0; index < count; index++) {
		if (pkeys_match(port_pkey(fabric, end, index), pkey))
			return (int)index;
	}
	return -1;
}
