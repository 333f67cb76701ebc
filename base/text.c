// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/param.h>

#define MAX_FILE_MIB 256
#define MAX_UTF16_MIB 64

#define BYTE_ORDER_MARK "\ufeff"
#define NO_BREAK_SPACE "\u00a0"
#define COLOUR_CODE "\x1b"
#define FENCE "```"

static bool ends_with(struct ml_span bytes, const char *end, size_t size)
{
	return bytes.size >= size && memcmp(bytes.data + bytes.size - size, end, size) == 0;
}

/* How many bytes at the end may be the start of a byte order mark or a no-break space. */
static size_t cut_mark_size(struct ml_span bytes)
{
	if (ends_with(bytes, BYTE_ORDER_MARK, 2))
		return 2;
	return ends_with(bytes, BYTE_ORDER_MARK, 1) || ends_with(bytes, NO_BREAK_SPACE, 1);
}

static bool may_have_marks(struct ml_span bytes)
{
	static const char *const marks[] = { BYTE_ORDER_MARK, NO_BREAK_SPACE, COLOUR_CODE, FENCE };

	for (size_t i = 0; bytes.size && i < ML_COUNT(marks); i++) {
		if (memchr(bytes.data, marks[i][0], bytes.size))
			return true;
	}
	return false;
}

/* Notes where in its line the text is after @byte. */
ML_INLINE void follow(struct ml_text *text, uint8_t byte)
{
	bool is_escaped = text->after_backslash;

	text->previous = byte;
	/* An indented fence in YAML is a part of a string. */
	text->in_words |= text->is_yaml || (byte != ' ' && byte != '\t');
	text->after_backslash = byte == '\\' && text->quote == '"' && !is_escaped;
	if (byte == '\n' || byte == '\r') {
		text->previous = 0;
		text->quote = 0;
		text->in_words = false;
		text->in_fence_line = false;
		text->in_colour_code = false;
	} else if (!text->quote && (byte == '"' || byte == '\'')) {
		text->quote = byte;
	} else if (byte == text->quote && !is_escaped) {
		text->quote = 0;
	}
}

/* In YAML, a no-break space between two words is a part of their string. */
static bool is_blank_here(const struct ml_text *text, struct ml_span after)
{
	if (!text->is_yaml || strchr(" \t:,-{[", text->previous))
		return true;
	return !after.size || strchr(" \t\r\n#}]\xc2", after.data[0]);
}

/* Takes the byte or mark that @rest starts with. Returns the byte that stands for it, or EOF. */
static int take(struct ml_text *text, struct ml_span *rest)
{
	struct ml_span at = *rest;
	uint8_t byte = at.data[0];

	*rest = ml_from(at, 1);
	if (byte == '\n' || byte == '\r' || text->quote)
		return byte;
	if (!text->in_words && !text->in_fence_line &&
	    memcmp(at.data, FENCE, MIN(at.size, strlen(FENCE))) == 0) {
		text->in_fence_line = true;
		text->fences++;
	}
	if (text->in_fence_line)
		return EOF;
	if (text->in_colour_code || byte == COLOUR_CODE[0]) {
		text->in_colour_code = !isalpha(byte);
		return EOF;
	}
	if (ml_starts_with(at, BYTE_ORDER_MARK)) {
		*rest = ml_from(at, strlen(BYTE_ORDER_MARK));
		return EOF;
	}
	if (ml_starts_with(at, NO_BREAK_SPACE) && is_blank_here(text, ml_from(at, 2))) {
		*rest = ml_from(at, strlen(NO_BREAK_SPACE));
		return ' ';
	}
	return byte;
}

/* How many bytes @rest starts with that take() would pass on, and that leave the state as it is. */
static size_t ordinary_size(const struct ml_text *text, struct ml_span rest)
{
	size_t size = 0;

	if (!text->in_words || text->in_fence_line || text->in_colour_code || text->after_backslash)
		return 0;
	for (; size < rest.size; size++) {
		uint8_t byte = rest.data[size];

		if (byte < ' ' || byte > '~' || byte == '"' || byte == '\'' || byte == '\\')
			break;
	}
	return size;
}

