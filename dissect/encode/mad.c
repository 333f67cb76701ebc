// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Builds the MAD. Its class, method and IDs follow from the attribute unless they are given. */
#include <stdlib.h>
#include <sys/param.h>

#include "codec/rmpp.h"
#include "dissect/analysis/reassembly.h"
#include "dissect/analysis/transactions.h"
#include "dissect/encode/internal.h"

/* A typed table is in memory beside its JSON. */
#define MAX_TABLE_MIB 64

struct builder {
	const struct draft *draft;
	const struct ml_class *class;
	struct draft_part header, attribute; /* the attribute has no layout if none is named */
	struct ml_span mad;
};

static struct draft_part part_of(const struct builder *builder, const struct ml_layout *layout)
{
	struct draft_part part = draft_part(builder->draft, layout);

	part.bytes = builder->mad;
	return part;
}

static const char *header_word(const struct builder *builder, const struct ml_field *field)
{
	return json_string(json_member(builder->header.value, field->name)) ?: "";
}

static int find_attribute(struct builder *builder)
{
	const struct draft *draft = builder->draft;
	const struct ml_layout *named;

	for (const struct draft_part *part = draft->parts; part < draft->parts + draft->part_count;
	     part++) {
		if (part->layout->kind != ML_LAYOUT_ATTRIBUTE)
			continue;
		if (builder->attribute.layout)
			return ml_fail(draft->error, "a MAD holds one attribute, not %s and %s",
				       builder->attribute.layout->name, part->layout->name);
		builder->attribute = *part;
	}
	if (builder->attribute.layout)
		return 0;
	named = ml_layout_by_name(draft->schema, header_word(builder, FIELD_MAD_AttributeID));
	if (named && named->kind == ML_LAYOUT_ATTRIBUTE)
		builder->attribute.layout = named;
	return 0;
}

static bool has_header(const struct ml_class *class, const struct ml_layout *header)
{
	for (size_t i = 0; class && i < class->header_count; i++) {
		if (class->headers[i] == header)
			return true;
	}
	return header == LAYOUT_MAD;
}

/* The first of the attribute and the headers that @class lacks, or NULL. */
static const struct ml_layout *missing_from(const struct builder *builder,
					    const struct ml_class *class)
{
	const struct ml_layout *attribute = builder->attribute.layout;
	const struct draft *draft = builder->draft;

	if (attribute && ml_attribute_by_id(class, attribute->id) != attribute)
		return attribute;
	for (size_t i = 0; i < draft->part_count; i++) {
		const struct ml_layout *layout = draft->parts[i].layout;

		if (layout->kind == ML_LAYOUT_HEADER && !has_header(class, layout))
			return layout;
	}
	return NULL;
}

static const struct ml_class *guess_class(const struct builder *builder)
{
	const struct ml_schema *schema = builder->draft->schema;
	const struct ml_class *named, *best = NULL;

	named = ml_class_by_name(schema, header_word(builder, FIELD_MAD_MgmtClass));
	for (size_t i = 0; !named && i < schema->class_count; i++) {
		const struct ml_class *class = schema->classes[i];

		if ((!best || class->first_id < best->first_id) && !missing_from(builder, class))
			best = class;
	}
	if (!named && !best && builder->attribute.layout)
		return ml_class_of(schema, builder->attribute.layout);
	return named ?: best;
}

static int settle_class(struct builder *builder)
{
	const struct draft *draft = builder->draft;
	const struct ml_class *guess = guess_class(builder);
	struct draft_part vendor = part_of(builder, LAYOUT_Vendor);
	const struct ml_layout *missing;
	unsigned int id;

	if (guess)
		draft_derive(draft, &builder->header, FIELD_MAD_MgmtClass, guess->first_id);
	if (encode_fields(draft, &builder->header))
		return -1;
	id = ml_get(builder->mad, MAD_MgmtClass);
	if (guess && guess->oui && id >= guess->first_id && id <= guess->last_id)
		draft_derive(draft, &vendor, FIELD_Vendor_OUI, guess->oui);
	if (vendor.value && encode_fields(draft, &vendor))
		return -1;
	builder->class = ml_mad_class(draft->schema, builder->mad);
	missing = missing_from(builder, builder->class);
	if (missing)
		return ml_fail(draft->error, "class 0x%02x has no %s", id, missing->name);
	return 0;
}

static unsigned int likely_method(const struct builder *builder)
{
	unsigned int class = ml_get(builder->mad, MAD_MgmtClass);
	struct json *value = builder->attribute.value;

	if (class == CLASS_CM)
		return Method_Send;
	if (json_is(value, JSON_ARRAY))
		return SAMethod_GetTableResp;
	if (json_count(value, JSON_OBJECT) && builder->attribute.layout == LAYOUT_Notice)
		return class == CLASS_SubnAdm ? Method_Report : Method_Trap;
	return json_count(value, JSON_OBJECT) || ml_mad_status(builder->mad) ? Method_GetResp
									     : Method_Get;
}

static size_t hop_count(const struct builder *builder)
{
	struct ml_span path = ml_bytes(builder->mad, DirectedRoute_InitialPath);
	size_t hops = path.size - 1;

	while (hops && !path.data[hops])
		hops--;
	return hops;
}

