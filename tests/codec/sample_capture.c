// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Writes a capture with known values, then random bytes in every attribute of every class. */
#include "codec/rmpp.h"
#include "codec/wire.h"
#include "tests/codec/unit.h"

#define LINK_RECORD_STEP 64

static uint8_t bytes[2 * ML_MAD_SIZE];

static void emit(struct ml_span mad)
{
	uint64_t class = ml_get(mad, MAD_MgmtClass);
	uint32_t qp = class != CLASS_Subn && class != CLASS_SubnDirected;
	const struct ml_address address = { .slid = 1, .dlid = 2, .source_qp = qp, .dest_qp = qp };
	uint8_t record[ML_CAPTURE_RECORD_MAX];

	fwrite(record, ml_capture_record(record, 0, &address, mad), 1, stdout);
}

/* Returns the attribute's place in a fresh MAD. */
static struct ml_span start(const struct ml_class *class, const struct ml_layout *attribute)
{
	struct ml_span mad = ML_SPAN(bytes);

	memset(bytes, 0, sizeof(bytes));
	ml_layout_defaults(LAYOUT_MAD, mad);
	ml_set(mad, MAD_MgmtClass, class->first_id);
	ml_set(mad, MAD_Method, Method_GetResp);
	ml_set(mad, MAD_AttributeID, attribute->id);
	ml_set(mad, Vendor_OUI, class->oui);
	return ml_from(mad, attribute->data_at ?: class->data_at);
}

static struct ml_span start_attribute(const struct ml_layout *attribute)
{
	return start(ml_class_of(&ml_builtin_schema, attribute), attribute);
}

static void emit_value(const struct ml_layout *attribute, struct ml_bits field, uint64_t value)
{
	ml_set(start_attribute(attribute), field, value);
	emit(ML_SPAN(bytes));
}

static void emit_known_values(void)
{
	struct ml_span data = start_attribute(LAYOUT_PortInfo);

	ml_set(data, PortInfo_LID, 7);
	ml_set(data, PortInfo_CapabilityMask2, 0x432);
	ml_set(data, PortInfo_LinkSpeedExtActive, LinkSpeedExt_NDR);
	emit(ML_SPAN(bytes));

	data = start_attribute(LAYOUT_Notice);
	ml_set(data, Notice_IsGeneric, 1);
	ml_set(data, Notice_TrapNumber, TrapNumber_LinkStateChange);
	ml_set(data, ml_within(Notice_Trap128, Trap128_LID), 9);
	emit(ML_SPAN(bytes));

	emit_value(LAYOUT_PortInfoExtended, PortInfoExtended_FECModeActive, 4);
	emit_value(LAYOUT_PortCountersExtended, PortCountersExtended_PortXmitData,
		   1234567890123456);
	emit_value(LAYOUT_CongestionInfo, CongestionInfo_ControlTableCap, 69);
}

static void emit_table(void)
{
	struct ml_span data = start_attribute(LAYOUT_LinkRecord);
	struct ml_span message = ml_span(bytes, DATA_AT_SubnAdm + 5 * LINK_RECORD_STEP);
	uint8_t segment[ML_MAD_SIZE];

	ml_set(message, SA_AttributeOffset, LINK_RECORD_STEP / 8);
	for (size_t i = 0; i < 5; i++)
		ml_set(ml_from(data, i * LINK_RECORD_STEP), LinkRecord_ToLID, i + 1);
	for (uint32_t number = 1; number <= ml_rmpp_segment_count(message); number++) {
		ml_rmpp_segment(segment, message, number);
		emit(ML_SPAN(segment));
	}
}

int main(void)
{
	uint8_t header[ML_CAPTURE_HEADER_SIZE];

	ml_capture_header(header);
	fwrite(header, sizeof(header), 1, stdout);
	emit_known_values();
	emit_table();
	for (size_t i = 0; i < ml_builtin_schema.class_count; i++) {
		const struct ml_class *class = ml_builtin_schema.classes[i];

		for (size_t j = 0; j < class->attribute_count; j++) {
			randomize(start(class, class->attributes[j]));
			emit(ML_SPAN(bytes));
		}
	}
	return 0;
}
