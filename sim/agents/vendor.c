// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The Mellanox vendor attributes that vendstat asks for. */
#include <stdlib.h>

#include "sim/agents/service.h"

/* The ConfigSpaceAccess mode in which each record has an address of its own. */
#define MODE_RECORDS 2

/* A value from the catalogue or an override wins over one that is derived. */
static void fill_in(struct ml_span image, struct ml_bits field, uint64_t value)
{
	if (!ml_get(image, field) && value <= ml_max(field))
		ml_set(image, field, value);
}

static void fill_in_firmware(struct ml_span info, const char *version)
{
	const struct ml_bits parts[][2] = {
		{ GeneralInfo_FWMajor, GeneralInfo_FWExtendedMajor },
		{ GeneralInfo_FWMinor, GeneralInfo_FWExtendedMinor },
		{ GeneralInfo_FWSubMinor, GeneralInfo_FWExtendedSubMinor },
	};

	for (size_t i = 0; i < ML_COUNT(parts); i++) {
		char *end;
		unsigned long number = strtoul(version, &end, 10);

		fill_in(info, parts[i][0], number);
		fill_in(info, parts[i][1], number);
		version = end + (*end == '.');
	}
}

static unsigned int serve_general_info(const struct service_call *call)
{
	const struct node *node = port_node(call->key.port);
	const struct ml_device *device = node_device(call->fabric, node);
	struct ml_span psid = ml_bytes(call->data, GeneralInfo_PSID);
	unsigned int status = service_get(call);

	fill_in(call->data, GeneralInfo_DeviceID, ml_get(ML_SPAN(node->info), NodeInfo_DeviceID));
	fill_in(call->data, GeneralInfo_HWRevision, ml_get(ML_SPAN(node->info), NodeInfo_Revision));
	fill_in(call->data, GeneralInfo_UpTime, fabric_uptime(call->fabric) / ML_NS_PER_S);
	fill_in_firmware(call->data, device->firmware);
	if (!psid.data[0])
		ml_copy(psid, ml_span(device->board, strlen(device->board)));
	return status;
}

/* Each word of the space is stored as a block of its own, in the first record. */
static bool access_word(const struct service_call *call, struct ml_span record)
{
	const struct ml_bits word =
		ml_within(ml_element(ConfigSpaceAccess_Record, 0), ConfigSpaceRecord_Data);
	uint64_t mask = ml_get(record, ConfigSpaceRecord_Mask);
	uint8_t stored[SIZEOF_ConfigSpaceAccess];
	struct attribute_key key = call->key;

	key.block = (uint32_t)ml_get(record, ConfigSpaceRecord_Address);
	attribute_read(call->fabric, &key, ML_SPAN(stored));
	if (call->is_set) {
		ml_set(ML_SPAN(stored), word,
		       (ml_get(ML_SPAN(stored), word) & ~mask) |
			       (ml_get(record, ConfigSpaceRecord_Data) & mask));
		if (!attribute_write(call->fabric, &key, ML_SPAN(stored)))
			return false;
	}
	ml_set(record, ConfigSpaceRecord_Data, ml_get(ML_SPAN(stored), word));
	return true;
}

static unsigned int serve_config_space(const struct service_call *call, struct ml_span modifier)
{
	uint64_t count = ml_get(modifier, ConfigSpaceAccessModifier_RecordCount);

	if (ml_get(modifier, ConfigSpaceAccessModifier_Mode) != MODE_RECORDS ||
	    count > ConfigSpaceAccess_Record.count)
		return Status_InvalidValue;
	for (size_t i = 0; i < count; i++)
		if (!access_word(call,
				 ml_bytes(call->data, ml_element(ConfigSpaceAccess_Record, i))))
			return Status_Busy;
	return Status_OK;
}

static unsigned int serve_counter_groups(struct service_call *call)
{
	if (call->modifier > port_node(call->key.port)->port_count)
		return Status_InvalidValue;
	call->key.block = call->modifier;
	return call->key.layout->id == ATTR_ConfigCounterGroup ? service_access(call)
							       : service_get(call);
}

static unsigned int serve(struct service_call *call)
{
	if (!(port_get(call->key.port, PortInfo_CapabilityMask) &
	      PortCapability_IsVendorClassSupported))
		return Status_UnsupportedAttribute;

	switch (call->key.layout->id) {
	case ATTR_ClassPortInfo:
		return service_access(call);
	case ATTR_GeneralInfo:
		return serve_general_info(call);
	case ATTR_ConfigSpaceAccess:
		return serve_config_space(call, ml_bytes(call->mad, MAD_AttributeModifier));
	case ATTR_CounterGroupInfo:
	case ATTR_ConfigCounterGroup:
		return serve_counter_groups(call);
	default:
		return Status_UnsupportedAttribute;
	}
}

enum verdict vendor_handle(struct request *request)
{
	return service_answer(request, serve);
}
