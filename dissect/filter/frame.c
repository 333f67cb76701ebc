// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/filter/frame.h"

#include "codec/suggest.h"
#include "dissect/analysis/nodes.h"
#include "dissect/analysis/port.h"

#define UNUSED __attribute__((unused))

/* Defines get_NAME(), for a value that is there if @condition holds of the dissection d. */
#define NUMBER(name, condition, expression)                                           \
	static bool get_##name(const struct ml_dissection *d, struct ml_value *value, \
			       char *room UNUSED)                                     \
	{                                                                             \
		value->number = (expression);                                         \
		return (condition);                                                   \
	}

/* The same for text, which @put writes in room. */
#define TEXT(name, condition, put)                                                                \
	static bool get_##name(const struct ml_dissection *d, struct ml_value *value, char *room) \
	{                                                                                         \
		if (!(condition))                                                                 \
			return false;                                                             \
		value->bytes = ml_span(room, (put)-room);                                         \
		return true;                                                                      \
	}

static bool is_answer(const struct ml_dissection *d)
{
	return d->request && d->role == ML_ROLE_RESPONSE;
}

static bool has_header(const struct ml_dissection *d)
{
	return d->packet.mad.size >= SIZEOF_MAD;
}

static char *put_node_name(char *p, const struct ml_node *node)
{
	struct ml_span name = ml_node_name(node);

	return ml_put(p, name.data, name.size);
}

NUMBER(number, true, d->packet.record.number)
NUMBER(time, true, d->packet.record.unix_ns)
NUMBER(time_relative, true, d->relative_ns)
NUMBER(len, true, d->packet.wire_size)
NUMBER(cap_len, true, d->packet.wire.size)
NUMBER(truncated, d->packet.mad.size < ML_MAD_SIZE, 1)
NUMBER(bad_icrc, ml_packet_bad_crcs(&d->packet) & ML_BAD_ICRC, 1)
NUMBER(bad_vcrc, ml_packet_bad_crcs(&d->packet) & ML_BAD_VCRC, 1)
NUMBER(is_request, d->role == ML_ROLE_REQUEST, 1)
NUMBER(is_response, d->role == ML_ROLE_RESPONSE, 1)
NUMBER(request, d->request, d->request)
NUMBER(copy_of, d->original, d->original)
NUMBER(retries, d->retries, d->retries)
NUMBER(latency, is_answer(d), d->latency_ns)
NUMBER(records, d->images.is_table, d->images.count)
NUMBER(variant_assumed, d->images.variant_is_assumed, 1)
TEXT(source, true, ml_put_place(room, &d->from))
TEXT(destination, true, ml_put_place(room, &d->to))
TEXT(source_name, ml_node_name(d->from_node).size, put_node_name(room, d->from_node))
TEXT(destination_name, ml_node_name(d->to_node).size, put_node_name(room, d->to_node))
TEXT(class, has_header(d),
     ml_put_class(room, d->packet.class, ml_get(d->packet.mad, MAD_MgmtClass)))
TEXT(method, has_header(d), ml_put_method(room, d->packet.class, ml_get(d->packet.mad, MAD_Method)))
TEXT(attribute, has_header(d),
     ml_put_attribute(room, d->packet.attribute, ml_get(d->packet.mad, MAD_AttributeID)))
TEXT(status, ml_mad_status(d->packet.mad),
     ml_put_status(room, d->packet.class, ml_mad_status(d->packet.mad)))
TEXT(variant, d->images.count && d->packet.attribute->variant_count,
     ml_put_name(room, d->packet.attribute->variants[d->images.variant]))

static bool get_link(const struct ml_dissection *d, struct ml_value *value, char *room)
{
	struct ml_port_link link;
	struct ml_span info = ml_packet_port(d, &link);

	if (!info.size || !ml_port_has_link(info, &link))
		return false;
	value->bytes = ml_span(room, ml_put_link(room, link.width, link.speed) - room);
	return true;
}

const struct ml_frame_field ml_frame_fields[] = {
	{ "number", ML_FRAME_NUMBER, 0, true, get_number },
	{ "time", ML_FRAME_DATE, 0, true, get_time },
	{ "time_epoch", ML_FRAME_DATE, 0, false, get_time },
	{ "time_relative", ML_FRAME_TIME, 0, false, get_time_relative },
	{ "len", ML_FRAME_NUMBER, 0, false, get_len },
	{ "cap_len", ML_FRAME_NUMBER, 0, false, get_cap_len },
	{ "truncated", ML_FRAME_FLAG, 0, true, get_truncated },
	{ "bad_icrc", ML_FRAME_FLAG, 0, false, get_bad_icrc },
	{ "bad_vcrc", ML_FRAME_FLAG, 0, false, get_bad_vcrc },
	{ "source", ML_FRAME_TEXT, ML_TRACK_NODES, true, get_source },
	{ "source_name", ML_FRAME_TEXT, ML_TRACK_NODES, true, get_source_name },
	{ "destination", ML_FRAME_TEXT, ML_TRACK_NODES, true, get_destination },
	{ "destination_name", ML_FRAME_TEXT, ML_TRACK_NODES, true, get_destination_name },
	{ "class", ML_FRAME_TEXT, 0, true, get_class },
	{ "method", ML_FRAME_TEXT, 0, true, get_method },
	{ "attribute", ML_FRAME_TEXT, 0, true, get_attribute },
	{ "status", ML_FRAME_TEXT, 0, true, get_status },
	{ "is_request", ML_FRAME_FLAG, 0, false, get_is_request },
	{ "is_response", ML_FRAME_FLAG, 0, false, get_is_response },
	{ "request", ML_FRAME_NUMBER, ML_TRACK_TRANSACTIONS, true, get_request },
	{ "retries", ML_FRAME_NUMBER, ML_TRACK_TRANSACTIONS, true, get_retries },
	{ "latency", ML_FRAME_TIME, ML_TRACK_TRANSACTIONS, true, get_latency },
	{ "copy_of", ML_FRAME_NUMBER, 0, true, get_copy_of },
	{ "records", ML_FRAME_NUMBER, ML_TRACK_RMPP, true, get_records },
	{ "link", ML_FRAME_TEXT, ML_TRACK_NODES, true, get_link },
	{ "variant", ML_FRAME_TEXT, ML_TRACK_NODES, true, get_variant },
	{ "variant_assumed", ML_FRAME_FLAG, ML_TRACK_NODES, true, get_variant_assumed },
	{ 0 },
};

const struct ml_frame_field *ml_frame_field_find(const char *name, struct ml_error *error)
{
	struct ml_suggestion nearest = { .typed = name };

	for (const struct ml_frame_field *field = ml_frame_fields; field->name; field++) {
		if (strcasecmp(field->name, name) == 0)
			return field;
	}
	for (const struct ml_frame_field *field = ml_frame_fields; field->name; field++)
		ml_suggest(&nearest, field->name);
	ml_fail(error, "frame has no field '%s'%s", name, nearest.hint);
	return NULL;
}
