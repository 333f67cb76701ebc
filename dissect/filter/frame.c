// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/filter/frame.h"

#include "base/suggest.h"
#include "dissect/analysis/nodes.h"
#include "dissect/analysis/port.h"

#define UNUSED __attribute__((unused))

/* Defines get_NAME(), for a value that is there if @condition holds of the dissection d. */
#define NUMBER(name, condition, expression)                                            \
	static bool get_##name(const struct dissection *d, struct column_value *value, \
			       char *room UNUSED)                                      \
	{                                                                              \
		value->number = (expression);                                          \
		return (condition);                                                    \
	}

/* The same for text, which @put writes in room. */
#define TEXT(name, condition, put)                                                                 \
	static bool get_##name(const struct dissection *d, struct column_value *value, char *room) \
	{                                                                                          \
		if (!(condition))                                                                  \
			return false;                                                              \
		value->bytes = ml_span(room, (put)-room);                                          \
		return true;                                                                       \
	}

static bool is_answer(const struct dissection *d)
{
	return d->request && d->role == ROLE_RESPONSE;
}

static bool has_header(const struct dissection *d)
{
	return d->packet.mad.size >= SIZEOF_MAD;
}

static bool is_unanswered(const struct dissection *d)
{
	return d->role == ROLE_REQUEST &&
	       ml_table_find(d->unanswered, d->request ?: d->packet.record.number);
}

static uint64_t guid_of(const struct known_node *node)
{
	return node ? node->guid : 0;
}

static char *put_plain_name(char *p, const struct known_node *node)
{
	struct ml_span name = known_node_name(node);

	return put(p, name.data, name.size);
}

NUMBER(number, true, d->packet.record.number)
NUMBER(time, true, d->packet.record.unix_ns)
NUMBER(time_relative, true, d->relative_ns)
NUMBER(time_delta, true, d->packet.delta_ns)
NUMBER(unanswered, is_unanswered(d), 1)
NUMBER(source_guid, guid_of(d->from_node), guid_of(d->from_node))
NUMBER(destination_guid, guid_of(d->to_node), guid_of(d->to_node))
NUMBER(len, true, d->packet.wire_size)
NUMBER(cap_len, true, d->packet.wire.size)
NUMBER(truncated, d->packet.mad.size < ML_MAD_SIZE, 1)
NUMBER(bad_icrc, packet_bad_crcs(&d->packet) & BAD_ICRC, 1)
NUMBER(bad_vcrc, packet_bad_crcs(&d->packet) & BAD_VCRC, 1)
NUMBER(is_request, d->role == ROLE_REQUEST, 1)
NUMBER(is_response, d->role == ROLE_RESPONSE, 1)
NUMBER(request, d->request, d->request)
NUMBER(copy_of, d->original, d->original)
NUMBER(retries, d->retries, d->retries)
NUMBER(latency, is_answer(d), d->latency_ns)
NUMBER(records, d->images.is_table, d->images.count)
NUMBER(variant_assumed, d->images.variant_is_assumed, 1)
TEXT(source, true, put_place(room, &d->from))
TEXT(destination, true, put_place(room, &d->to))
TEXT(source_name, known_node_name(d->from_node).size, put_plain_name(room, d->from_node))
TEXT(destination_name, known_node_name(d->to_node).size, put_plain_name(room, d->to_node))
TEXT(class, has_header(d), put_class(room, d->packet.class, ml_get(d->packet.mad, MAD_MgmtClass)))
TEXT(method, has_header(d), put_method(room, d->packet.class, ml_get(d->packet.mad, MAD_Method)))
TEXT(attribute, has_header(d),
     put_attribute(room, d->packet.attribute, ml_get(d->packet.mad, MAD_AttributeID)))
TEXT(status, ml_mad_status(d->packet.mad),
     put_status(room, d->packet.class, ml_mad_status(d->packet.mad)))
TEXT(variant, d->images.count && d->packet.attribute->variant_count,
     put_name(room, d->packet.attribute->variants[d->images.variant]))

