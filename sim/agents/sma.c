// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The subnet management agent. */
#include "sim/agents/sma.h"

#include "codec/set.h"
#include "sim/fabric/attribute.h"
#include "sim/fabric/lock.h"
#include "sim/fabric/tables.h"
#include "sim/fabric/trap.h"

#define SMP_DATA_SIZE SIZEOF_PortInfo
#define PORTS_PER_MULTICAST_MASK MulticastForwardingTable_PortMask.width

static bool has_capability(const struct request *request, uint64_t flag)
{
	return port_get(request->port, PortInfo_CapabilityMask) & flag;
}

static bool has_capability2(const struct request *request, uint64_t flag)
{
	return port_get(request->port, PortInfo_CapabilityMask2) & flag;
}

/* NULL if this node does not have the attribute. */
static const struct ml_layout *supported_layout(const struct request *request, uint64_t id)
{
	bool is_switch = node_is_switch(port_node(request->port));

	switch (id) {
	case ATTR_NodeInfo:
		return LAYOUT_NodeInfo;
	case ATTR_NodeDescription:
		return LAYOUT_NodeDescription;
	case ATTR_GUIDInfo:
		return LAYOUT_GUIDInfo;
	case ATTR_P_KeyTable:
		return LAYOUT_P_KeyTable;
	case ATTR_SLtoVLMappingTable:
		return LAYOUT_SLtoVLMappingTable;
	case ATTR_VLArbitrationTable:
		return LAYOUT_VLArbitrationTable;
	case ATTR_MlnxExtPortInfo:
		return LAYOUT_MlnxExtPortInfo;
	case ATTR_SwitchInfo:
		return is_switch ? LAYOUT_SwitchInfo : NULL;
	case ATTR_LinearForwardingTable:
		return is_switch ? LAYOUT_LinearForwardingTable : NULL;
	case ATTR_MulticastForwardingTable:
		return is_switch ? LAYOUT_MulticastForwardingTable : NULL;
	case ATTR_LedInfo:
		return has_capability(request, PortCapability_IsLedInfoSupported) ? LAYOUT_LedInfo
										  : NULL;
	case ATTR_PortInfoExtended:
		return has_capability2(request, PortCapability2_IsPortInfoExtendedSupported)
			       ? LAYOUT_PortInfoExtended
			       : NULL;
	default:
		return NULL;
	}
}

static bool is_read_only(const struct request *request, uint64_t id)
{
	if (id == ATTR_NodeDescription)
		return !has_capability2(request, PortCapability2_IsSetNodeDescriptionSupported);
	return id == ATTR_NodeInfo;
}

/* An adapter has these tables only if its PortInfo says that it has a use for them. */
static bool lacks_vl_table(const struct request *request, uint64_t id)
{
	if (node_is_switch(port_node(request->port)))
		return false;
	if (id == ATTR_SLtoVLMappingTable)
		return !has_capability(request, PortCapability_IsSLMappingSupported);
	return id == ATTR_VLArbitrationTable && port_get(request->port, PortInfo_VLCap) == VLs_VL0;
}

/* Only a switch reads a port number from the modifier of these tables. */
static struct port *table_port(const struct request *request, uint64_t number)
{
	const struct node *node = port_node(request->port);

	return node_is_switch(node) ? node_port(node, number) : request->port;
}

static bool has_block(const struct request *request, const struct attribute_key *key)
{
	return key->port &&
	       key->block < attribute_block_count(request->fabric, key->port, key->layout);
}

static bool has_arbitration_block(const struct attribute_key *key)
{
	bool high = key->block >= VL_ARBITRATION_HIGH;
	uint32_t nth = key->block - (high ? VL_ARBITRATION_HIGH : VL_ARBITRATION_LOW);
	uint64_t entries = port_get(key->port, high ? PortInfo_VLArbitrationHighCap
						    : PortInfo_VLArbitrationLowCap);

	return nth == 0 || (nth == 1 && entries > VLArbitrationTable_VL.count);
}

