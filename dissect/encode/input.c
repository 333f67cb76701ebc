// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/encode/input.h"

#include <stdalign.h>
#include <stdlib.h>
#include <sys/param.h>
#include <yajl/yajl_parse.h>

/* Enough for 150,000 PortInfoRecords with every field. */
#define MAX_VALUE_MIB 384
#define MAX_TOKEN_MIB 1
#define MAX_DEPTH 64
#define MAX_MEMBERS 2048
#define MAX_KEY 1024

/* A record is in an array, which is in a packet's object. */
#define RECORD_DEPTH 2

struct json_reader {
	struct ml_source *source;
	json_taker take;
	void *context;
	struct ml_error *error;

	struct ml_span text; /* what is left of the last piece read */
	unsigned long line, column;
	bool at_line_end;

	yajl_handle parser; /* one for each outermost value */
	bool is_done, has_failed;
	size_t token_size;
	bool in_list; /* the outermost value is an array, whose elements are taken one by one */
	size_t elements;

	/* The value that is being built. */
	unsigned long first_line;
	char *bytes;
	size_t size, room;
	size_t key_room; /* of the key that waits after @size for its value */
	size_t depth, open[MAX_DEPTH];
	bool has_payload;
};

static struct json *value_at(const struct json_reader *reader, size_t offset)
{
	return (void *)(reader->bytes + offset);
}

/* yajl's callbacks return false to stop it. This one follows ml_fail(). */
static bool stop_on_failure(struct json_reader *reader)
{
	struct ml_error *error = reader->error;

	if (reader->in_list)
		ml_fail(error, "element %zu: %s", reader->elements + 1, error->message);
	ml_fail(error, "%s:%lu: %s", ml_source_name(reader->source), reader->first_line,
		error->message);
	reader->has_failed = true;
	return false;
}

static bool grow(struct json_reader *reader, size_t needed)
{
	size_t limit = (size_t)MAX_VALUE_MIB << 20, room = MIN(2 * needed, limit);
	char *bytes;

	if (needed > limit) {
		ml_fail(reader->error, "the object takes more than %d MiB of memory",
			MAX_VALUE_MIB);
		return stop_on_failure(reader);
	}
	bytes = realloc(reader->bytes, room);
	if (!bytes) {
		ml_fail(reader->error, "out of memory");
		return stop_on_failure(reader);
	}
	reader->bytes = bytes;
	reader->room = room;
	return true;
}

/* Makes room for the next value's header and key, and for @size bytes after them. */
ML_INLINE bool reserve(struct json_reader *reader, size_t size)
{
	size_t needed = reader->size + sizeof(struct json) + reader->key_room + size;

	reader->token_size = 0;
	return needed <= reader->room || grow(reader, needed);
}

ML_INLINE size_t text_room(size_t length)
{
	return roundup(length + 1, alignof(struct json));
}

ML_INLINE bool put_text(struct json_reader *reader, char *to, const unsigned char *text,
			size_t length)
{
	memcpy(to, text, length);
	to[length] = '\0';
	if (strlen(to) == length)
		return true;
	ml_fail(reader->error, "a string holds \\u0000");
	return stop_on_failure(reader);
}

/* NULL on failure. */
ML_INLINE struct json *add_value(struct json_reader *reader, enum json_type type, size_t text_size)
{
	struct json *value;

	if (reader->depth)
		value_at(reader, reader->open[reader->depth - 1])->count++;
	else
		reader->first_line = reader->line;
	if (!reserve(reader, text_size))
		return NULL;
	value = value_at(reader, reader->size);
	value->size = sizeof(*value) + reader->key_room + text_size;
	value->key_room = reader->key_room;
	value->type = type;
	value->integer = 0;
	reader->size += value->size;
	reader->key_room = 0;
	return value;
}

static bool hand_over(struct json_reader *reader)
{
	reader->size = 0;
	reader->has_payload = false;
	if (reader->take(reader->context, value_at(reader, 0), reader->error))
		return stop_on_failure(reader);
	reader->elements++;
	reader->is_done = !reader->in_list;
	return reader->in_list;
}

/* The last segment of a table shows every record after its payload, and only that is encoded. */
static void drop_record(struct json_reader *reader)
{
	size_t offset = reader->open[reader->depth - 1];
	struct json *records = value_at(reader, offset);

	if (records->type != JSON_ARRAY)
		return;
	records->count = 0;
	reader->size = offset + sizeof(*records) + records->key_room;
}

ML_INLINE bool end_value(struct json_reader *reader)
{
	if (reader->has_payload && reader->depth == RECORD_DEPTH)
		drop_record(reader);
	return reader->depth || hand_over(reader);
}

ML_INLINE bool add_integer(struct json_reader *reader, enum json_type type, int64_t integer)
{
	struct json *value = add_value(reader, type, 0);

	if (!value)
		return false;
	value->integer = integer;
	return end_value(reader);
}

static int on_null(void *reader)
{
	return add_integer(reader, JSON_NULL, 0);
}

static int on_boolean(void *reader, int truth)
{
	return add_integer(reader, JSON_BOOLEAN, truth != 0);
}

static int on_integer(void *reader, long long integer)
{
	return add_integer(reader, JSON_INTEGER, integer);
}

static int on_real(void *reader, double real)
{
	struct json *value = add_value(reader, JSON_REAL, 0);

	if (!value)
		return false;
	value->real = real;
	return end_value(reader);
}

static int on_string(void *reader, const unsigned char *text, size_t length)
{
	struct json *value = add_value(reader, JSON_STRING, text_room(length));

	if (!value || !put_text(reader, value->key + value->key_room, text, length))
		return false;
	value->count = length;
	return end_value(reader);
}

