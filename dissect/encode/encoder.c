// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/encode/encoder.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/progress.h"
#include "base/quantity.h"
#include "base/suggest.h"
#include "codec/rmpp.h"
#include "codec/value.h"
#include "dissect/encode/input.h"
#include "dissect/encode/internal.h"
#include "dissect/filter/frame.h"

/* From one packet to the next, unless a time is given. */
#define DEFAULT_GAP_NS 1000

#define PACKETS_PER_PROGRESS 1024

/* A key met before, since a search of the schema for each would be slow. */
#define KNOWN_KEYS 256
struct known_key {
	char key[JSON_MAX_KEY];
	const struct ml_layout *layout;
};

struct encoder {
	const struct ml_source *source;
	uint64_t packets;
	const struct ml_schema *schema;
	record_taker take;
	void *context;
	struct encoded_exchange exchange;
	uint64_t next_ns;
	struct known_key known_keys[KNOWN_KEYS];

	struct draft draft;
	int64_t wire_size, captured; /* -1 unless given */
	uint8_t packet[RECORD_MAX], trailer[RECORD_MAX / 2];
};

static int read_time(struct encoder *encoder, struct json *value, struct ml_error *error)
{
	char number[64] = "";
	int64_t ns;

	if (json_is(value, JSON_REAL))
		snprintf(number, sizeof(number), "%.9f", value->real);
	else if (json_is(value, JSON_INTEGER))
		snprintf(number, sizeof(number), "%lld", (long long)value->integer);
	if (!ml_seconds_parse(json_string(value) ?: number, &ns) || ns < 0 ||
	    ns / ML_NS_PER_S > UINT32_MAX)
		return ml_fail(error, "frame.time takes seconds from 1970 to 2106, as in \"1.5\"");
	encoder->next_ns = ns;
	return 0;
}

static int read_size(const char *key, struct json *value, int64_t *size, struct ml_error *error)
{
	*size = json_is(value, JSON_INTEGER) ? value->integer : -1;
	if (*size < 0 || *size > UINT32_MAX)
		return ml_fail(error, "frame.%s takes a number of bytes", key);
	return 0;
}

/* The dissector's own remarks, which come with a frame number, say nothing new. */
static int check_remark(struct json *frame, const char *key, struct ml_error *error)
{
	const struct frame_field *field = frame_field_find(key, error);

	if (field && !json_member(frame, "number"))
		return ml_fail(error, "frame.%s follows from the headers; set a field of those",
			       field->name);
	return field ? 0 : -1;
}

static int check_unique(struct json *object, struct ml_error *error)
{
	const char *key = json_repeated_key(object);

	return key ? ml_fail(error, "the key '%s' is there twice", key) : 0;
}

