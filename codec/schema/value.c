// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "codec/value.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <inttypes.h>

#include "base/suggest.h"
#include "codec/decimal.h"

#define WORD_MAX 160

/* Copies the text up to one of @stops, less the blanks around it, and returns where it ends. */
static const char *take_word(char word[WORD_MAX], const char *text, const char *stops)
{
	const char *end = text + strcspn(text, stops), *last = end;
	size_t length;

	while (text < last && isblank((unsigned char)*text))
		text++;
	while (last > text && isblank((unsigned char)last[-1]))
		last--;
	length = last - text < WORD_MAX ? (size_t)(last - text) : WORD_MAX - 1;
	memcpy(word, text, length);
	word[length] = '\0';
	if (text + length < last)
		word[length - 1] = '?'; /* so that the cut word is no valid name or number */
	return end;
}

static int no_such_field(const struct ml_layout *layout, const char *name, struct ml_error *error)
{
	struct ml_suggestion nearest = { .typed = name };

	ml_for_each_field(field, layout)
		ml_suggest(&nearest, field->name);
	return ml_fail(error, "%s has no field '%s'%s", layout->name, name, nearest.hint);
}

/* Reads "[N]" and returns what follows it. */
static const char *parse_index(const char *text, struct ml_path *path, struct ml_error *error)
{
	const struct ml_field *field = path->field;
	char word[WORD_MAX];
	uint64_t index;

	text = take_word(word, text + 1, "]");
	if (!field->bits.count) {
		ml_fail(error, "%s is not an array", field->name);
		return NULL;
	}
	if (*text != ']' || !ml_number_parse(word, &index) || index >= field->bits.count) {
		ml_fail(error, "%s takes an index from [0] to [%u]", field->name,
			field->bits.count - 1U);
		return NULL;
	}
	path->bits = ml_element(path->bits, index);
	return text + 1;
}

int ml_path_parse_in(const struct ml_layout *layout, const char *text, struct ml_path *path,
		     struct ml_error *error)
{
	char word[WORD_MAX];

	*path = (struct ml_path){ .layout = layout };
	for (;; layout = path->field->layout, text++) {
		struct ml_bits outer = path->bits;

		text = take_word(word, text, ".[");
		path->field = ml_field_by_name(layout, word);
		if (!path->field)
			return no_such_field(layout, word, error);
		if (outer.count && path->field->bits.count)
			return ml_fail(error, "%s lies in an array, which needs an index", word);

		/* A field of an array of structs is itself an array. */
		path->bits = ml_within(outer, path->field->bits);
		if (outer.count) {
			path->bits.count = outer.count;
			path->bits.stride = outer.stride;
		}
		if (*text == '[')
			text = parse_index(text, path, error);
		if (!text)
			return -1;
		if (!*text)
			return 0;
		if (*text != '.' || !path->field->layout)
			return ml_fail(error, "unexpected '%s' after %s", text, path->field->name);
	}
}

const struct ml_layout *ml_layout_find(const struct ml_schema *schema, const char *name,
				       struct ml_error *error)
{
	const struct ml_layout *layout = ml_layout_by_name(schema, name);
	struct ml_suggestion nearest = { .typed = name };

	if (layout)
		return layout;
	for (size_t i = 0; i < schema->layout_count; i++)
		ml_suggest(&nearest, schema->layouts[i]->name);
	ml_fail(error, "no attribute, header or struct '%s'%s", name, nearest.hint);
	return NULL;
}

int ml_path_parse(const struct ml_schema *schema, const char *text, struct ml_path *path,
		  struct ml_error *error)
{
	const struct ml_layout *layout;
	char word[WORD_MAX];

	text = take_word(word, text, ".");
	layout = ml_layout_find(schema, word, error);
	if (layout && *text)
		return ml_path_parse_in(layout, text + 1, path, error);
	if (layout)
		return ml_fail(error, "name a field of %s, as in %s.%s", layout->name, layout->name,
			       layout->field_count ? layout->fields[0].name : "FIELD");

	for (size_t i = 0; !*text && i < schema->layout_count; i++) {
		const struct ml_field *field = ml_field_by_name(schema->layouts[i], word);

		if (field)
			return ml_fail(error,
				       "'%s' needs its attribute or header; did you mean '%s.%s'?",
				       word, schema->layouts[i]->name, field->name);
	}
	return -1;
}

const char *ml_value_name(const struct ml_enum *names, uint64_t value)
{
	for (size_t i = 0; names && i < names->value_count; i++) {
		if (names->values[i].value == value)
			return names->values[i].name;
	}
	for (size_t i = 0; names && i < names->bit_count; i++) {
		if (names->bits[i].value == value)
			return names->bits[i].name;
	}
	return NULL;
}

