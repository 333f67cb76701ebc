// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/capture/hex_row.h"

#include <limits.h>

#include "base/quantity.h"

/* Beside blanks, the punctuation of C arrays and escaped strings. */
#define SEPARATORS " \t,;{}\"\\"
#define OD_OFFSET_DIGITS 7
#define USUAL_ROW_SIZE 16

static const char *skip_separators(const char *text)
{
	return text + strspn(text, SEPARATORS);
}

static size_t word_length(const char *word)
{
	return strcspn(word, SEPARATORS);
}

/* The backslash of \x is a separator. */
static size_t prefix_length(const char *word)
{
	if (strncasecmp(word, "0x", 2) == 0)
		return 2;
	return *word == 'x';
}

/* The number of bytes that a word spells. 0 if it is not hex. */
static size_t word_size(const char *word)
{
	size_t prefix = prefix_length(word), digits = word_length(word) - prefix;

	if (digits % 2 || strspn(word + prefix, "0123456789abcdefABCDEF") != digits)
		return 0;
	return digits / 2;
}

long hex_offset(const char *text, int base)
{
	uint64_t offset;

	if (!ml_number_take(&text, base, &offset) || offset > LONG_MAX)
		return -1;
	return strchr(":" SEPARATORS, *text) ? (long)offset : -1;
}

/* Measures @run, and returns the word after it. If there is no run, it passes one word. */
static const char *measure_run(struct hex_row *run)
{
	const char *word = run->text;
	size_t length = word_length(word);

	run->word_size = word_size(word);
	if (!run->word_size)
		return skip_separators(word + length);
	while (word_length(word) == length && word_size(word) == run->word_size) {
		size_t gap = strspn(word + length, " \t");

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
	       word_length(word) == 2 * sizeof(uint16_t);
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

	for (size_t i = 0; i < row->size; i++) {
		size_t at = row->is_swapped ? i ^ 1 : i;

		if (i % row->word_size == 0) {
			digits = skip_separators(digits);
			digits += prefix_length(digits);
		}
		bytes[at] = ml_hex_digit(digits[0]) * 16 + ml_hex_digit(digits[1]);
		digits += 2;
	}
}