static bool locate_multicast_block(const struct request *request, struct ml_span modifier,
				   struct attribute_key *key)
{
	uint64_t position = ml_get(modifier, MulticastForwardingTableModifier_Position);
	uint8_t without_reserved[SIZEOF_MulticastForwardingTableModifier] = { 0 };
	struct ml_span name = ML_SPAN(without_reserved);

	key->block = (uint32_t)ml_get(modifier, MulticastForwardingTableModifier_BlockNum);
	if (!has_block(request, key) ||
	    position * PORTS_PER_MULTICAST_MASK > port_node(key->port)->port_count)
		return false;

	/* It is stored under its modifier, since it takes both numbers to name it. */
	ml_set(name, MulticastForwardingTableModifier_Position, position);
	ml_set(name, MulticastForwardingTableModifier_BlockNum, key->block);
	key->block = (uint32_t)ml_get(name, (struct ml_bits){ .width = 32 });
	return true;
}

/* Reads the port and block from the modifier. False if the node has no such thing. */
static bool locate(const struct request *request, struct attribute_key *key)
{
	struct ml_span modifier = ml_bytes(request->mad, MAD_AttributeModifier);
	uint32_t whole = (uint32_t)ml_get(request->mad, MAD_AttributeModifier);
	const struct port *input;

	switch (key->layout->id) {
	case ATTR_NodeInfo:
	case ATTR_NodeDescription:
		return whole == 0;
	case ATTR_PortInfoExtended:
	case ATTR_MlnxExtPortInfo:
		key->port = sma_port(request, ml_mad_modifier_port(request->mad));
		return key->port;
	case ATTR_P_KeyTable:
		key->port = table_port(request, ml_get(modifier, P_KeyTableModifier_PortNum));
		key->block = (uint32_t)ml_get(modifier, P_KeyTableModifier_BlockNum);
		return has_block(request, key);
	case ATTR_GUIDInfo:
	case ATTR_LinearForwardingTable:
		key->block = whole;
		return has_block(request, key);
	case ATTR_MulticastForwardingTable:
		return locate_multicast_block(request, modifier, key);
	case ATTR_SLtoVLMappingTable:
		key->port = table_port(request,
				       ml_get(modifier, SLtoVLMappingTableModifier_OutputPortNum));
		input = table_port(request,
				   ml_get(modifier, SLtoVLMappingTableModifier_InputPortNum));
		key->block = input ? sl_to_vl_block(input) : 0;
		return key->port && input;
	case ATTR_VLArbitrationTable:
		key->port =
			table_port(request, ml_get(modifier, VLArbitrationTableModifier_PortNum));
		key->block = (uint32_t)ml_get(modifier, VLArbitrationTableModifier_BlockNum);
		return key->port && has_arbitration_block(key);
	default:
		return true;
	}
}

static unsigned int set_by_schema(struct fabric *fabric, const struct attribute_key *key,
				  struct ml_span wanted)
{
	uint8_t image[SMP_DATA_SIZE] = { 0 };
	bool valid;

	attribute_read(fabric, key, ML_SPAN(image));
	valid = ml_set_apply(key->layout, ML_SPAN(image), wanted);
	if (key->layout->id == ATTR_GUIDInfo && key->block == 0)
		ml_set(ML_SPAN(image), ml_element(GUIDInfo_GUID, 0), key->port->guid);
	/* The model holds this one, since training must see it. */
	if (key->layout->id == ATTR_MlnxExtPortInfo)
		key->port->fdr10_disabled =
			!(ml_get(ML_SPAN(image), MlnxExtPortInfo_LinkSpeedEnabled) &
			  MlnxLinkSpeed_FDR10);
	if (!attribute_write(fabric, key, ML_SPAN(image)))
		return Status_Busy;
	return valid ? Status_OK : Status_InvalidValue;
}

