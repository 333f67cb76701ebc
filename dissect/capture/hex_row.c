// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/capture/hex_row.h"

#include <limits.h>

#include "base/quantity.h"

#define OD_OFFSET_DIGITS 7
#define USUAL_ROW_SIZE 16

enum character_kind {
	OTHER,
	DIGIT,
	SEPARATOR,
	END,
};

static enum character_kind kind_of(char character)
{
	/* Beside blanks, the punctuation of C arrays and escaped strings separates. */
	static const uint8_t kinds[UINT8_MAX + 1] = {
		['0' ... '9'] = DIGIT, ['a' ... 'f'] = DIGIT, ['A' ... 'F'] = DIGIT,
		[' '] = SEPARATOR,     ['\t'] = SEPARATOR,    [','] = SEPARATOR,
		[';'] = SEPARATOR,     ['{'] = SEPARATOR,     ['}'] = SEPARATOR,
		['"'] = SEPARATOR,     ['\\'] = SEPARATOR,    ['\0'] = END,
	};

	return kinds[(uint8_t)character];
}

static bool ends_word(char character)
{
	return kind_of(character) >= SEPARATOR;
}

static const char *skip_separators(const char *text)
{
	while (kind_of(*text) == SEPARATOR)
		text++;
	return text;
}

/* The backslash of \x is a separator. */
static size_t prefix_length(const char *word)
{
	if (word[0] == '0' && (word[1] == 'x' || word[1] == 'X'))
		return 2;
	return *word == 'x';
}

struct hex_word {
	size_t length;
	size_t size; /* the number of bytes that it spells; 0 if it is not hex */
};

static struct hex_word measure_word(const char *text)
{
	size_t prefix = prefix_length(text), end = prefix, digits;

	while (kind_of(text[end]) == DIGIT)
		end++;
	digits = end - prefix;
	if (ends_word(text[end]))
		return (struct hex_word){ end, digits % 2 ? 0 : digits / 2 };
	while (!ends_word(text[end]))
		end++;
	return (struct hex_word){ end, 0 };
}

long hex_offset(const char *text, int base)
{
	uint64_t offset;

	if (!ml_number_take(&text, base, &offset) || offset > LONG_MAX)
		return -1;
	return *text == ':' || ends_word(*text) ? (long)offset : -1;
}

/* Measures @run, and returns the word after it. If there is no run, it passes one word. */
static const char *measure_run(struct hex_row *run)
{
	const char *word = run->text;
	const struct hex_word first = measure_word(word);
	const size_t length = first.length;

	run->word_size = first.size;
	if (!run->word_size)
		return skip_separators(word + length);
	for (struct hex_word next = first; next.length == length && next.size == first.size;
	     next = measure_word(word)) {
		size_t gap = 0;

		while (word[length + gap] == ' ' || word[length + gap] == '\t')
			gap++;
		run->size += run->word_size;
		word = skip_separators(word + length);
		/* A wide gap leads to the text column, unless it splits the row in halves. */
		if (gap > 2 || (gap == 2 && run->size % USUAL_ROW_SIZE == 0))
			break;
	}
	return word;
}

/* Unless told otherwise, od and hexdump print little-endian words of 16 bits. */
static bool is_swapped(const char *offset, const char *word)
{
	return strspn(offset, "0123456789abcdef") == OD_OFFSET_DIGITS &&
	       word == offset + OD_OFFSET_DIGITS + 1 && word[-1] == ' ' &&
	       measure_word(word).length == 2 * sizeof(uint16_t);
}

/* The last row of a dump may be shorter than its offset. */
static bool may_be_offset(const struct hex_row *run)
{
	return run->size == run->word_size && run->size <= sizeof(uint32_t);
}

struct hex_row hex_row_find(const char *line, int base)
{
	const char *word = skip_separators(line), *previous = NULL;
	struct hex_row row = { .offset = -1 };

	for (unsigned int index = 0; *word; index++) {
		struct hex_row run = { .text = word };

		word = measure_run(&run);
		if (run.size && (run.size >= row.size || (index == 1 && may_be_offset(&row)))) {
			run.offset = previous ? hex_offset(previous, base) : -1;
			run.is_alone = index == 0 || (index == 1 && run.offset >= 0);
			run.is_swapped = index == 1 && is_swapped(previous, run.text);
			row = run;
		}
		previous = run.text;
	}
	return row;
}

void hex_row_read(const struct hex_row *row, uint8_t *bytes)
{
	const char *digits = row->text;

	for (size_t i = 0, word_end = 0; i < row->size; i++) {
		size_t at = row->is_swapped ? i ^ 1 : i;

		if (i == word_end) {
			word_end += row->word_size;
			digits = skip_separators(digits);
			digits += prefix_length(digits);
		}
		bytes[at] = ml_hex_digit(digits[0]) * 16 + ml_hex_digit(digits[1]);
		digits += 2;
	}
}
