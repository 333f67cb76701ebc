// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "base/escape.h"

#define PIECE_SIZE 256
#define LONGEST_CHARACTER 4

/* The length of the first character of @text, or 0. mbrtowc() would depend on the locale. */
static size_t decode(struct ml_span text, uint32_t *code)
{
	static const uint32_t least[] = { [2] = 0x80, [3] = 0x800, [4] = 0x10000 };
	uint8_t lead = text.data[0];
	size_t length = lead < 0x80 ? 1 : lead < 0xc0 ? 0 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;

	*code = lead;
	if (length <= 1)
		return length;
	if (length > text.size)
		return 0;
	*code = lead & 0xffU >> length;
	for (size_t i = 1; i < length; i++) {
		if ((text.data[i] & 0xc0) != 0x80)
			return 0;
		*code = *code << 6 | (text.data[i] & 0x3f);
	}
	if (*code < least[length] || *code > 0x10ffff || (*code >= 0xd800 && *code <= 0xdfff))
		return 0;
	return length;
}

/* Not controls, line separators, what changes the direction of text, or non-characters. */
static bool is_printable(uint32_t code)
{
	return code >= ' ' && !(code >= 0x7f && code <= 0x9f) &&
	       !(code >= 0x2028 && code <= 0x202e) && !(code >= 0x2066 && code <= 0x2069) &&
	       code != 0xfeff && code != 0xfffe && code != 0xffff;
}

static char *put_printable(char *to, struct ml_span character, enum ml_text_style style)
{
	uint8_t first = character.data[0];

	if (first == '&' && style == ML_TEXT_DOT)
		return stpcpy(to, "&amp;");
	if (first == '\\' || (first == '"' && style != ML_TEXT_TERMINAL))
		*to++ = '\\';
	return mempcpy(to, character.data, character.size);
}

size_t ml_escape(char *to, struct ml_span text, enum ml_text_style style)
{
	const char *start = to;

	while (text.size) {
		uint32_t code;
		size_t length = decode(text, &code);

		if (length && is_printable(code)) {
			to = put_printable(to, ml_slice(text, 0, length), style);
		} else if (style == ML_TEXT_JSON) {
			to += sprintf(to, "\\u%04x", length ? code : text.data[0]);
		} else {
			to += sprintf(to, style == ML_TEXT_DOT ? "\\\\x%02x" : "\\x%02x",
				      text.data[0]);
			length = 1;
		}
		text = ml_from(text, length ? length : 1);
	}
	*to = 0;
	return to - start;
}

void ml_escape_write(FILE *out, struct ml_span text, enum ml_text_style style)
{
	char escaped[ML_ESCAPED_SIZE(PIECE_SIZE + LONGEST_CHARACTER)];

	while (text.size) {
		size_t size = 0;
		uint32_t code;

		/* A piece ends between two characters. */
		while (size < PIECE_SIZE && size < text.size)
			size += decode(ml_from(text, size), &code) ?: 1;
		fwrite(escaped, 1, ml_escape(escaped, ml_slice(text, 0, size), style), out);
		text = ml_from(text, size);
	}
}

void ml_escape_print(FILE *out, const char *text, enum ml_text_style style)
{
	ml_escape_write(out, ml_span(text, strlen(text)), style);
}

bool ml_is_utf8(struct ml_span text)
{
	uint32_t code;

	for (size_t length; text.size; text = ml_from(text, length)) {
		length = decode(text, &code);
		if (!length)
			return false;
	}
	return true;
}