static void derive_header(const struct builder *builder, struct encoded_exchange *exchange)
{
	const struct draft_part *header = &builder->header;
	const struct draft *draft = builder->draft;
	bool is_response;

	if (builder->class)
		draft_derive(draft, header, FIELD_MAD_ClassVersion, builder->class->version);
	if (builder->attribute.layout)
		draft_derive(draft, header, FIELD_MAD_AttributeID, builder->attribute.layout->id);
	draft_derive(draft, header, FIELD_MAD_Method, likely_method(builder));
	is_response = role_is_response(builder->mad);
	draft_derive(draft, header, FIELD_MAD_TransactionID,
		     exchange->id + !(is_response && exchange->is_open));
	exchange->id = ml_get(builder->mad, MAD_TransactionID);
	exchange->is_open = !is_response;
	if (ml_mad_is_directed(builder->mad)) {
		draft_derive(draft, header, FIELD_MAD_D, is_response);
		draft_derive(draft, header, FIELD_MAD_HopCount, hop_count(builder));
	}
}

/* Where the dissector will look for the attribute. */
static struct ml_span find_data(const struct builder *builder)
{
	struct ml_span mad = builder->mad;

	if (rmpp_is_packet(builder->class, mad) && rmpp_is_only_segment(mad))
		return ml_rmpp_segment_data(mad);
	return ml_mad_data(mad, builder->class,
			   ml_attribute_by_id(builder->class, ml_get(mad, MAD_AttributeID)));
}

static int put_table(struct builder *builder, struct encoded_message *message)
{
	const struct draft *draft = builder->draft;
	struct draft_part sa = part_of(builder, LAYOUT_SA), record = builder->attribute;
	size_t count = json_count(record.value, JSON_ARRAY), stride, size;
	struct ml_span data = find_data(builder);

	if (ml_get(builder->mad, MAD_MgmtClass) != CLASS_SubnAdm)
		return ml_fail(draft->error, "only the SA has tables, so %s takes one object",
			       record.layout->name);
	draft_derive(draft, &sa, FIELD_SA_AttributeOffset,
		     howmany(record.layout->size, ML_SA_OFFSET_UNIT));
	stride = ml_sa_record_stride(builder->mad, record.layout);
	if (!draft->is_exact && !part_of(builder, LAYOUT_RMPP).value) {
		size = DATA_AT_SubnAdm + count * stride;
		if (count * stride > (size_t)MAX_TABLE_MIB << 20)
			return ml_fail(draft->error, "the table exceeds %d MiB", MAX_TABLE_MIB);
		message->bytes = ml_span(calloc(1, MAX(size, ML_MAD_SIZE)), size);
		ml_copy(ml_span(message->bytes.data, message->bytes.data ? ML_MAD_SIZE : 0),
			builder->mad);
		free(builder->mad.data);
		if (!message->bytes.data)
			return ml_fail(draft->error, "out of memory");
		message->needs_segments = true;
		data = ml_from(message->bytes, DATA_AT_SubnAdm);
	}
	if (count && (count - 1) * stride >= data.size)
		return ml_fail(
			draft->error,
			"%zu records do not fit this segment; leave out RMPP to have it made",
			count);
	json_for_each(value, builder->attribute.value) {
		record.value = value;
		record.bytes = ml_slice(data, 0, stride);
		data = ml_from(data, stride);
		if (encode_fields(draft, &record))
			return -1;
	}
	return 0;
}

static int put_data(struct builder *builder, struct encoded_message *message)
{
	const struct draft *draft = builder->draft;
	struct draft_part *attribute = &builder->attribute;

	attribute->bytes = find_data(builder);
	if (draft->payload) {
		/* The last segment shows the whole message beside its own share. */
		if (json_count(attribute->value, JSON_OBJECT) &&
		    !rmpp_is_packet(builder->class, builder->mad))
			return ml_fail(draft->error, "give either a payload or the fields of %s",
				       attribute->key);
		return encode_hex(draft, "payload", draft->payload, attribute->bytes) < 0 ? -1 : 0;
	}
	if (json_is(attribute->value, JSON_ARRAY))
		return put_table(builder, message);
	if (!attribute->value ||
	    (json_is(attribute->value, JSON_OBJECT) && !json_count(attribute->value, JSON_OBJECT) &&
	     !role_is_response(builder->mad)))
		return 0;
	return encode_fields(draft, attribute);
}

int encode_message(const struct draft *draft, struct encoded_exchange *exchange,
		   struct encoded_message *message)
{
	struct builder builder = { .draft = draft, .mad = { calloc(1, ML_MAD_SIZE), ML_MAD_SIZE } };

	*message = (struct encoded_message){ .bytes = builder.mad };
	if (!builder.mad.data)
		return ml_fail(draft->error, "out of memory");
	builder.header = part_of(&builder, LAYOUT_MAD);
	if (find_attribute(&builder) || encode_reserved(draft, &builder.header) ||
	    settle_class(&builder))
		return -1;
	for (size_t i = 0; builder.class && i < builder.class->header_count; i++) {
		struct draft_part header = part_of(&builder, builder.class->headers[i]);

		if (encode_fields(draft, &header))
			return -1;
	}
	derive_header(&builder, exchange);
	return put_data(&builder, message);
}