/* One Set may stand for every input port, every output port, or both. */
static unsigned int set_sl_to_vl(const struct request *request, const struct attribute_key *named,
				 struct ml_span wanted)
{
	struct ml_span modifier = ml_bytes(request->mad, MAD_AttributeModifier);
	bool all_outputs = ml_get(modifier, SLtoVLMappingTableModifier_AllOutputPorts);
	bool all_inputs = ml_get(modifier, SLtoVLMappingTableModifier_AllInputPorts);
	const struct node *node = port_node(named->port);
	struct attribute_key key = *named;
	unsigned int status = Status_OK;

	if (!node_is_switch(node) || !(all_inputs || all_outputs))
		return set_by_schema(request->fabric, named, wanted);
	for_each_port(output, node) {
		for_each_port(input, node) {
			key.port = output;
			key.block = sl_to_vl_block(input);
			if ((all_outputs || output == named->port) &&
			    (all_inputs || key.block == named->block))
				status = set_by_schema(request->fabric, &key, wanted) ?: status;
		}
	}
	return status;
}

static unsigned int set(const struct request *request, const struct attribute_key *key,
			struct ml_span wanted)
{
	switch (key->layout->id) {
	case ATTR_NodeDescription:
		attribute_write(request->fabric, key, wanted);
		trap_raise(request->fabric, request->port, TrapNumber_LocalChange,
			   LocalChange_NodeDescription);
		return Status_OK;
	case ATTR_SLtoVLMappingTable:
		return set_sl_to_vl(request, key, wanted);
	case ATTR_SwitchInfo:
		sma_keep_unseen_change(request, wanted);
		return set_by_schema(request->fabric, key, wanted);
	default:
		return set_by_schema(request->fabric, key, wanted);
	}
}

static __attribute__((noinline)) unsigned int get_or_set(const struct request *request,
							 struct ml_span data)
{
	uint64_t id = ml_get(request->mad, MAD_AttributeID);
	struct attribute_key key = { request->port, supported_layout(request, id), CLASS_Subn, 0 };
	bool is_set = ml_get(request->mad, MAD_Method) == Method_Set;
	unsigned int status = Status_OK;

	if (!key.layout || (is_set && is_read_only(request, id)))
		return Status_UnsupportedAttribute;
	if (lacks_vl_table(request, id))
		return Status_UnsupportedMethod;
	if (!locate(request, &key))
		return Status_InvalidValue;
	if (is_set) {
		if (!fabric_timedlock(request->fabric))
			return Status_Busy;
		status = set(request, &key, data);
		fabric_unlock(request->fabric);
	} else if (id == ATTR_SwitchInfo) {
		sma_note_switch_info_get(request);
	}
	if (id == ATTR_NodeInfo)
		key.port = request->arrival;
	memset(data.data, 0, data.size);
	attribute_read(request->fabric, &key, data);
	return status;
}

enum verdict sma_handle(struct request *request)
{
	struct ml_span mad = ml_span(request->mad.data, ML_MAD_SIZE);
	struct ml_span data = ml_slice(mad, DATA_AT_Subn, SMP_DATA_SIZE);
	uint64_t method = ml_get(mad, MAD_Method), id = ml_get(mad, MAD_AttributeID);
	enum key_check key;

	if ((method != Method_Get && method != Method_Set && method != Method_TrapRepress) ||
	    id == ATTR_SMInfo)
		return PASSED;
	if (ml_get(mad, MAD_ClassVersion) != 1)
		return answer(request, Status_BadVersion);
	key = sma_check_key(request);
	if (id == ATTR_PortInfo && method != Method_TrapRepress)
		return sma_port_info(request, data, key);
	if (key == KEY_VIOLATED)
		return CONSUMED;
	if (method == Method_TrapRepress)
		return id == ATTR_Notice ? CONSUMED : answer(request, Status_UnsupportedAttribute);
	return answer(request, get_or_set(request, data));
}
