// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Mellanox's configuration space: words that keep what is written, and control nothing. */
#include "sim/agents/service.h"

#define WORD_SIZE 4

/* Each word of the space is stored as a block of its own, in the first record. */
static bool access_word(const struct service_call *call, uint32_t address, struct ml_span data,
			struct ml_bits given, uint64_t mask)
{
	const struct attribute_key key = { call->key.port, LAYOUT_ConfigSpaceAccess, CLASS_Mlnx,
					   address };
	const struct ml_bits word =
		ml_within(ml_element(ConfigSpaceAccess_Record, 0), ConfigSpaceRecord_Data);
	uint8_t stored[SIZEOF_ConfigSpaceAccess];

	attribute_read(call->fabric, &key, ML_SPAN(stored));
	if (call->is_set) {
		ml_set(ML_SPAN(stored), word,
		       (ml_get(ML_SPAN(stored), word) & ~mask) | (ml_get(data, given) & mask));
		if (!attribute_write(call->fabric, &key, ML_SPAN(stored)))
			return false;
	}
	ml_set(data, given, ml_get(ML_SPAN(stored), word));
	return true;
}

static unsigned int access_records(const struct service_call *call, struct ml_span data,
				   size_t count)
{
	if (count * SIZEOF_ConfigSpaceRecord > data.size)
		return Status_InvalidValue;
	for (size_t i = 0; i < count; i++) {
		struct ml_span record = ml_bytes(data, ml_element(ConfigSpaceAccess_Record, i));

		if (!access_word(call, (uint32_t)ml_get(record, ConfigSpaceRecord_Address), record,
				 ConfigSpaceRecord_Data, ml_get(record, ConfigSpaceRecord_Mask)))
			return Status_Busy;
	}
	return Status_OK;
}

static unsigned int access_block(const struct service_call *call, struct ml_span data, size_t count,
				 uint32_t address)
{
	if (count * WORD_SIZE > data.size)
		return Status_InvalidValue;
	for (uint32_t i = 0; i < count; i++) {
		if (!access_word(call, address + i * WORD_SIZE, data,
				 ml_element(ConfigSpaceBlock_Word, i), UINT32_MAX))
			return Status_Busy;
	}
	return Status_OK;
}

unsigned int service_config_space(const struct service_call *call, struct ml_span data)
{
	struct ml_span modifier = ml_bytes(call->mad, MAD_AttributeModifier);
	size_t count = ml_get(modifier, ConfigSpaceAccessModifier_RecordCount);
	uint64_t address = ml_get(modifier, ConfigSpaceAccessModifier_AddressHigh)
				   << ConfigSpaceAccessModifier_Address.width |
			   ml_get(modifier, ConfigSpaceAccessModifier_Address);

	switch (ml_get(modifier, ConfigSpaceAccessModifier_Mode)) {
	case ConfigSpaceMode_Block:
		return access_block(call, data, count, (uint32_t)address);
	case ConfigSpaceMode_Records:
		return access_records(call, data, count);
	default:
		return Status_InvalidValue;
	}
}