/* Into the buffer, which may be where the text lies. */
static void drop_marks(struct ml_text *text)
{
	struct ml_span rest = text->plain;
	size_t size = 0;

	while (rest.size && !(text->is_yaml && text->fences > 1)) {
		size_t ordinary = ordinary_size(text, rest);
		int byte;

		if (ordinary) {
			memmove(text->buffer + size, rest.data, ordinary);
			size += ordinary;
			text->previous = text->buffer[size - 1];
			rest = ml_from(rest, ordinary);
			continue;
		}
		byte = take(text, &rest);
		if (byte == EOF)
			continue;
		text->buffer[size++] = byte;
		follow(text, byte);
	}
	text->buffer[size] = 0;
	text->plain = ml_span(text->buffer, size);
}

static void follow_last_line(struct ml_text *text)
{
	const uint8_t *end = text->plain.data + text->plain.size;
	const uint8_t *at = memrchr(text->plain.data, '\n', text->plain.size) ?: text->plain.data;

	for (; at < end; at++)
		follow(text, *at);
}

static bool make_room(struct ml_text *text, size_t size)
{
	free(text->buffer);
	text->buffer = malloc(size + 1);
	return text->buffer;
}

/* PowerShell's ">" writes UTF-16. */
static int decode_utf16(struct ml_text *text, struct ml_span *bytes, bool are_last,
			struct ml_error *error)
{
	size_t room = 2 * bytes->size, left = room;
	char *in = (char *)bytes->data, *out;

	if (bytes->size > MAX_UTF16_MIB << 20)
		return ml_fail(error, "UTF-16 is limited to %d MiB; convert it to UTF-8",
			       MAX_UTF16_MIB);
	if (!make_room(text, room))
		return ml_fail(error, "out of memory");
	out = (char *)text->buffer;
	if (iconv(text->utf16, &in, &bytes->size, &out, &left) == (size_t)-1 &&
	    (errno != EINVAL || are_last))
		return ml_fail(error, "cannot read it as UTF-16: %s", strerror(errno));
	bytes->data = (uint8_t *)in;
	text->plain = ml_span(text->buffer, room - left);
	drop_marks(text);
	return 0;
}

int ml_text_decode(struct ml_text *text, struct ml_span *bytes, bool are_last,
		   struct ml_error *error)
{
	if (!text->has_started &&
	    (ml_starts_with(*bytes, "\xff\xfe") || ml_starts_with(*bytes, "\xfe\xff"))) {
		iconv_t utf16 = iconv_open("UTF-8", "UTF-16");

		if ((intptr_t)utf16 == -1)
			return ml_fail(error, "cannot read it as UTF-16: %s", strerror(errno));
		text->utf16 = utf16;
	}
	text->has_started = true;
	if (text->utf16)
		return decode_utf16(text, bytes, are_last, error);

	text->plain = ml_span(bytes->data, bytes->size - (are_last ? 0 : cut_mark_size(*bytes)));
	*bytes = ml_from(*bytes, text->plain.size);
	if (text->in_fence_line || text->in_colour_code || may_have_marks(text->plain)) {
		if (!make_room(text, text->plain.size))
			return ml_fail(error, "out of memory");
		drop_marks(text);
	} else if (!are_last) {
		follow_last_line(text);
	}
	return 0;
}

void ml_text_free(struct ml_text *text)
{
	if (text->utf16)
		iconv_close(text->utf16);
	free(text->buffer);
}

size_t ml_first_word_length(const char *text)
{
	size_t length = strcspn(text, " ");
	const char *no_break = memmem(text, length, NO_BREAK_SPACE, strlen(NO_BREAK_SPACE));

	return no_break ? (size_t)(no_break - text) : length;
}

int ml_read_all(FILE *stream, const char *name, struct ml_span *bytes, struct ml_error *error)
{
	const size_t limit = MAX_FILE_MIB << 20;

	*bytes = (struct ml_span){ 0 };
	for (size_t room = BUFSIZ; bytes->size <= limit; room = MIN(2 * room, limit + 1)) {
		uint8_t *grown = realloc(bytes->data, room + 1);

		if (!grown)
			return ml_fail(error, "%s: out of memory", name);
		bytes->data = grown;
		bytes->size += fread(grown + bytes->size, 1, room - bytes->size, stream);
		grown[bytes->size] = 0;
		if (ferror(stream))
			return ml_fail(error, "%s: %s", name, strerror(errno));
		if (bytes->size < room)
			return 0;
	}
	return ml_fail(error, "%s: the file is limited to %d MiB", name, MAX_FILE_MIB);
}
