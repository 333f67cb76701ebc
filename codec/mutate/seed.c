// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "codec/mutate/seed.h"

#include "codec/rmpp.h"

#define TABLE_RECORDS 3
#define PLAIN_GUID UINT64_C(0x0002c90300000001)

static const char plain_text[] = "node01 HCA-1";
static const uint8_t plain_gid[ML_GID_SIZE] = { 0xfe, 0x80, [9] = 0x02, 0xc9, 0x03, [15] = 0x01 };
static const uint8_t plain_ip[ML_GID_SIZE] = { [12] = 192, 0, 2, 1 };

static uint64_t plain_number(const struct ml_field *field)
{
	const struct ml_enum *names = field->names;

	if (field->default_value)
		return field->default_value;
	if (names && names->bit_count)
		return names->bits[0].value;
	for (size_t i = 0; names && i < names->value_count; i++) {
		if (names->values[i].value)
			return names->values[i].value;
	}
	return field->type == ML_GUID ? PLAIN_GUID : field->type == ML_LID;
}

static void fill_layout(const struct ml_layout *layout, struct ml_span image,
			const struct ml_condition *chosen);

static void fill_value(const struct ml_field *field, struct ml_span image, struct ml_bits bits)
{
	struct ml_span bytes = ml_bytes(image, bits);

	if (field->type == ML_STRUCT)
		fill_layout(field->layout, bytes, NULL);
	else if (field->type == ML_STRING)
		ml_copy(ml_slice(bytes, 0, bytes.size - 1), ML_SPAN(plain_text));
	else if (field->type == ML_GID || field->type == ML_IP)
		ml_copy(bytes, field->type == ML_GID ? ML_SPAN(plain_gid) : ML_SPAN(plain_ip));
	else
		ml_set(image, bits, plain_number(field));
}

/* Raises limits and claims every capability, so that no field contradicts another. */
static void reconcile(const struct ml_field *field, struct ml_span image)
{
	uint64_t value = ml_get(image, field->bits);

	if (field->limit && ml_get(image, field->limit->bits) < value)
		ml_set(image, field->limit->bits, value);
	for (size_t i = 0; field->valid_if && i < field->valid_if->names->bit_count; i++)
		ml_set_flags(image, field->valid_if->bits, field->valid_if->names->bits[i].value,
			     true);
}

static void fill_layout(const struct ml_layout *layout, struct ml_span image,
			const struct ml_condition *chosen)
{
	ml_for_each_field(field, layout) {
		if (!ml_field_present(field, image, 0))
			continue;
		if (chosen && field == chosen->selector)
			ml_set(image, field->bits, chosen->ranges[0].first);
		else if (!field->bits.count)
			fill_value(field, image, field->bits);
		for (size_t i = 0; i < field->bits.count; i++)
			fill_value(field, image, ml_element(field->bits, i));
	}
	ml_for_each_field(field, layout) {
		if (ml_field_present(field, image, 0))
			reconcile(field, image);
	}
}

static bool is_choice(const struct ml_condition *condition)
{
	return condition && !condition->negated && condition->range_count;
}

static bool starts_choice(const struct ml_layout *attribute, const struct ml_field *field)
{
	const struct ml_condition *condition = field->condition;

	if (!is_choice(condition) ||
	    condition->ranges[0].first == plain_number(condition->selector))
		return false;
	for (const struct ml_field *other = attribute->fields; other < field; other++) {
		if (is_choice(other->condition) &&
		    other->condition->selector == condition->selector &&
		    other->condition->ranges[0].first == condition->ranges[0].first)
			return false;
	}
	return true;
}

/* Seed 0 makes no choice. NULL for that, and past the last choice. */
static const struct ml_condition *choice(const struct ml_layout *attribute, unsigned int index)
{
	ml_for_each_field(field, attribute) {
		if (index && starts_choice(attribute, field) && --index == 0)
			return field->condition;
	}
	return NULL;
}

static bool has_table(const struct ml_class *class, const struct ml_layout *attribute)
{
	return class->first_id == CLASS_SubnAdm && attribute->size &&
	       attribute->id > ATTR_InformInfo;
}

unsigned int ml_seed_count(const struct ml_class *class, const struct ml_layout *attribute)
{
	unsigned int count = 1;

	while (choice(attribute, count))
		count++;
	return count + has_table(class, attribute);
}

/* As umad hands it over: the first segment's headers, then all the records. */
static size_t fill_table(const struct ml_layout *record, struct ml_span mad)
{
	size_t stride = ml_sa_stride(mad);
	size_t size = DATA_AT_SubnAdm + TABLE_RECORDS * stride;

	for (size_t i = 0; i < TABLE_RECORDS; i++)
		fill_layout(record, ml_from(mad, DATA_AT_SubnAdm + i * stride), NULL);
	ml_set(mad, MAD_Method, SAMethod_GetTableResp);
	ml_set(mad, RMPP_RMPPVersion, ML_RMPP_VERSION);
	ml_set(mad, RMPP_RMPPType, RMPPType_Data);
	ml_set(mad, RMPP_RMPPFlags, RMPPFlags_Active | RMPPFlags_First | RMPPFlags_Last);
	ml_set(mad, RMPP_SegmentNumber, 1);
	ml_set(mad, RMPP_PayloadLength, size - SIZEOF_RMPP);
	return ml_slice(mad, 0, size).size;
}

size_t ml_seed(const struct ml_class *class, const struct ml_layout *attribute, unsigned int index,
	       uint8_t seed[ML_SEED_MAX])
{
	const struct ml_condition *chosen = choice(attribute, index);
	struct ml_span mad = ml_span(seed, ML_SEED_MAX);

	memset(seed, 0, ML_SEED_MAX);
	ml_mad_init(mad, class, class->first_id == CLASS_CM ? Method_Send : Method_GetResp,
		    attribute->id);
	ml_set(mad, MAD_D, class->first_id == CLASS_SubnDirected);
	ml_set(mad, MAD_TransactionID, 1);
	if (class->first_id == CLASS_SubnAdm)
		ml_set(mad, SA_AttributeOffset, howmany(attribute->size, ML_SA_OFFSET_UNIT));
	if (index && !chosen)
		return fill_table(attribute, mad);
	fill_layout(attribute, ml_from(mad, ml_data_at(class, attribute)), chosen);
	return ML_MAD_SIZE;
}
