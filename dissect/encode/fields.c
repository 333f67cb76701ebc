// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Writes the members of a JSON object into the fields of a layout. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/suggest.h"
#include "codec/decimal.h"
#include "codec/value.h"
#include "dissect/encode/internal.h"
#include "dissect/words/words.h"

/* Above this, a number with a point or an exponent may have been rounded. */
#define LARGEST_EXACT_REAL 0x1p53

static bool is_masked(const struct json *value)
{
	const char *text = json_string(value);

	return text && strcmp(text, MASKED_KEY) == 0;
}

static int refuse_masked(const struct draft *draft, const char *name)
{
	return ml_fail(draft->error, "%s holds a masked key; make the JSON with dissect -K", name);
}

struct draft_part draft_part(const struct draft *draft, const struct ml_layout *layout)
{
	for (size_t i = 0; i < draft->part_count; i++) {
		if (draft->parts[i].layout == layout)
			return draft->parts[i];
	}
	return (struct draft_part){ .layout = layout, .key = layout->name };
}

ssize_t encode_hex(const struct draft *draft, const char *name, struct json *value,
		   struct ml_span to)
{
	ssize_t size;

	if (!value)
		return 0;
	if (is_masked(value))
		return refuse_masked(draft, name);
	size = json_is(value, JSON_STRING) ? ml_hex_parse(json_string(value), to) : -1;
	if (size < 0)
		return ml_fail(draft->error, "%s takes a string of pairs of hex digits", name);
	if ((size_t)size > to.size)
		return ml_fail(draft->error, "%s holds %zu bytes, not %zd", name, to.size, size);
	return size;
}

int encode_reserved(const struct draft *draft, const struct draft_part *part)
{
	struct json *value = json_member(draft->reserved, part->key);

	return encode_hex(draft, "reserved", value, part->bytes) < 0 ? -1 : 0;
}

void draft_derive(const struct draft *draft, const struct draft_part *part,
		  const struct ml_field *field, uint64_t value)
{
	if (!draft->is_exact && !json_member(part->value, field->name))
		ml_set(part->bytes, field->bits, value);
}

/* The number must be one of the field's, as nearly as a double can say it. */
static int real_to_raw(const struct draft *draft, const struct ml_field *field, double real,
		       uint64_t *raw)
{
	char text[ML_DECIMAL_MAX];

	snprintf(text, sizeof(text), "%.*f", field->scale.places, real);
	if (strtod(text, NULL) != real || fabs(real) >= LARGEST_EXACT_REAL)
		snprintf(text, sizeof(text), "%.15e", real);
	return ml_decimal_parse(field, text, raw, draft->error);
}

static int to_number(const struct draft *draft, const struct ml_field *field, struct json *value,
		     uint64_t *number)
{
	char text[32];

	if (json_is(value, JSON_STRING))
		return field_parse_value(draft->schema, field, json_string(value), number,
					 draft->error);
	if (ml_is_decimal(field) && json_is(value, JSON_REAL))
		return real_to_raw(draft, field, value->real, number);
	if (ml_is_decimal(field)) {
		if (!json_is(value, JSON_INTEGER))
			return ml_fail(draft->error, "%s takes a number, or a string", field->name);
		snprintf(text, sizeof(text), "%" PRId64, value->integer);
		return ml_decimal_parse(field, text, number, draft->error);
	}
	if ((json_is(value, JSON_BOOLEAN) || json_is(value, JSON_INTEGER)) && value->integer >= 0)
		*number = value->integer;
	else if (json_is(value, JSON_REAL) && value->real >= 0 &&
		 value->real < LARGEST_EXACT_REAL && value->real == (double)(uint64_t)value->real)
		*number = (uint64_t)value->real;
	else
		return ml_fail(draft->error, "%s takes a whole number from 0, or a string",
			       field->name);
	if (*number <= ml_max(field->bits))
		return 0;
	/* It may be a name, as 4096 is of an MTU. */
	snprintf(text, sizeof(text), "%" PRIu64, *number);
	return ml_value_parse(field, text, number, draft->error);
}

static int put_string(const struct draft *draft, const struct ml_field *field, struct ml_span bytes,
		      struct json *value)
{
	size_t length = value->count;

	/* Text that is not UTF-8 came whole with the reserved bits. */
	if (bytes.data[0])
		return 0;
	if (length > bytes.size)
		return ml_fail(draft->error, "%s holds %zu bytes, not %zu", field->name, bytes.size,
			       length);
	ml_copy(bytes, ml_span(json_string(value), length + 1));
	return 0;
}

static int put_item(const struct draft *draft, const struct ml_field *field, struct ml_bits bits,
		    struct ml_span image, struct json *value)
{
	struct ml_span bytes = ml_bytes(image, bits);
	uint64_t number = field->default_value;

