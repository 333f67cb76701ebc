// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/fabric/served.h"

#include "codec/frame.h"
#include "sim/fabric/tables.h"

static bool is_smp_class(const struct ml_class *class)
{
	return class->first_id == CLASS_Subn || class->first_id == CLASS_SubnDirected;
}

uint8_t attribute_class_id(const struct ml_class *class)
{
	return is_smp_class(class) ? CLASS_Subn : class->first_id;
}

/* An attribute of every class is served where the class is one agent's, behind queue pair 1. */
static bool is_served(const struct ml_class *class, const struct ml_layout *layout)
{
	/* The kernel lets no Get of the CM class in. */
	if (!layout->service.served || class->first_id == CLASS_CM)
		return false;
	if (!layout->common)
		return true;
	if (layout != LAYOUT_ClassPortInfo)
		return class->served;
	return class->served && class->first_id == class->last_id && !is_smp_class(class);
}

static bool fits_one_mad(const struct ml_class *class, const struct ml_layout *layout)
{
	size_t start = ml_data_at(class, layout);

	if (is_smp_class(class))
		return start == DATA_AT_Subn && layout->size <= SMP_DATA_SIZE;
	return start >= SIZEOF_MAD && start + layout->size <= ML_MAD_SIZE;
}

static bool has_capability(struct fabric *fabric, struct port *end, const struct ml_class *class,
			   const struct ml_need *need)
{
	const struct ml_layout *holder = need->attribute;
	uint8_t image[ATTRIBUTE_MAX_SIZE] = { 0 };
	struct attribute_key key = { .port = end, .layout = holder };

	if (holder == LAYOUT_PortInfo)
		return (port_get(end, need->bits) & need->mask) == need->mask;
	if (!holder->common)
		class = ml_class_of(fabric->schema, holder);
	key.mgmt_class = attribute_class_id(class);
	attribute_read(fabric, &key, ML_SPAN(image));
	return (ml_get(ML_SPAN(image), need->bits) & need->mask) == need->mask;
}

static bool is_switch_without(const struct fabric *fabric, const struct port *end,
			      struct ml_bits switch_info_field)
{
	const struct node *node = port_node(end);

	return node_is_switch(node) &&
	       !ml_get(ML_SPAN(switch_state(fabric, node)->info), switch_info_field);
}

static bool has_no_use(const struct fabric *fabric, const struct port *end,
		       const struct ml_layout *layout)
{
	/* An enhanced port 0 sends and receives data, so it reacts to congestion as adapters do. */
	if (layout == LAYOUT_CACongestionSetting || layout == LAYOUT_CongestionControlTable)
		return is_switch_without(fabric, end, SwitchInfo_EnhancedPort0);
	return layout == LAYOUT_RandomForwardingTable &&
	       is_switch_without(fabric, end, SwitchInfo_RandomFDBCap);
}

static __attribute__((noinline)) enum absence check_needs(struct fabric *fabric, struct port *end,
							  const struct ml_class *class,
							  const struct ml_layout *layout)
{
	const struct ml_service *service = &layout->service;

	if (class->need.attribute && !has_capability(fabric, end, class, &class->need))
		return ABSENT_FOR_CLASS_NEED;
	if (service->need.attribute && !has_capability(fabric, end, class, &service->need))
		return ABSENT_FOR_NEED;
	return ATTRIBUTE_PRESENT;
}

enum absence attribute_absence(struct fabric *fabric, struct port *end,
			       const struct ml_class *class, const struct ml_layout *layout)
{
	const struct ml_service *service = &layout->service;

	if (!is_served(class, layout))
		return ABSENT_EVERYWHERE;
	if (!fits_one_mad(class, layout))
		return ABSENT_FOR_SIZE;
	if (service->node_types && !(service->node_types >> port_node(end)->type & 1))
		return ABSENT_ON_NODE_TYPE;
	if (has_no_use(fabric, end, layout))
		return ABSENT_FOR_NO_USE;
	if (class->need.attribute || service->need.attribute)
		return check_needs(fabric, end, class, layout);
	return ATTRIBUTE_PRESENT;
}

bool attribute_lacks_vl_table(const struct port *end, const struct ml_layout *layout)
{
	if (node_is_switch(port_node(end)))
		return false;
	if (layout == LAYOUT_SLtoVLMappingTable)
		return !(port_get(end, PortInfo_CapabilityMask) &
			 PortCapability_IsSLMappingSupported);
	return layout == LAYOUT_VLArbitrationTable && port_get(end, PortInfo_VLCap) == VLs_VL0;
}

struct attribute_address attribute_address_in(struct ml_span mad, const struct ml_class *class,
					      const struct ml_layout *layout)
{
	const struct ml_service *service = &layout->service;
	struct ml_span modifier = ml_bytes(mad, MAD_AttributeModifier);
	struct attribute_address address = { 0 };

	if (service->block_count)
		address.block = ml_get(mad, MAD_AttributeModifier);
	if (service->per != ML_PER_PORT)
		return address;
	if (service->port_select.width) {
		address.port = ml_get(ml_mad_data(mad, class, layout), service->port_select);
	} else if (service->block_count) {
		address.port = ml_get(modifier, P_KeyTableModifier_PortNum);
		address.block = ml_get(modifier, P_KeyTableModifier_BlockNum);
	} else {
		address.port = ml_mad_modifier_port(mad);
	}
	return address;
}

bool attribute_echoes(const struct ml_layout *layout, const struct ml_field *field)
{
	if (layout->service.port_select.width && field == ml_field_by_name(layout, "PortSelect"))
		return true;
	ml_for_each_field(counter, layout) {
		if (counter->select == field)
			return true;
	}
	return layout->service.has_counters && field == ml_field_by_name(layout, "OpCode");
}

static bool has_arbitration_block(const struct attribute_key *key)
{
	bool high = key->block >= VL_ARBITRATION_HIGH;
	uint32_t nth = key->block - (high ? VL_ARBITRATION_HIGH : VL_ARBITRATION_LOW);
	uint64_t entries = port_get(key->port, high ? PortInfo_VLArbitrationHighCap
						    : PortInfo_VLArbitrationLowCap);

	return nth == 0 || (nth == 1 && entries > VLArbitrationTable_VL.count);
}

bool attribute_has_block(struct fabric *fabric, const struct attribute_key *key)
{
	struct attribute_key info_key = { key->port, LAYOUT_CongestionInfo, CLASS_CC, 0 };
	uint8_t info[SIZEOF_CongestionInfo];

	if (key->layout == LAYOUT_VLArbitrationTable)
		return has_arbitration_block(key);
	if (!key->layout->service.block_count)
		return key->block == 0;
	if (key->layout == LAYOUT_SwitchPortCongestionSetting)
		return key->block <=
		       port_node(key->port)->port_count / SwitchPortCongestionSetting_Element.count;
	if (key->layout == LAYOUT_CongestionControlTable) {
		attribute_read(fabric, &info_key, ML_SPAN(info));
		return key->block < ml_get(ML_SPAN(info), CongestionInfo_ControlTableCap);
	}
	if (key->mgmt_class == CLASS_Subn)
		return key->block < attribute_block_count(fabric, key->port, key->layout);
	return key->block < key->layout->service.block_count;
}