static int read_frame(struct encoder *encoder, struct json *frame, struct ml_error *error)
{
	struct json *truncated = json_member(frame, "truncated");
	int status = 0;

	if (!json_is(frame, JSON_OBJECT))
		return ml_fail(error, "frame takes an object");
	if (check_unique(frame, error))
		return -1;
	json_for_each(value, frame) {
		const char *key = value->key;

		if (strcasecmp(key, "time") == 0)
			status = read_time(encoder, value, error);
		else if (strcasecmp(key, "len") == 0)
			status = read_size(key, value, &encoder->wire_size, error);
		else if (strcasecmp(key, "cap_len") == 0)
			status = read_size(key, value, &encoder->captured, error);
		else if (strcasecmp(key, "variant") == 0)
			encoder->draft.variant = json_string(value);
		else
			status = check_remark(frame, key, error);
		if (status)
			return -1;
	}
	encoder->draft.is_exact = json_is(truncated, JSON_BOOLEAN) && truncated->integer;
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
	char stem[JSON_MAX_KEY];
	uint64_t number;

	if (!layout && suffix && ml_number_parse(suffix + 1, &number)) {
		snprintf(stem, sizeof(stem), "%.*s", (int)(suffix - key), key);
		layout = ml_layout_by_name(schema, stem);
		layout = layer_is_link(layout) ? layout : NULL;
	}
	if (layout && (layout->kind != ML_LAYOUT_STRUCT || layer_is_link(layout)))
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

static int add_part(struct encoder *encoder, const char *key, struct json *value,
		    struct ml_error *error)
{
	const struct ml_layout *layout = recall_layout(encoder, key, error);
	struct draft *draft = &encoder->draft;

	if (!layout)
		return -1;
	if (draft->part_count == ML_COUNT(draft->parts))
		return ml_fail(error, "more than %zu layers", ML_COUNT(draft->parts));
	draft->parts[draft->part_count++] =
		(struct draft_part){ .layout = layout, .key = key, .value = value };
	return 0;
}

static int sort_members(struct encoder *encoder, struct json *object, struct ml_error *error)
{
	struct draft *draft = &encoder->draft;

	*draft = (struct draft){ .schema = encoder->schema, .error = error };
	encoder->wire_size = encoder->captured = -1;
	if (!json_count(object, JSON_OBJECT))
		return ml_fail(error, "expected an object such as {\"PortInfo\": {\"LID\": 4}}");
	if (check_unique(object, error))
		return -1;
	json_for_each(value, object) {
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
	if (draft->reserved && !json_is(draft->reserved, JSON_OBJECT))
		return ml_fail(error, "reserved takes an object such as {\"MAD\": \"0001\"}");
	json_for_each(value, draft->reserved) {
		const struct ml_layout *layout = recall_layout(encoder, value->key, error);

		if (layout != LAYOUT_MAD && !layer_is_link(layout))
			return ml_fail(error,
				       "reserved takes MAD and the layers before it, not '%s'",
				       value->key);
	}
	return check_unique(draft->reserved, error);
}

/* A trailer ends the captured bytes, even where that leaves less than a whole MAD. */
static int end_packet(struct encoder *encoder, struct capture_record *record,
		      struct ml_error *error)
{
	struct draft *draft = &encoder->draft;
	ssize_t trailer = encode_hex(draft, "trailer", draft->trailer, ML_SPAN(encoder->trailer));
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

static void show_progress(const struct encoder *encoder)
{
	int percent = ml_source_progress(encoder->source);

	if (percent < 0)
		ml_progress_show("%" PRIu64 " packets", encoder->packets);
	else
		ml_progress_show("%d%%, %" PRIu64 " packets", percent, encoder->packets);
}

static int emit(struct encoder *encoder, struct ml_span mad, struct ml_error *error)
{
	struct capture_record record = { .unix_ns = encoder->next_ns };

	if (encode_layers(&encoder->draft, &encoder->exchange, mad, encoder->packet, &record) ||
	    end_packet(encoder, &record, error))
		return -1;
	encoder->next_ns += DEFAULT_GAP_NS;
	if (++encoder->packets % PACKETS_PER_PROGRESS == 0)
		show_progress(encoder);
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

static int encode_object(void *context, struct json *object, struct ml_error *error)
{
	struct encoder *encoder = context;
	struct encoded_message message = { 0 };
	int status = -1;

	if (!sort_members(encoder, object, error) &&
	    !encode_message(&encoder->draft, &encoder->exchange, &message))
		status = (message.needs_segments ? emit_segments : emit)(encoder, message.bytes,
									 error);
	free(message.bytes.data);
	return status;
}

int encode_input(const struct ml_input *input, const struct ml_schema *schema, record_taker take,
		 void *context, struct ml_error *error)
{
	struct ml_source *source = ml_source_open_text(input, error);
	struct encoder *encoder = source ? calloc(1, sizeof(*encoder)) : NULL;
	int status = -1;

	if (encoder) {
		encoder->source = source;
		encoder->schema = schema;
		encoder->take = take;
		encoder->context = context;
		encoder->exchange = (struct encoded_exchange){ .requester = 1, .target = 2 };
		status = json_read(source, encode_object, encoder, error);
	} else if (source) {
		ml_fail(error, "%s: out of memory", input->path);
	}
	ml_progress_clear();
	free(encoder);
	ml_source_close(source);
	return status;
}
