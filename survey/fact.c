// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "survey/fact.h"

#include "codec/mad.h"

static const struct {
	const struct ml_layout *layout;
	uint8_t mgmt_class;
} kinds[FACT_KINDS] = {
	[FACT_NODE_INFO] = { LAYOUT_NodeInfo, CLASS_Subn },
	[FACT_DESCRIPTION] = { LAYOUT_NodeDescription, CLASS_Subn },
	[FACT_SWITCH_INFO] = { LAYOUT_SwitchInfo, CLASS_Subn },
	[FACT_SM_INFO] = { LAYOUT_SMInfo, CLASS_Subn },
	[FACT_PERF_CLASS] = { LAYOUT_ClassPortInfo, CLASS_Perf },
	[FACT_GENERAL_INFO] = { LAYOUT_GeneralInfo, CLASS_Mlnx },
	[FACT_PORT_INFO] = { LAYOUT_PortInfo, CLASS_Subn },
	[FACT_FEC] = { LAYOUT_PortInfoExtended, CLASS_Subn },
	[FACT_FDR10] = { LAYOUT_MlnxExtPortInfo, CLASS_Subn },
	[FACT_COUNTERS] = { LAYOUT_PortCounters, CLASS_Perf },
	[FACT_EXTENDED_COUNTERS] = { LAYOUT_PortCountersExtended, CLASS_Perf },
	[FACT_SPEED_COUNTERS] = { LAYOUT_PortExtendedSpeedsCounters, CLASS_Perf },
	[FACT_LINK] = { LAYOUT_LinkRecord, CLASS_SubnAdm },
	[FACT_ROUTES] = { LAYOUT_LinearForwardingTable, CLASS_Subn },
	[FACT_LANES] = { LAYOUT_SLtoVLMappingTable, CLASS_Subn },
	[FACT_PATH] = { LAYOUT_PathRecord, CLASS_SubnAdm },
};

const struct ml_layout *fact_layout(enum fact_kind kind)
{
	return kinds[kind].layout;
}

uint8_t fact_class(enum fact_kind kind)
{
	return kinds[kind].mgmt_class;
}

void fact_erase_keys(enum fact_kind kind, struct ml_span image)
{
	if (kind == FACT_SM_INFO)
		ml_set(image, SMInfo_SM_Key, 0);
	if (kind == FACT_PORT_INFO)
		ml_set(image, PortInfo_M_Key, 0);
}

/* Cuts the image to its layout. False if it is too short for that. */
static bool take_image(struct fact *fact, struct ml_span bytes)
{
	size_t size = kinds[fact->kind].layout->size;

	fact->image = ml_slice(bytes, 0, size);
	if (fact->kind == FACT_NODE_INFO)
		fact->port = ml_get(fact->image, NodeInfo_LocalPortNum);
	return fact->image.size == size;
}

static size_t data_offset(uint8_t mgmt_class)
{
	if (mgmt_class == CLASS_Perf)
		return DATA_AT_Perf;
	return mgmt_class == CLASS_Mlnx ? DATA_AT_Mlnx : DATA_AT_Subn;
}

bool fact_of_answer(struct ml_span mad, const struct place *place, struct fact *fact)
{
	uint8_t mgmt_class = ml_mad_is_smp(mad) ? CLASS_Subn : ml_get(mad, MAD_MgmtClass);
	uint16_t attribute = ml_get(mad, MAD_AttributeID);
	struct ml_span data = ml_from(mad, data_offset(mgmt_class));
	enum fact_kind kind = 0;

	if (mgmt_class == CLASS_SubnAdm)
		return false;
	while (kinds[kind].mgmt_class != mgmt_class || kinds[kind].layout->id != attribute) {
		if (++kind == FACT_KINDS)
			return false;
	}
	fact->kind = kind;
	fact->place = *place;
	fact->requester = ml_mad_agent(mad);
	fact->part = ml_get(mad, MAD_AttributeModifier);
	if (!fact_is_of_port(kind))
		fact->port = 0;
	else if (mgmt_class == CLASS_Perf)
		fact->port = ml_get(data, PortCounters_PortSelect);
	else
		fact->port = ml_mad_modifier_port(mad);
	return take_image(fact, data);
}

