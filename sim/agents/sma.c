// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The subnet management agent. */
#include "sim/agents/sma.h"

#include "codec/set.h"
#include "sim/agents/service.h"
#include "sim/fabric/lock.h"
#include "sim/fabric/tables.h"
#include "sim/fabric/trap.h"

#define PORTS_PER_MULTICAST_MASK MulticastForwardingTable_PortMask.width

static bool is_read_only(const struct request *request, const struct ml_layout *layout)
{
	if (layout == LAYOUT_NodeDescription)
		return !(port_get(request->port, PortInfo_CapabilityMask2) &
			 PortCapability2_IsSetNodeDescriptionSupported);
	return !layout->service.has_set;
}

/* Only a switch reads a port number from the modifier of these tables. */
static struct port *table_port(const struct request *request, uint64_t number)
{
	const struct node *node = port_node(request->port);

	return node_is_switch(node) ? node_port(node, number) : request->port;
}

static bool has_block(const struct request *request, const struct attribute_key *key)
{
	return key->port && attribute_has_block(request->fabric, key);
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
static bool locate(const struct request *request, struct service_call *call)
{
	struct attribute_key *key = &call->key;
	struct ml_span modifier = ml_bytes(request->mad, MAD_AttributeModifier);
	const struct port *input;

	switch (key->layout->id) {
	case ATTR_NodeInfo:
	case ATTR_NodeDescription:
		return ml_get(request->mad, MAD_AttributeModifier) == 0;
	case ATTR_P_KeyTable:
		key->port = table_port(request, ml_get(modifier, P_KeyTableModifier_PortNum));
		key->block = (uint32_t)ml_get(modifier, P_KeyTableModifier_BlockNum);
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
		return has_block(request, key);
	default:
		return service_locate(call);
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

/* A Set holds the fabric's lock. */
static unsigned int serve(const struct request *request, struct service_call *call)
{
	const struct ml_layout *layout = call->key.layout;
	unsigned int status = Status_OK;

	if (layout == LAYOUT_MlnxConfigSpaceAccessSMP)
		return service_config_space(call, ml_bytes(call->data, ConfigSpaceSMP_Data));
	if (layout->service.has_counters)
		return service_counters(call);
	if (call->is_set && is_read_only(request, layout))
		return Status_UnsupportedAttribute;
	if (attribute_lacks_vl_table(request->port, layout))
		return Status_UnsupportedMethod;
	if (!locate(request, call))
		return Status_InvalidValue;
	if (call->is_set)
		status = set(request, &call->key, call->data);
	else if (layout == LAYOUT_SwitchInfo)
		sma_note_switch_info_get(request);
	service_read(call, SMP_DATA_SIZE);
	return status;
}

static bool is_served(const struct request *request, const struct ml_class *class,
		      const struct ml_layout *layout)
{
	/* It is another way to ConfigSpaceAccess, and has no layout unless a user gives it one. */
	if (layout == LAYOUT_MlnxConfigSpaceAccessSMP) {
		class = fabric_class(request->fabric, CLASS_Mlnx);
		layout = LAYOUT_ConfigSpaceAccess;
	}
	return layout && !attribute_absence(request->fabric, request->port, class, layout);
}

static __attribute__((noinline)) unsigned int get_or_set(const struct request *request,
							 struct ml_span data)
{
	struct ml_span mad = ml_span(request->mad.data, ML_MAD_SIZE);
	struct fabric *fabric = request->fabric;
	const struct ml_class *class = fabric_class(fabric, ml_get(mad, MAD_MgmtClass));
	const struct ml_layout *layout =
		ml_attribute_by_id(class, (uint16_t)ml_get(mad, MAD_AttributeID));
	struct service_call call = {
		.fabric = fabric,
		.class = class,
		.key = { .port = request->port, .layout = layout, .mgmt_class = CLASS_Subn },
		.mad = mad,
		.data = data,
		.is_set = ml_get(mad, MAD_Method) == Method_Set,
	};
	unsigned int status;

	if (!is_served(request, class, layout))
		return Status_UnsupportedAttribute;
	if (call.is_set && !fabric_timedlock(fabric))
		return Status_Busy;
	status = serve(request, &call);
	if (call.is_set)
		fabric_unlock(fabric);
	return status;
}

/* Most of a discovery asks for these, so they are spared the search and the checks. Else NULL. */
static const struct ml_layout *plain_layout(const struct request *request, uint64_t id)
{
	if (id == ATTR_NodeInfo)
		return LAYOUT_NodeInfo;
	if (id == ATTR_NodeDescription)
		return LAYOUT_NodeDescription;
	if (id == ATTR_SwitchInfo && node_is_switch(port_node(request->port)))
		return LAYOUT_SwitchInfo;
	return NULL;
}

static enum verdict get_plain(struct request *request, const struct ml_layout *layout,
			      struct ml_span data)
{
	struct attribute_key key = { request->port, layout, CLASS_Subn, 0 };

	if (layout == LAYOUT_SwitchInfo)
		sma_note_switch_info_get(request);
	if (layout == LAYOUT_NodeInfo)
		key.port = request->arrival;
	memset(data.data, 0, SMP_DATA_SIZE);
	attribute_read(request->fabric, &key, data);
	return answer(request, Status_OK);
}

enum verdict sma_handle(struct request *request)
{
	struct ml_span mad = ml_span(request->mad.data, ML_MAD_SIZE);
	struct ml_span data = ml_slice(mad, DATA_AT_Subn, SMP_DATA_SIZE);
	uint64_t method = ml_get(mad, MAD_Method), id = ml_get(mad, MAD_AttributeID);
	const struct ml_layout *plain;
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
	plain = plain_layout(request, id);
	if (plain && method == Method_Get && !ml_get(mad, MAD_AttributeModifier))
		return get_plain(request, plain, data);
	return answer(request, get_or_set(request, data));
}
