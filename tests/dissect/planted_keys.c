// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * Writes a capture in which each byte of every key in the schemas is the one given in hex. Each MAD
 * comes whole and cut to every length, and each SA record also in a table of several segments.
 */
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

#include "codec/rmpp.h"
#include "codec/wire.h"

#define RECORDS 30
#define UNKNOWN_ID 0xfffe
#define PCAP_RECORD_HEADER 16
#define PCAP_CAPTURED_AT 8

static uint64_t key;

static void write_cut(void *context, struct ml_span mad, bool is_ack)
{
	const struct ml_address address = { .slid = 1, .dlid = 2, .source_qp = 1, .dest_qp = 1 };
	uint8_t record[ML_CAPTURE_RECORD_MAX];
	size_t size = ml_capture_record(record, 0, &address, mad);
	uint32_t captured = size - PCAP_RECORD_HEADER - *(size_t *)context;

	(void)is_ack;
	memcpy(record + PCAP_CAPTURED_AT, &captured, sizeof(captured));
	fwrite(record, PCAP_RECORD_HEADER + captured, 1, stdout);
}

static void bring_about(const struct ml_field *field, struct ml_span image)
{
	const struct ml_condition *condition = field->condition;

	if (!condition || condition->negated)
		return;
	bring_about(condition->selector, image);
	ml_set(image, condition->selector->bits, condition->ranges->first);
}

/* Whether there are keys in the fields of @layout that have no condition. */
static bool plant(const struct ml_layout *layout, struct ml_span image);

static bool plant_field(const struct ml_field *field, struct ml_span image)
{
	bool any = field->type == ML_KEY;

	for (size_t i = 0; i < ml_item_count(field->bits); i++) {
		if (field->type == ML_KEY)
			ml_set(image, ml_item(field->bits, i), key);
		else if (field->layout)
			any |= plant(field->layout, ml_bytes(image, ml_item(field->bits, i)));
	}
	return any;
}

static bool plant(const struct ml_layout *layout, struct ml_span image)
{
	bool any = false;

	ml_for_each_field(field, layout) {
		if (!field->condition)
			any |= plant_field(field, image);
	}
	return any;
}

static void write_mad(struct ml_span mad)
{
	for (size_t cut = 0; cut < ML_MAD_SIZE; cut++)
		write_cut(&cut, mad, false);
}

/* Repeats the record in @mad. */
static void write_table(struct ml_span mad, const struct ml_layout *record)
{
	uint8_t bytes[ML_MAD_SIZE * RECORDS] = { 0 };
	size_t stride = roundup(record->size, 8);
	struct ml_span table = ml_span(bytes, DATA_AT_SubnAdm + RECORDS * stride);

	ml_copy(table, mad);
	ml_set(table, MAD_Method, SAMethod_GetTableResp);
	ml_set(table, SA_AttributeOffset, stride / 8);
	for (size_t i = 0; i < RECORDS; i++)
		ml_copy(ml_slice(table, DATA_AT_SubnAdm + i * stride, stride),
			ml_from(mad, DATA_AT_SubnAdm));
	write_mad(ml_slice(table, 0, ML_MAD_SIZE));
	ml_set(table, RMPP_RMPPFlags, RMPPFlags_Active);
	for (size_t cut = 0; cut < ML_MAD_SIZE; cut += 13)
		ml_rmpp_transfer(table, write_cut, &cut);
}

/* @special is NULL, or a field whose condition is to hold. */
static void write_attribute(const struct ml_class *class, const struct ml_layout *attribute,
			    const struct ml_field *special)
{
	uint8_t bytes[ML_MAD_SIZE] = { 0 };
	struct ml_span mad = ML_SPAN(bytes);
	struct ml_span data = ml_from(mad, attribute->data_at ?: class->data_at);
	bool any = !special && plant(attribute, data);

	ml_set(mad, MAD_BaseVersion, 1);
	ml_set(mad, MAD_MgmtClass, class->last_id);
	ml_set(mad, MAD_Method, Method_GetResp);
	ml_set(mad, MAD_AttributeID, attribute->id);
	if (class->oui)
		ml_set(mad, Vendor_OUI, class->oui);
	for (size_t i = 0; i < class->header_count; i++)
		plant(class->headers[i], mad);
	if (special) {
		bring_about(special, data);
		any = plant_field(special, data);
	}
	if (special == FIELD_Notice_Trap259 && class->first_id == CLASS_BM)
		any = plant(LAYOUT_TrapB_Key, ml_bytes(data, special->bits));
	if (any || attribute->id == UNKNOWN_ID || attribute == class->attributes[0])
		write_mad(mad);
	if (any && class->first_id == CLASS_SubnAdm)
		write_table(mad, attribute);
}

int main(int argc, char **argv)
{
	static const struct ml_layout unknown = { .id = UNKNOWN_ID };
	uint8_t header[ML_CAPTURE_HEADER_SIZE];

	if (argc != 2)
		return EXIT_FAILURE;
	memset(&key, (int)strtol(argv[1], NULL, 16), sizeof(key));
	ml_capture_header(header);
	fwrite(header, sizeof(header), 1, stdout);
	for (size_t i = 0; i < ml_builtin_schema.class_count; i++) {
		const struct ml_class *class = ml_builtin_schema.classes[i];

		write_attribute(class, &unknown, NULL);
		for (size_t j = 0; j < class->attribute_count; j++) {
			write_attribute(class, class->attributes[j], NULL);
			ml_for_each_field(field, class->attributes[j]) {
				if (field->condition)
					write_attribute(class, class->attributes[j], field);
			}
		}
	}
	return EXIT_SUCCESS;
}