static uint32_t part_of_record(enum fact_kind kind, struct ml_span record)
{
	uint8_t bytes[SIZEOF_SLtoVLMappingTableModifier] = { 0 };
	struct ml_span modifier = ML_SPAN(bytes);

	if (kind == FACT_ROUTES)
		return ml_get(record, LinearForwardingTableRecord_BlockNum);
	if (kind == FACT_PATH)
		return ml_get(record, PathRecord_DLID);
	if (kind != FACT_LANES)
		return 0;
	ml_set(modifier, SLtoVLMappingTableModifier_InputPortNum,
	       ml_get(record, SLtoVLMappingTableRecord_InputPortNum));
	ml_set(modifier, SLtoVLMappingTableModifier_OutputPortNum,
	       ml_get(record, SLtoVLMappingTableRecord_OutputPortNum));
	return ml_load(bytes, sizeof(bytes));
}

size_t facts_of_record(uint16_t attribute, struct ml_span record,
		       struct fact facts[RECORD_MAX_FACTS])
{
	static const struct record_part {
		uint16_t attribute;
		enum fact_kind kind;
		const struct ml_field *lid;
		const struct ml_field *image; /* NULL for the whole record */
		const struct ml_field *port;
	} parts[] = {
		{ ATTR_NodeRecord, FACT_NODE_INFO, FIELD_NodeRecord_LID, FIELD_NodeRecord_NodeInfo,
		  NULL },
		{ ATTR_NodeRecord, FACT_DESCRIPTION, FIELD_NodeRecord_LID,
		  FIELD_NodeRecord_NodeDescription, NULL },
		{ ATTR_SwitchInfoRecord, FACT_SWITCH_INFO, FIELD_SwitchInfoRecord_LID,
		  FIELD_SwitchInfoRecord_SwitchInfo, NULL },
		{ ATTR_SMInfoRecord, FACT_SM_INFO, FIELD_SMInfoRecord_LID,
		  FIELD_SMInfoRecord_SMInfo, NULL },
		{ ATTR_PortInfoRecord, FACT_PORT_INFO, FIELD_PortInfoRecord_EndportLID,
		  FIELD_PortInfoRecord_PortInfo, FIELD_PortInfoRecord_PortNum },
		{ ATTR_PortInfoExtendedRecord, FACT_FEC, FIELD_PortInfoExtendedRecord_EndportLID,
		  FIELD_PortInfoExtendedRecord_PortInfoExtended,
		  FIELD_PortInfoExtendedRecord_PortNum },
		{ ATTR_LinkRecord, FACT_LINK, FIELD_LinkRecord_FromLID, NULL,
		  FIELD_LinkRecord_FromPort },
		{ ATTR_LinearForwardingTableRecord, FACT_ROUTES,
		  FIELD_LinearForwardingTableRecord_LID,
		  FIELD_LinearForwardingTableRecord_LinearForwardingTable, NULL },
		{ ATTR_SLtoVLMappingTableRecord, FACT_LANES, FIELD_SLtoVLMappingTableRecord_LID,
		  FIELD_SLtoVLMappingTableRecord_SLtoVLMappingTable, NULL },
		{ ATTR_PathRecord, FACT_PATH, FIELD_PathRecord_SLID, NULL, NULL },
	};
	size_t count = 0;

	for (const struct record_part *part = parts; part < parts + ML_COUNT(parts); part++) {
		struct fact fact = { .kind = part->kind };

		if (part->attribute != attribute)
			continue;
		fact.place = place_of_lid(ml_get(record, part->lid->bits));
		fact.part = part_of_record(part->kind, record);
		if (part->port)
			fact.port = ml_get(record, part->port->bits);
		if (ml_lid_is_unicast(fact.place.lid) &&
		    take_image(&fact, part->image ? ml_bytes(record, part->image->bits) : record))
			facts[count++] = fact;
	}
	return count;
}
