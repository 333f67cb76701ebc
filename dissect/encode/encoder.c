// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/encode/encoder.h"

#include <stdlib.h>
#include <sys/param.h>

#include "codec/rmpp.h"
#include "codec/suggest.h"
#include "codec/value.h"
#include "dissect/encode/input.h"
#include "dissect/encode/internal.h"
#include "dissect/filter/frame.h"

/* From one packet to the next, unless a time is given. */
#define DEFAULT_GAP_NS 1000

struct encoder {
	const struct ml_schema *schema;
	ml_record_taker take;
	void *context;
	struct ml_exchange exchange;
	uint64_t next_ns;
	json_t *layouts; /* indexes by the keys met so far */

	struct ml_draft draft;
	json_int_t wire_size, captured; /* -1 unless given */
	uint8_t packet[ML_RECORD_MAX], trailer[ML_RECORD_MAX / 2];
};

static int read_time(struct encoder *encoder, json_t *value, struct ml_error *error)
{
	char number[64];
	int64_t ns;

	snprintf(number, sizeof(number), "%.9f",
		 json_is_number(value) ? json_number_value(value) : -1);
	if (!ml_parse_seconds(json_string_value(value) ?: number, &ns) || ns < 0 ||
	    ns / ML_NS_PER_SECOND > UINT32_MAX)
		return ml_fail(error, "frame.time takes seconds from 1970 to 2106, as in \"1.5\"");
	encoder->next_ns = ns;
	return 0;
}

static int read_size(const char *key, json_t *value, json_int_t *size, struct ml_error *error)
{
	*size = json_integer_value(value);
	if (!json_is_integer(value) || *size < 0 || *size > UINT32_MAX)
		return ml_fail(error, "frame.%s takes a number of bytes", key);
	return 0;
}

/* The dissector's own remarks, which come with a frame number, say nothing new. */
static int check_remark(json_t *frame, const char *key, struct ml_error *error)
{
	const struct ml_frame_field *field = ml_frame_field_find(key, error);

	if (field && !ml_member(frame, "number"))
		return ml_fail(error, "frame.%s follows from the headers; set a field of those",
			       field->name);
	return field ? 0 : -1;
}

static int read_frame(struct encoder *encoder, json_t *frame, struct ml_error *error)
{
	const char *key;
	json_t *value;
	int status = 0;

	if (!json_is_object(frame))
		return ml_fail(error, "frame takes an object");
	json_object_foreach(frame, key, value) {
		if (strcasecmp(key, "time") == 0)
			status = read_time(encoder, value, error);
		else if (strcasecmp(key, "len") == 0)
			status = read_size(key, value, &encoder->wire_size, error);
		else if (strcasecmp(key, "cap_len") == 0)
			status = read_size(key, value, &encoder->captured, error);
		else if (strcasecmp(key, "variant") == 0)
			encoder->draft.variant = json_string_value(value);
		else
			status = check_remark(frame, key, error);
		if (status)
			return -1;
	}
	encoder->draft.is_exact = json_is_true(ml_member(frame, "truncated"));
	return 0;
}

/* "IPv4_2" is a second IPv4. */
static const struct ml_layout *find_layout(const struct ml_schema *schema, const char *key,
					   struct ml_error *error)
{
	static const char *const others[] = { "frame", "payload", "trailer", "reserved" };
	const struct ml_layout *layout = ml_layout_by_name(schema, key);
	struct ml_suggestion nearest = { .typed = key };
	const char *suffix = strrchr(key, '_');
	char stem[ML_MAX_KEY];
	uint64_t number;

	if (!layout && suffix && ml_number_parse(suffix + 1, &number)) {
		snprintf(stem, sizeof(stem), "%.*s", (int)(suffix - key), key);
		layout = ml_layout_by_name(schema, stem);
		layout = ml_is_link_layer(layout) ? layout : NULL;
	}
	if (layout && (layout->kind != ML_LAYOUT_STRUCT || ml_is_link_layer(layout)))
		return layout;
	if (layout) {
		ml_fail(error, "%s is neither a header nor an attribute", layout->name);
		return NULL;
	}
	for (size_t i = 0; i < ML_COUNT(others); i++)
		ml_suggest(&nearest, others[i]);
	for (size_t i = 0; i < schema->layout_count; i++)
		ml_suggest(&nearest, schema->layouts[i]->name);
	ml_fail(error, "no header or attribute '%s'%s", key, nearest.hint);
	return NULL;
}

static int add_part(struct encoder *encoder, const char *key, json_t *value, struct ml_error *error)
{
	json_t *index = json_object_get(encoder->layouts, key);
	const struct ml_layout *layout = index ? encoder->schema->layouts[json_integer_value(index)]
					       : find_layout(encoder->schema, key, error);
	struct ml_draft *draft = &encoder->draft;

	if (!layout)
		return -1;
	if (!index)
		json_object_set_new(encoder->layouts, key, json_integer(layout->index));
	if (draft->part_count == ML_COUNT(draft->parts))
		return ml_fail(error, "more than %zu layers", ML_COUNT(draft->parts));
	draft->parts[draft->part_count++] =
		(struct ml_part){ .layout = layout, .key = key, .value = value };
	return 0;
}

