// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "codec/mutate/edit.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/random.h"
#include "codec/decimal.h"
#include "codec/value.h"

#define RANDOM_PREFIX "random:"
#define TEXT_PREFIX "text:"
#define HEX_PREFIX "hex:"

static const struct fill {
	const char *name;
	const char *text; /* repeated up to the end */
	bool terminated;
	bool once;
} fills[ML_FILL_RANDOM] = {
	[ML_FILL_UNTERMINATED] = { "unterminated", "A", .terminated = false },
	[ML_FILL_ZEROS] = { "zeros", "", .once = true },
	[ML_FILL_ONES] = { "ones", "\xff", .terminated = false },
	[ML_FILL_FORMAT] = { "format", "%s%n", .terminated = true },
	[ML_FILL_LONGEST] = { "longest", "A", .terminated = true },
	[ML_FILL_CONTROL] = { "control", "\033[2J\r\n\t\b\a\x7f", .terminated = true },
	[ML_FILL_PUNCTUATION] = { "punctuation", "\"'\\/../;:,=#$`|&<>*?({[-@", .once = true },
	[ML_FILL_SPACES] = { "spaces", " ", .terminated = true },
	[ML_FILL_WORDS] = { "words", "a b/c:d;e,f.g-", .terminated = true },
	[ML_FILL_DIGITS] = { "digits", "9", .terminated = true },
	[ML_FILL_SHORT] = { "short", "x", .once = true },
};

static uint8_t fill_byte(uint64_t value, size_t at, size_t size)
{
	const struct fill *fill;
	size_t length;

	if (value >= ML_FILL_RANDOM)
		return (uint8_t)ml_random_next(&(struct ml_random){ value << 16 ^ at });
	fill = &fills[value];
	length = strlen(fill->text);
	if ((fill->once && at >= length) || (fill->terminated && at == size - 1))
		return 0;
	return (uint8_t)fill->text[at % length];
}

static void fill_array(struct ml_span mad, struct ml_bits array, uint64_t value)
{
	for (size_t i = 0; i < array.count; i++) {
		uint64_t element = 0;

		for (size_t byte = 0; byte < sizeof(element); byte++)
			element = element << 8 | fill_byte(value, i * sizeof(element) + byte, 0);
		ml_set(mad, ml_element(array, i), element);
	}
}

void ml_edit_apply(const struct ml_edit *edit, struct ml_span *mad)
{
	struct ml_span bytes = ml_bytes(*mad, edit->bits);

	if (!edit->bits.width) {
		*mad = ml_slice(*mad, 0, edit->value);
	} else if (edit->bits.count) {
		fill_array(*mad, edit->bits, edit->value);
	} else if (ml_is_filled(edit->bits)) {
		for (size_t i = 0; i < bytes.size; i++)
			bytes.data[i] = fill_byte(edit->value, i, bytes.size);
	} else {
		ml_set(*mad, edit->bits, edit->value);
	}
}

static bool reads_best_in_hex(const struct ml_field *field, uint64_t value)
{
	/* A case gives raw values, and in decimal one would be taken for the scaled number. */
	if (field && field->scale.factor)
		return true;
	if (value < 10 || !field)
		return false;
	if (field->names)
		return field->names->bit_count || field->bits.width > 8;
	return value > UINT16_MAX || (field->type != ML_UINT && field->type != ML_LID);
}

void ml_edit_format(const struct ml_site *site, uint64_t value, char text[ML_EDIT_TEXT_MAX])
{
	if (ml_is_filled(site->bits) && value < ML_FILL_RANDOM)
		snprintf(text, ML_EDIT_TEXT_MAX, "%s", fills[value].name);
	else if (ml_is_filled(site->bits))
		snprintf(text, ML_EDIT_TEXT_MAX, RANDOM_PREFIX "%" PRIu64, value - ML_FILL_RANDOM);
	else if (site->field && site->field->type == ML_INT && !site->field->scale.factor)
		snprintf(text, ML_EDIT_TEXT_MAX, "%" PRId64, ml_signed(site->field, value));
	else if (reads_best_in_hex(site->field, value))
		snprintf(text, ML_EDIT_TEXT_MAX, "0x%" PRIx64, value);
	else
		snprintf(text, ML_EDIT_TEXT_MAX, "%" PRIu64, value);
}

bool ml_edit_parse(const char *text, uint64_t *value)
{
	for (*value = 0; *value < ML_FILL_RANDOM; ++*value) {
		if (strcmp(text, fills[*value].name) == 0)
			return true;
	}
	if (text[0] == '-' && ml_number_parse(text + 1, value)) {
		*value = -*value;
		return true;
	}
	if (strncmp(text, RANDOM_PREFIX, strlen(RANDOM_PREFIX)) != 0)
		return ml_number_parse(text, value);
	if (!ml_number_parse(text + strlen(RANDOM_PREFIX), value))
		return false;
	*value += ML_FILL_RANDOM;
	return true;
}

void ml_literal_apply(const struct ml_literal *literal, struct ml_bits bits, struct ml_span mad)
{
	struct ml_span bytes = ml_bytes(mad, bits);

	for (size_t i = 0; i < bytes.size; i++)
		bytes.data[i] = i < literal->size && i < ML_LITERAL_MAX ? literal->bytes[i] : 0;
}

void ml_literal_format(const struct ml_literal *literal, char text[ML_LITERAL_TEXT_MAX])
{
	bool is_word = true;

	for (size_t i = 0; i < literal->size; i++) {
		uint8_t byte = literal->bytes[i];

		is_word &= byte && byte < 0x80 && (isalnum(byte) || strchr("-_./", byte));
	}
	text = stpcpy(text, is_word ? TEXT_PREFIX : HEX_PREFIX);
	for (size_t i = 0; i < literal->size; i++)
		text += snprintf(text, 3, is_word ? "%c" : "%02x", literal->bytes[i]);
}

bool ml_literal_parse(const char *text, struct ml_literal *literal)
{
	bool is_word = strncmp(text, TEXT_PREFIX, strlen(TEXT_PREFIX)) == 0;

	if (!is_word && strncmp(text, HEX_PREFIX, strlen(HEX_PREFIX)) != 0)
		return false;
	text = strchr(text, ':') + 1;
	for (literal->size = 0; *text && literal->size < ML_LITERAL_MAX; literal->size++) {
		if (is_word) {
			literal->bytes[literal->size] = (uint8_t)*text++;
			continue;
		}
		if (ml_hex_digit(text[0]) < 0 || ml_hex_digit(text[1]) < 0)
			return false;
		literal->bytes[literal->size] = ml_hex_digit(text[0]) * 16 + ml_hex_digit(text[1]);
		text += 2;
	}
	return literal->size && !*text;
}
