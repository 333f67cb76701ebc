// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "codec/set.h"

#include "codec/decimal.h"

static bool is_in_range(const struct ml_field *field, const struct ml_set_rule *rule,
			struct ml_span stored, uint64_t value)
{
	const struct ml_field *up_to = rule->up_to;

	if (ml_rank(field, value) < rule->min || ml_rank(field, value) > rule->max)
		return false;
	if (!up_to)
		return true;
	if (ml_is_decimal(field) || ml_is_decimal(up_to))
		return ml_decimal_value(field, value) <=
		       ml_decimal_value(up_to, ml_get(stored, up_to->bits));
	return value <= ml_get(stored, up_to->bits);
}

/* Gives in @value what the field holds after a Set of @value. False if that is refused. */
static bool resolve(const struct ml_field *field, const struct ml_set_rule *rule,
		    struct ml_span stored, uint64_t old, uint64_t *value)
{
	uint64_t allowed = rule->within ? ml_get(stored, rule->within->bits) : UINT64_MAX;

	if (rule->kind == ML_SET_ONE_CLEARS)
		*value = old & ~*value;
	else if (rule->kind == ML_SET_ZERO_CLEARS)
		*value = *value ? old : 0;
	else if (rule->has_keep && *value == rule->keep)
		*value = old;
	else if (rule->has_all && *value == rule->all)
		*value = allowed;
	else if (rule->has_none && *value == rule->none)
		*value = 0;
	else
		return !(*value & ~allowed) && is_in_range(field, rule, stored, *value);
	return true;
}

static bool is_plain_write(const struct ml_set_rule *rule)
{
	return rule->kind == ML_SET_WRITE && !rule->has_keep && !rule->has_none && !rule->within &&
	       !rule->up_to && !rule->min && rule->max == UINT64_MAX;
}

/* Forwarding tables are written by the thousand, and need no look at each entry. */
static bool is_block_copy(const struct ml_field *field, const struct ml_set_rule *rule)
{
	struct ml_bits bits = field->bits;

	return bits.count && bits.stride == bits.width && bits.at % 8 == 0 &&
	       ml_extent(bits) % 8 == 0 && !field->layout && is_plain_write(rule);
}

static bool apply_item(const struct ml_field *field, const struct ml_set_rule *rule,
		       struct ml_bits bits, struct ml_span stored, struct ml_span request)
{
	uint64_t value = ml_get(request, bits);

	if (!ml_fits(request, bits))
		return true;
	if (!ml_is_number(field))
		ml_copy(ml_bytes(stored, bits), ml_bytes(request, bits));
	else if (resolve(field, rule, stored, ml_get(stored, bits), &value))
		ml_set(stored, bits, value);
	else
		return false;
	return true;
}

/* The rule of a struct field, @inherited, serves those of its fields that have none. */
static bool apply_layout(const struct ml_layout *layout, const struct ml_set_rule *inherited,
			 struct ml_span stored, struct ml_span request, struct ml_span ignored)
{
	bool valid = true;

	ml_for_each_field(field, layout) {
		const struct ml_set_rule *rule = field->set ?: inherited;

		if ((!rule && !field->layout) || !ml_field_present(field, request, 0))
			continue;
		if (ml_is_number(field) && ml_get(ignored, ml_item(field->bits, 0)))
			continue;
		if (rule && is_block_copy(field, rule)) {
			ml_copy(ml_bytes(stored, field->bits), ml_bytes(request, field->bits));
			continue;
		}
		for (size_t i = 0; i < ml_item_count(field->bits); i++) {
			struct ml_bits item = ml_item(field->bits, i);

			if (field->layout)
				valid &= apply_layout(field->layout, rule, ml_bytes(stored, item),
						      ml_bytes(request, item),
						      ml_bytes(ignored, item));
			else
				valid &= apply_item(field, rule, item, stored, request);
		}
	}
	return valid;
}

bool ml_set_apply(const struct ml_layout *layout, struct ml_span stored, struct ml_span request)
{
	return apply_layout(layout, NULL, stored, request, ml_span(NULL, 0));
}

bool ml_set_apply_except(const struct ml_layout *layout, struct ml_span stored,
			 struct ml_span request, struct ml_span ignored)
{
	return apply_layout(layout, NULL, stored, request, ignored);
}

void ml_set_neutral(const struct ml_layout *layout, struct ml_span image)
{
	ml_for_each_field(field, layout) {
		const struct ml_set_rule *rule = field->set;

		if (!ml_field_present(field, image, 0))
			continue;
		for (size_t i = 0; i < ml_item_count(field->bits); i++) {
			struct ml_bits item = ml_item(field->bits, i);

			if (field->layout)
				ml_set_neutral(field->layout, ml_bytes(image, item));
			else if (rule && rule->has_keep)
				ml_set(image, item, rule->keep);
			else if (rule && rule->kind == ML_SET_ONE_CLEARS)
				ml_set(image, item, 0);
		}
	}
}