const struct ml_name *ml_nth_name(const struct ml_enum *names, size_t n)
{
	if (!names || n >= (size_t)names->value_count + names->bit_count)
		return NULL;
	return n < names->value_count ? &names->values[n] : &names->bits[n - names->value_count];
}

/* A number that fits wins over a name, so that an MTU may be given as 5 or as 4096. */
static int parse_term(const struct ml_field *field, const char *text, uint64_t *value,
		      struct ml_error *error)
{
	struct ml_suggestion nearest = { .typed = text };
	bool known = ml_number_parse(text, value);
	const struct ml_name *name;

	if (known && *value <= ml_max(field->bits))
		return 0;
	for (size_t i = 0; (name = ml_nth_name(field->names, i)); i++) {
		if (strcasecmp(name->name, text) != 0)
			continue;
		*value = name->value;
		if (*value <= ml_max(field->bits))
			return 0;
		known = true;
	}
	if (known)
		return ml_fail(error, "%s does not fit %s, whose %u bits hold up to %" PRIu64, text,
			       field->name, field->bits.width, ml_max(field->bits));
	if (!field->names)
		return ml_fail(error, "%s takes a number of %u bits, not '%s'", field->name,
			       field->bits.width, text);
	for (size_t i = 0; (name = ml_nth_name(field->names, i)); i++)
		ml_suggest(&nearest, name->name);
	return ml_fail(error, "%s has no value '%s'%s", field->name, text, nearest.hint);
}

int ml_value_parse(const struct ml_field *field, const char *text, uint64_t *value,
		   struct ml_error *error)
{
	bool is_flags = !field->names || field->names->bit_count;
	uint64_t all = 0, term = 0;
	char word[WORD_MAX] = "";

	if (ml_is_decimal(field)) {
		take_word(word, text, "");
		if (strncasecmp(word, "0x", 2) != 0)
			return ml_decimal_parse(field, word, value, error);
	}
	do {
		text = take_word(word, text, is_flags ? "|" : "");
		if (parse_term(field, word, &term, error))
			return -1;
		all |= term;
	} while (*text++);
	*value = all;
	return 0;
}

static void store_padded(struct ml_span to, struct ml_span from)
{
	memset(to.data, 0, to.size);
	ml_copy(to, from);
}

static int assign_address(const struct ml_field *field, struct ml_span to, const char *text,
			  struct ml_error *error)
{
	struct in6_addr address = { 0 };

	if (inet_pton(AF_INET6, text, &address) != 1 &&
	    (field->type != ML_IP || inet_pton(AF_INET, text, &address.s6_addr32[3]) != 1))
		return ml_fail(error, "%s takes %s, not '%s'", field->name,
			       field->type == ML_IP ? "an IP address" : "a GID such as fe80::1",
			       text);
	ml_copy(to, ML_SPAN(address.s6_addr));
	return 0;
}

static int assign_bytes(const struct ml_field *field, struct ml_span to, const char *text,
			struct ml_error *error)
{
	bool is_string = field->type == ML_STRING;
	ssize_t size = is_string ? (ssize_t)strlen(text) : ml_hex_parse(text, ml_span(NULL, 0));

	if (size < 0)
		return ml_fail(error, "%s takes pairs of hex digits, not '%.60s'", field->name,
			       text);
	if ((size_t)size > to.size)
		return ml_fail(error, "%s holds %zu bytes, not %zd", field->name, to.size, size);
	store_padded(to, ml_span(text, is_string ? (size_t)size : 0));
	if (!is_string)
		ml_hex_parse(text, to);
	return 0;
}

static int assign_item(const struct ml_field *field, struct ml_bits bits, struct ml_span image,
		       const char *text, struct ml_error *error)
{
	uint64_t value;

	if (!ml_fits(image, bits))
		return ml_fail(error, "%s lies beyond the %zu bytes at hand", field->name,
			       image.size);
	if (field->type == ML_GID || field->type == ML_IP)
		return assign_address(field, ml_bytes(image, bits), text, error);
	if (!ml_is_number(field))
		return assign_bytes(field, ml_bytes(image, bits), text, error);
	if (ml_value_parse(field, text, &value, error))
		return -1;
	ml_set(image, bits, value);
	return 0;
}

int ml_path_assign(const struct ml_path *path, struct ml_span image, const char *text,
		   struct ml_error *error)
{
	char word[WORD_MAX];
	size_t index = 0;

	if (!path->bits.count)
		return assign_item(path->field, path->bits, image, text, error);
	do {
		if (index == path->bits.count)
			return ml_fail(error, "%s holds only %zu values", path->field->name, index);
		text = take_word(word, text, ",");
		if (assign_item(path->field, ml_element(path->bits, index++), image, word, error))
			return -1;
	} while (*text++);
	return 0;
}