static bool get_link(const struct dissection *d, struct column_value *value, char *room)
{
	struct port_link link;
	struct ml_span info = dissection_port(d, &link);

	if (!info.size || !port_has_link(info, &link))
		return false;
	value->bytes = ml_span(room, put_link(room, link.width, link.speed) - room);
	return true;
}

static frame_getter *const get_nodes[] = { get_source, get_source_name, get_destination,
					   get_destination_name, NULL };
static frame_getter *const get_guids[] = { get_source_guid, get_destination_guid, NULL };

const struct frame_field frame_fields[] = {
	{ "number", FRAME_NUMBER, 0, true, .get = get_number },
	{ "time", FRAME_DATE, 0, true, .get = get_time },
	{ "time_epoch", FRAME_DATE, 0, false, .get = get_time },
	{ "time_relative", FRAME_TIME, 0, false, .get = get_time_relative },
	{ "time_delta", FRAME_TIME, 0, false, .get = get_time_delta },
	{ "time_delta_displayed", FRAME_TIME, 0, false, .get = get_time, .is_since_shown = true },
	{ "len", FRAME_NUMBER, 0, false, .get = get_len },
	{ "cap_len", FRAME_NUMBER, 0, false, .get = get_cap_len },
	{ "truncated", FRAME_FLAG, 0, true, .get = get_truncated },
	{ "bad_icrc", FRAME_FLAG, 0, false, .get = get_bad_icrc },
	{ "bad_vcrc", FRAME_FLAG, 0, false, .get = get_bad_vcrc },
	{ "source", FRAME_TEXT, TRACK_NODES, true, .get = get_source },
	{ "source_name", FRAME_TEXT, TRACK_NODES, true, .get = get_source_name },
	{ "destination", FRAME_TEXT, TRACK_NODES, true, .get = get_destination },
	{ "destination_name", FRAME_TEXT, TRACK_NODES, true, .get = get_destination_name },
	{ "node", FRAME_TEXT, TRACK_NODES, false, .several = get_nodes },
	{ "node_guid", FRAME_GUID, TRACK_NODES, false, .several = get_guids },
	{ "class", FRAME_TEXT, 0, true, .get = get_class },
	{ "method", FRAME_TEXT, 0, true, .get = get_method },
	{ "attribute", FRAME_TEXT, 0, true, .get = get_attribute },
	{ "status", FRAME_TEXT, 0, true, .get = get_status },
	{ "is_request", FRAME_FLAG, 0, false, .get = get_is_request },
	{ "is_response", FRAME_FLAG, 0, false, .get = get_is_response },
	{ "request", FRAME_NUMBER, TRACK_TRANSACTIONS, true, .get = get_request },
	{ "unanswered", FRAME_FLAG, TRACK_TRANSACTIONS | TRACK_AHEAD, false,
	  .get = get_unanswered },
	{ "retries", FRAME_NUMBER, TRACK_TRANSACTIONS, true, .get = get_retries },
	{ "latency", FRAME_TIME, TRACK_TRANSACTIONS, true, .get = get_latency },
	{ "copy_of", FRAME_NUMBER, 0, true, .get = get_copy_of },
	{ "records", FRAME_NUMBER, TRACK_RMPP, true, .get = get_records },
	{ "link", FRAME_TEXT, TRACK_NODES, true, .get = get_link },
	{ "variant", FRAME_TEXT, TRACK_NODES, true, .get = get_variant },
	{ "variant_assumed", FRAME_FLAG, TRACK_NODES, true, .get = get_variant_assumed },
	{ 0 },
};

const struct frame_field *frame_field_find(const char *name, struct ml_error *error)
{
	struct ml_suggestion nearest = { .typed = name };

	for (const struct frame_field *field = frame_fields; field->name; field++) {
		if (strcasecmp(field->name, name) == 0)
			return field;
	}
	for (const struct frame_field *field = frame_fields; field->name; field++)
		ml_suggest(&nearest, field->name);
	ml_fail(error, "frame has no field '%s'%s", name, nearest.hint);
	return NULL;
}