static int on_key(void *context, const unsigned char *key, size_t length)
{
	struct json_reader *reader = context;

	if (length > MAX_KEY) {
		ml_fail(reader->error, "a key is longer than %d bytes", MAX_KEY);
		return stop_on_failure(reader);
	}
	if (value_at(reader, reader->open[reader->depth - 1])->count == MAX_MEMBERS) {
		ml_fail(reader->error, "an object has more than %d members", MAX_MEMBERS);
		return stop_on_failure(reader);
	}
	if (reader->depth == 1 && length == strlen("payload") && !memcmp(key, "payload", length))
		reader->has_payload = true;
	reader->key_room = text_room(length);
	return reserve(reader, 0) &&
	       put_text(reader, value_at(reader, reader->size)->key, key, length);
}

static bool open_value(struct json_reader *reader, enum json_type type)
{
	size_t offset = reader->size;

	if (reader->depth == MAX_DEPTH) {
		ml_fail(reader->error, "values are nested to a depth of more than %d", MAX_DEPTH);
		return stop_on_failure(reader);
	}
	if (!add_value(reader, type, 0))
		return false;
	reader->open[reader->depth++] = offset;
	return true;
}

static int on_object(void *reader)
{
	return open_value(reader, JSON_OBJECT);
}

static int on_array(void *context)
{
	struct json_reader *reader = context;

	if (reader->depth || reader->in_list)
		return open_value(reader, JSON_ARRAY);
	reader->in_list = true;
	reader->elements = 0;
	return true;
}

static int on_end(void *context)
{
	struct json_reader *reader = context;
	size_t offset;

	if (!reader->depth) {
		reader->in_list = false;
		reader->is_done = true;
		return false;
	}
	offset = reader->open[--reader->depth];
	value_at(reader, offset)->size = reader->size - offset;
	return end_value(reader);
}

static const yajl_callbacks callbacks = {
	.yajl_null = on_null,
	.yajl_boolean = on_boolean,
	.yajl_integer = on_integer,
	.yajl_double = on_real,
	.yajl_string = on_string,
	.yajl_start_map = on_object,
	.yajl_map_key = on_key,
	.yajl_end_map = on_end,
	.yajl_start_array = on_array,
	.yajl_end_array = on_end,
};

/* False at the end. A piece of text never goes past the end of a line. */
static bool has_text(struct json_reader *reader)
{
	if (reader->text.size)
		return true;
	reader->text = ml_source_take_to_newline(reader->source);
	if (!reader->text.size)
		return false;
	if (reader->at_line_end) {
		reader->line++;
		reader->column = 0;
	}
	reader->at_line_end = reader->text.data[reader->text.size - 1] == '\n';
	return true;
}

static void advance(struct json_reader *reader, size_t size)
{
	reader->text = ml_from(reader->text, size);
	reader->column += size;
}

/* Between values, # or // starts a comment. False at the end. */
static bool skip_blanks_and_comments(struct json_reader *reader)
{
	unsigned long comment_line = 0;

	while (has_text(reader)) {
		char next = (char)reader->text.data[0];

		if (next == '#' || next == '/')
			comment_line = reader->line;
		if (reader->line == comment_line)
			advance(reader, reader->text.size);
		else if (next && strchr(" \t\r\n,", next))
			advance(reader, 1);
		else
			return true;
	}
	return false;
}

static int explain_syntax(const struct json_reader *reader)
{
	char *message = (char *)yajl_get_error(reader->parser, false, NULL, 0);
	const char *name = ml_source_name(reader->source);
	const char *cause = message ? strstr(message, ": ") : NULL;
	int length;

	cause = cause ? cause + strlen(": ") : "out of memory";
	length = (int)strcspn(cause, ".\n");
	if (reader->line == reader->first_line)
		ml_fail(reader->error, "%s:%lu: column %lu: not JSON: %.*s", name, reader->line,
			reader->column, length, cause);
	else
		ml_fail(reader->error,
			"%s:%lu: not JSON: %.*s, in the object that starts on line %lu", name,
			reader->line, length, cause, reader->first_line);
	yajl_free_error(reader->parser, (unsigned char *)message);
	return -1;
}

static int parse_value(struct json_reader *reader)
{
	yajl_status status = yajl_status_ok;

	reader->is_done = false;
	reader->first_line = reader->line;
	while (status == yajl_status_ok && has_text(reader)) {
		/* yajl keeps an unfinished token, however long. */
		if (reader->token_size > MAX_TOKEN_MIB << 20)
			return ml_fail(reader->error,
				       "%s:%lu: a string, number or gap is longer than %d MiB",
				       ml_source_name(reader->source), reader->line, MAX_TOKEN_MIB);
		reader->token_size += reader->text.size;
		status = yajl_parse(reader->parser, reader->text.data, reader->text.size);
		advance(reader, yajl_get_bytes_consumed(reader->parser));
	}
	if (status == yajl_status_ok)
		yajl_complete_parse(reader->parser);
	if (reader->is_done)
		return 0;
	/* Damaged compression is the cause of whatever else is wrong. */
	if (ml_source_check(reader->source, reader->error) || reader->has_failed)
		return -1;
	return explain_syntax(reader);
}

int json_read(struct ml_source *source, json_taker take, void *context, struct ml_error *error)
{
	struct json_reader reader = {
		.source = source, .take = take, .context = context, .error = error, .line = 1
	};
	int status = 0;

	while (!status && skip_blanks_and_comments(&reader)) {
		reader.parser = yajl_alloc(&callbacks, NULL, &reader);
		status = reader.parser ? parse_value(&reader) : ml_fail(error, "out of memory");
		if (reader.parser)
			yajl_free(reader.parser);
	}
	free(reader.bytes);
	return status ?: ml_source_check(source, error);
}