static int sort_members(struct encoder *encoder, json_t *object, struct ml_error *error)
{
	struct ml_draft *draft = &encoder->draft;
	const char *key;
	json_t *value;

	*draft = (struct ml_draft){ .schema = encoder->schema, .error = error };
	encoder->wire_size = encoder->captured = -1;
	if (!json_object_size(object))
		return ml_fail(error, "expected an object such as {\"PortInfo\": {\"LID\": 4}}");
	json_object_foreach(object, key, value) {
		if (strcasecmp(key, "payload") == 0)
			draft->payload = value;
		else if (strcasecmp(key, "trailer") == 0)
			draft->trailer = value;
		else if (strcasecmp(key, "reserved") == 0)
			draft->reserved = value;
		else if (strcasecmp(key, "frame") == 0 ? read_frame(encoder, value, error)
						       : add_part(encoder, key, value, error))
			return -1;
	}
	if (draft->reserved && !json_is_object(draft->reserved))
		return ml_fail(error, "reserved takes an object such as {\"MAD\": \"0001\"}");
	json_object_foreach(draft->reserved, key, value) {
		const struct ml_layout *layout = find_layout(encoder->schema, key, error);

		if (layout != LAYOUT_MAD && !ml_is_link_layer(layout))
			return ml_fail(error,
				       "reserved takes MAD and the layers before it, not '%s'",
				       key);
	}
	return 0;
}

/* A trailer ends the captured bytes, even where that leaves less than a whole MAD. */
static int end_packet(struct encoder *encoder, struct ml_record *record, struct ml_error *error)
{
	struct ml_draft *draft = &encoder->draft;
	ssize_t trailer =
		ml_encode_hex(draft, "trailer", draft->trailer, ML_SPAN(encoder->trailer));
	size_t whole = record->bytes.size + trailer, size = whole;

	if (trailer < 0)
		return -1;
	if (encoder->captured >= 0)
		size = encoder->captured;
	if (size > whole || size < (size_t)trailer)
		return ml_fail(error, "frame.cap_len must be from %zd to %zu here", trailer, whole);
	memcpy(encoder->packet + size - trailer, encoder->trailer, trailer);
	record->bytes.size = size;
	record->wire_size = encoder->wire_size < 0 ? whole : (size_t)encoder->wire_size;
	return 0;
}

static int emit(struct encoder *encoder, struct ml_span mad, struct ml_error *error)
{
	struct ml_record record = { .unix_ns = encoder->next_ns };

	if (ml_encode_layers(&encoder->draft, &encoder->exchange, mad, encoder->packet, &record) ||
	    end_packet(encoder, &record, error))
		return -1;
	encoder->next_ns += DEFAULT_GAP_NS;
	return encoder->take(encoder->context, &record, error);
}

static int emit_segments(struct encoder *encoder, struct ml_span message, struct ml_error *error)
{
	uint8_t segment[ML_MAD_SIZE];

	for (uint32_t number = 1; number <= ml_rmpp_segment_count(message); number++) {
		ml_rmpp_segment(segment, message, number);
		if (emit(encoder, ML_SPAN(segment), error))
			return -1;
	}
	return 0;
}

static int encode_object(struct encoder *encoder, json_t *object, struct ml_error *error)
{
	struct ml_message message = { 0 };
	int status = -1;

	if (!sort_members(encoder, object, error) &&
	    !ml_encode_message(&encoder->draft, &encoder->exchange, &message))
		status = (message.needs_segments ? emit_segments : emit)(encoder, message.bytes,
									 error);
	free(message.bytes.data);
	return status;
}

static int encode_value(struct encoder *encoder, json_t *value, struct ml_error *error)
{
	if (!json_is_array(value))
		return encode_object(encoder, value, error);
	for (size_t i = 0; i < json_array_size(value); i++) {
		if (encode_object(encoder, json_array_get(value, i), error))
			return ml_fail(error, "element %zu: %s", i + 1, error->message);
	}
	return 0;
}

static int encode_values(struct encoder *encoder, struct ml_json_input *input,
			 struct ml_error *error)
{
	json_t *value;
	int status;

	while ((status = ml_json_next(input, &value, error)) > 0) {
		status = encode_value(encoder, value, error);
		json_decref(value);
		if (status)
			return ml_fail(error, "%s:%lu: %s", ml_source_name(input->source),
				       input->first_line, error->message);
	}
	return status;
}

int ml_encode(const struct ml_input *input, const struct ml_schema *schema, ml_record_taker take,
	      void *context, struct ml_error *error)
{
	struct ml_json_input json = { .source = ml_source_open(input, error) };
	struct encoder *encoder = json.source ? calloc(1, sizeof(*encoder)) : NULL;
	int status = -1;

	if (encoder) {
		encoder->schema = schema;
		encoder->take = take;
		encoder->context = context;
		encoder->exchange = (struct ml_exchange){ .requester = 1, .target = 2 };
		encoder->layouts = json_object();
		status = encode_values(encoder, &json, error);
		json_decref(encoder->layouts);
	} else if (json.source) {
		ml_fail(error, "%s: out of memory", input->path);
	}
	free(encoder);
	free(json.line);
	ml_source_close(json.source);
	return status;
}
