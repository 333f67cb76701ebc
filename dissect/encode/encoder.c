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

/* A key met before, since a search of the schema for each would be slow. */
#define KNOWN_KEYS 256
struct known_key {
	char key[ML_MAX_KEY];
	const struct ml_layout *layout;
};

struct encoder {
	const struct ml_schema *schema;
	ml_record_taker take;
	void *context;
	struct ml_exchange exchange;
	uint64_t next_ns;
	struct known_key known_keys[KNOWN_KEYS];

	struct ml_draft draft;
	int64_t wire_size, captured; /* -1 unless given */
	uint8_t packet[ML_RECORD_MAX], trailer[ML_RECORD_MAX / 2];
};

static int read_time(struct encoder *encoder, struct ml_json *value, struct ml_error *error)
{
	char number[64] = "";
	int64_t ns;

	if (ml_json_is(value, ML_JSON_REAL))
		snprintf(number, sizeof(number), "%.9f", value->real);
	else if (ml_json_is(value, ML_JSON_INTEGER))
		snprintf(number, sizeof(number), "%lld", (long long)value->integer);
	if (!ml_parse_seconds(ml_json_string(value) ?: number, &ns) || ns < 0 ||
	    ns / ML_NS_PER_SECOND > UINT32_MAX)
		return ml_fail(error, "frame.time takes seconds from 1970 to 2106, as in \"1.5\"");
	encoder->next_ns = ns;
	return 0;
}

static int read_size(const char *key, struct ml_json *value, int64_t *size, struct ml_error *error)
{
	*size = ml_json_is(value, ML_JSON_INTEGER) ? value->integer : -1;
	if (*size < 0 || *size > UINT32_MAX)
		return ml_fail(error, "frame.%s takes a number of bytes", key);
	return 0;
}

/* The dissector's own remarks, which come with a frame number, say nothing new. */
static int check_remark(struct ml_json *frame, const char *key, struct ml_error *error)
{
	const struct ml_frame_field *field = ml_frame_field_find(key, error);

	if (field && !ml_member(frame, "number"))
		return ml_fail(error, "frame.%s follows from the headers; set a field of those",
			       field->name);
	return field ? 0 : -1;
}

static int check_unique(struct ml_json *object, struct ml_error *error)
{
	const char *key = ml_json_repeated_key(object);

	return key ? ml_fail(error, "the key '%s' is there twice", key) : 0;
}

static int read_frame(struct encoder *encoder, struct ml_json *frame, struct ml_error *error)
{
	struct ml_json *truncated = ml_member(frame, "truncated");
	int status = 0;

	if (!ml_json_is(frame, ML_JSON_OBJECT))
		return ml_fail(error, "frame takes an object");
	if (check_unique(frame, error))
		return -1;
	ml_json_for_each(value, frame) {
		const char *key = value->key;

		if (strcasecmp(key, "time") == 0)
			status = read_time(encoder, value, error);
		else if (strcasecmp(key, "len") == 0)
			status = read_size(key, value, &encoder->wire_size, error);
		else if (strcasecmp(key, "cap_len") == 0)
			status = read_size(key, value, &encoder->captured, error);
		else if (strcasecmp(key, "variant") == 0)
			encoder->draft.variant = ml_json_string(value);
		else
			status = check_remark(frame, key, error);
		if (status)
			return -1;
	}
	encoder->draft.is_exact = ml_json_is(truncated, ML_JSON_BOOLEAN) && truncated->integer;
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

static const struct ml_layout *recall_layout(struct encoder *encoder, const char *key,
					     struct ml_error *error)
{
	struct known_key *known;
	size_t hash = 0;

	for (const char *letter = key; *letter; letter++)
		hash = hash * 31 + (uint8_t)*letter;
	known = &encoder->known_keys[hash % KNOWN_KEYS];
	if (!known->layout || strcmp(known->key, key) != 0) {
		known->layout = find_layout(encoder->schema, key, error);
		snprintf(known->key, sizeof(known->key), "%s", key);
	}
	return known->layout;
}

static int add_part(struct encoder *encoder, const char *key, struct ml_json *value,
		    struct ml_error *error)
{
	const struct ml_layout *layout = recall_layout(encoder, key, error);
	struct ml_draft *draft = &encoder->draft;

	if (!layout)
		return -1;
	if (draft->part_count == ML_COUNT(draft->parts))
		return ml_fail(error, "more than %zu layers", ML_COUNT(draft->parts));
	draft->parts[draft->part_count++] =
		(struct ml_part){ .layout = layout, .key = key, .value = value };
	return 0;
}

static int sort_members(struct encoder *encoder, struct ml_json *object, struct ml_error *error)
{
	struct ml_draft *draft = &encoder->draft;

	*draft = (struct ml_draft){ .schema = encoder->schema, .error = error };
	encoder->wire_size = encoder->captured = -1;
	if (!ml_json_count(object, ML_JSON_OBJECT))
		return ml_fail(error, "expected an object such as {\"PortInfo\": {\"LID\": 4}}");
	if (check_unique(object, error))
		return -1;
	ml_json_for_each(value, object) {
		const char *key = value->key;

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
	if (draft->reserved && !ml_json_is(draft->reserved, ML_JSON_OBJECT))
		return ml_fail(error, "reserved takes an object such as {\"MAD\": \"0001\"}");
	ml_json_for_each(value, draft->reserved) {
		const struct ml_layout *layout = recall_layout(encoder, value->key, error);

		if (layout != LAYOUT_MAD && !ml_is_link_layer(layout))
			return ml_fail(error,
				       "reserved takes MAD and the layers before it, not '%s'",
				       value->key);
	}
	return check_unique(draft->reserved, error);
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

static int encode_object(void *context, struct ml_json *object, struct ml_error *error)
{
	struct encoder *encoder = context;
	struct ml_message message = { 0 };
	int status = -1;

	if (!sort_members(encoder, object, error) &&
	    !ml_encode_message(&encoder->draft, &encoder->exchange, &message))
		status = (message.needs_segments ? emit_segments : emit)(encoder, message.bytes,
									 error);
	free(message.bytes.data);
	return status;
}

int ml_encode(const struct ml_input *input, const struct ml_schema *schema, ml_record_taker take,
	      void *context, struct ml_error *error)
{
	struct ml_source *source = ml_source_open(input, error);
	struct encoder *encoder = source ? calloc(1, sizeof(*encoder)) : NULL;
	int status = -1;

	if (encoder) {
		encoder->schema = schema;
		encoder->take = take;
		encoder->context = context;
		encoder->exchange = (struct ml_exchange){ .requester = 1, .target = 2 };
		status = ml_json_read(source, encode_object, encoder, error);
	} else if (source) {
		ml_fail(error, "%s: out of memory", input->path);
	}
	free(encoder);
	ml_source_close(source);
	return status;
}
