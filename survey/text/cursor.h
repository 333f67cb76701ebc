/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Takes tokens off a line. Blanks before a token are optional, since pasting may lose them. */
#ifndef MADLAB_SURVEY_TEXT_CURSOR_H
#define MADLAB_SURVEY_TEXT_CURSOR_H

#include <sys/param.h>

#include "base/quantity.h"

/* The byte at @end is readable, and is no part of any token. */
struct cursor {
	char *at, *end;
};

static inline void skip_blanks(struct cursor *cursor)
{
	while (*cursor->at == ' ' || *cursor->at == '\t')
		cursor->at++;
}

static inline bool take_char(struct cursor *cursor, char wanted)
{
	skip_blanks(cursor);
	if (*cursor->at != wanted)
		return false;
	cursor->at++;
	return true;
}

static inline int lower_case(int letter)
{
	return letter >= 'A' && letter <= 'Z' ? letter | 0x20 : letter;
}

static inline bool equals_in_any_case(char a, char b)
{
	return a == b || ((a ^ b) == ('a' ^ 'A') && lower_case(a) == lower_case(b));
}

static inline bool take_word(struct cursor *cursor, const char *word)
{
	char *at;

	skip_blanks(cursor);
	for (at = cursor->at; *word; at++, word++) {
		if (!equals_in_any_case(*at, *word))
			return false;
	}
	cursor->at = at;
	return true;
}

/* The value whose name in @names the line goes on with, or 0. */
static inline uint8_t take_name(struct cursor *cursor, const char *const names[], size_t count)
{
	for (size_t value = 1; value < count; value++) {
		if (take_word(cursor, names[value]))
			return value;
	}
	return 0;
}

/* Tools print them for a rate that they have no name for. */
static inline void skip_question_marks(struct cursor *cursor)
{
	while (take_char(cursor, '?'))
		;
}

static inline bool is_decimal_digit(char byte)
{
	return byte >= '0' && byte <= '9';
}

static inline bool take_decimal(struct cursor *cursor, unsigned int *value)
{
	const char *start;

	skip_blanks(cursor);
	start = cursor->at;
	for (*value = 0; is_decimal_digit(*cursor->at); cursor->at++)
		*value = *value < UINT16_MAX ? *value * 10 + (*cursor->at - '0') : *value;
	return cursor->at != start;
}

/* The "0x" is optional. */
static inline bool take_hex(struct cursor *cursor, uint64_t *value)
{
	const char *start;

	take_word(cursor, "0x");
	start = cursor->at;
	*value = 0;
	for (int digit; (digit = ml_hex_digit(*cursor->at)) >= 0; cursor->at++)
		*value = *value << 4 | (unsigned int)digit;
	return cursor->at != start;
}

/* With its "0x" and all its digits, and so not cut short. */
static inline bool take_whole_guid(struct cursor *cursor, uint64_t *guid)
{
	const char *digits;

	if (!take_word(cursor, "0x"))
		return false;
	digits = cursor->at;
	return take_hex(cursor, guid) && cursor->at - digits == 2 * sizeof(*guid) && *guid;
}

static inline bool is_at_end(struct cursor *cursor)
{
	skip_blanks(cursor);
	return cursor->at >= cursor->end;
}

static inline void trim_end(struct cursor *cursor)
{
	while (cursor->end > cursor->at && (cursor->end[-1] == ' ' || cursor->end[-1] == '\t'))
		cursor->end--;
}

/* Moves past @text, if it lies within the next @limit bytes. */
static inline bool take_through(struct cursor *cursor, const char *text, size_t limit)
{
	size_t size = MIN(limit, (size_t)(cursor->end - cursor->at));
	char *found = memmem(cursor->at, size, text, strlen(text));

	if (found)
		cursor->at = found + strlen(text);
	return found;
}

static inline char *find_first(const struct cursor *cursor, char wanted)
{
	return memchr(cursor->at, wanted, cursor->end - cursor->at);
}

static inline char *find_last(const struct cursor *cursor, char wanted)
{
	return memrchr(cursor->at, wanted, cursor->end - cursor->at);
}

/* Makes a string of what lies before @stop, and moves past that. */
static inline char *take_until(struct cursor *cursor, char *stop)
{
	char *text = cursor->at;

	*stop = 0;
	cursor->at = stop < cursor->end ? stop + 1 : stop;
	return text;
}

#endif
