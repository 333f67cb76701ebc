// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Writes a capture with random bytes in every attribute of every class, under every condition. */
#include "codec/frame.h"
#include "codec/wire.h"
#include "tests/codec/unit.h"

#define ROUNDS 4

static void emit(struct ml_span mad)
{
	uint64_t class = ml_get(mad, MAD_MgmtClass);
	uint32_t qp = class != CLASS_Subn && class != CLASS_SubnDirected;
	struct ml_address address = { .slid = random_number(),
				      .dlid = random_number(),
				      .pkey = random_number(),
				      .sl = random_number() % 16,
				      .has_grh = random_number() % 2,
				      .flow_label = random_number(),
				      .traffic_class = random_number(),
				      .hop_limit = random_number(),
				      .source_qp = qp,
				      .dest_qp = qp };
	uint8_t record[ML_CAPTURE_RECORD_MAX];

	randomize(ML_SPAN(address.sgid));
	randomize(ML_SPAN(address.dgid));
	fwrite(record, ml_capture_record(record, random_number() >> 4, &address, mad), 1, stdout);
}

/* Makes the condition of @field hold, and that of its selector. */
static void bring_about(const struct ml_field *field, struct ml_span image)
{
	const struct ml_condition *condition = field ? field->condition : NULL;

	if (!condition)
		return;
	bring_about(condition->selector, image);
	if (!condition->negated)
		ml_set(image, condition->selector->bits, condition->ranges->first);
}

/* What random bytes never are: addresses of both IP versions in a connection request. */
static void vary_addresses(struct ml_span request, unsigned int round)
{
	struct ml_span ip = ml_bytes(request, ConnectRequest_IP);
	struct ml_span path = ml_bytes(request, ConnectRequest_Primary);
	static const uint8_t mapped[] = { [10] = 0xff, 0xff }, zeros[sizeof(mapped)];

	ml_set(ip, IPAddressing_IPVersion, round % 2 ? 4 : 6);
	if (round % 2 == 0)
		return;
	ml_copy(ml_bytes(ip, IPAddressing_SourceIP), ML_SPAN(zeros));
	ml_copy(ml_bytes(ip, IPAddressing_DestinationIP), ML_SPAN(zeros));
	ml_copy(ml_bytes(path, CMPath_LocalPortGID), ML_SPAN(mapped));
	ml_copy(ml_bytes(path, CMPath_RemotePortGID), ML_SPAN(mapped));
}

static void vary_rmpp(struct ml_span mad, unsigned int round)
{
	ml_set(mad, RMPP_RMPPType, round == 3 ? RMPPType_Ack : round == 2);
	ml_set(mad, RMPP_SegmentNumber, 1);
	ml_set(mad, RMPP_RMPPFlags, round < 2 ? 0 : UINT64_MAX);
	ml_set(mad, RMPP_PayloadLength, ML_MAD_SIZE - SIZEOF_RMPP);
	if (ml_get(mad, MAD_MgmtClass) == CLASS_SubnAdm)
		ml_set(mad, SA_AttributeOffset, (ML_MAD_SIZE - DATA_AT_SubnAdm) / 8);
}

static void emit_rounds(const struct ml_class *class, const struct ml_layout *attribute,
			const struct ml_field *field)
{
	for (unsigned int round = 0; round < ROUNDS; round++) {
		uint8_t bytes[ML_MAD_SIZE];
		struct ml_span mad = ML_SPAN(bytes);
		struct ml_span data = ml_from(mad, attribute->data_at ?: class->data_at);

		randomize(mad);
		for (size_t i = 0; !round && i < data.size; i++)
			data.data[i] = 'a' + data.data[i] % 26;
		ml_set(mad, MAD_BaseVersion, FIELD_MAD_BaseVersion->default_value);
		ml_set(mad, MAD_MgmtClass, class->first_id);
		ml_set(mad, MAD_Method, Method_GetResp);
		ml_set(mad, MAD_AttributeID, attribute->id);
		if (class->oui)
			ml_set(mad, Vendor_OUI, class->oui);
		if (class->rmpp)
			vary_rmpp(mad, round);
		if (attribute == LAYOUT_ConnectRequest)
			vary_addresses(data, round);
		bring_about(field, data);
		emit(mad);
	}
}

int main(void)
{
	uint8_t header[ML_CAPTURE_HEADER_SIZE];

	ml_capture_header(header);
	fwrite(header, sizeof(header), 1, stdout);
	for (size_t i = 0; i < ml_builtin_schema.class_count; i++) {
		const struct ml_class *class = ml_builtin_schema.classes[i];

		for (size_t j = 0; j < class->attribute_count; j++) {
			emit_rounds(class, class->attributes[j], NULL);
			ml_for_each_field(field, class->attributes[j]) {
				if (field->condition)
					emit_rounds(class, class->attributes[j], field);
			}
		}
	}
	return 0;
}