	if (field->layout)
		return encode_fields(
			draft, &(struct draft_part){ field->layout, field->name, value, bytes });
	if (!value && (draft->is_exact || ml_get(image, bits)))
		return 0;
	if (field->type != ML_STRING && is_masked(value))
		return refuse_masked(draft, field->name);
	if (value && !ml_fits(image, bits))
		return ml_fail(draft->error, "this MAD has no room for %s", field->name);
	if (ml_is_number(field)) {
		if (value && to_number(draft, field, value, &number))
			return -1;
		ml_set(image, bits, number);
		return 0;
	}
	if (!value)
		return 0;
	if (!json_is(value, JSON_STRING))
		return ml_fail(draft->error, "%s takes a string", field->name);
	if (field->type == ML_STRING)
		return put_string(draft, field, bytes, value);
	return ml_path_assign(&(struct ml_path){ .field = field, .bits = bits }, image,
			      json_string(value), draft->error);
}

static int put_field(const struct draft *draft, const struct ml_field *field, struct ml_span image,
		     struct json *value)
{
	struct json *item = json_first(value);

	if (!field->bits.count)
		return put_item(draft, field, field->bits, image, value);
	if (is_masked(value))
		return refuse_masked(draft, field->name);
	if (json_is(value, JSON_STRING) && ml_is_number(field))
		return ml_path_assign(&(struct ml_path){ .field = field, .bits = field->bits },
				      image, json_string(value), draft->error);
	if (value &&
	    (!json_is(value, JSON_ARRAY) || json_count(value, JSON_ARRAY) > field->bits.count))
		return ml_fail(draft->error, "%s takes an array of up to %u values", field->name,
			       field->bits.count);
	for (size_t i = 0; i < field->bits.count; i++) {
		if (!item && !field->layout && !field->default_value)
			break;
		if (put_item(draft, field, ml_element(field->bits, i), image, item))
			return -1;
		if (item)
			item = json_next(value, item);
	}
	return 0;
}

/* The one that the frame names, or else the one whose fields are given. */
static unsigned int choose_variant(const struct draft *draft, const struct draft_part *part)
{
	const struct ml_layout *layout = part->layout;

	for (unsigned int i = 0; draft->variant && i < layout->variant_count; i++) {
		if (strcasecmp(draft->variant, layout->variants[i]) == 0)
			return i;
	}
	ml_for_each_field(field, layout) {
		if (field->variant && json_member(part->value, field->name))
			return field->variant - 1;
	}
	return 0;
}

/* 1 if the field took a member, 0 if not, -1 on failure. */
static int put_member(const struct draft *draft, const struct draft_part *part,
		      const struct ml_field *field, unsigned int variant)
{
	const struct ml_field *selector = field->condition ? field->condition->selector : NULL;
	struct json *value;

	if (selector && selector > field && put_member(draft, part, selector, variant) < 0)
		return -1;
	if (!field_is_there(field, part->bytes, variant))
		return 0;
	value = json_member(part->value, field->name);
	return put_field(draft, field, part->bytes, value) ? -1 : value != NULL;
}

/* Fails unless @key names a field that is there. */
static int check_key(const struct draft *draft, const struct draft_part *part, const char *key,
		     unsigned int variant)
{
	struct ml_suggestion nearest = { .typed = key };
	const struct ml_field *absent = NULL;

	ml_for_each_field(field, part->layout) {
		if (strcasecmp(field->name, key) != 0)
			ml_suggest(&nearest, field->name);
		else if (field_is_there(field, part->bytes, variant))
			return 0;
		else
			absent = field;
	}
	if (!absent)
		return ml_fail(draft->error, "%s has no field '%s'%s", part->layout->name, key,
			       nearest.hint);
	if (absent->variant && absent->variant != variant + 1)
		return ml_fail(draft->error, "%s is not in the %s layout of %s", absent->name,
			       part->layout->variants[variant], part->layout->name);
	return ml_fail(draft->error, "%s has no %s with this %s", part->layout->name, absent->name,
		       absent->condition->selector->name);
}

int encode_fields(const struct draft *draft, const struct draft_part *part)
{
	unsigned int variant = part->layout->variant_count ? choose_variant(draft, part) : 0;
	size_t taken = 0;

	if (part->value && !json_is(part->value, JSON_OBJECT))
		return ml_fail(draft->error, "%s takes an object of fields", part->key);
	ml_for_each_field(field, part->layout) {
		int status = put_member(draft, part, field, variant);

		if (status < 0)
			return -1;
		taken += status;
	}
	if (taken >= json_count(part->value, JSON_OBJECT))
		return 0;
	json_for_each(member, part->value) {
		if (check_key(draft, part, member->key, variant))
			return -1;
	}
	return ml_fail(draft->error, "%s names a field twice", part->key);
}
