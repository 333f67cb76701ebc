// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Turns a query's component mask into a comparison, by the component bits in the schemas. */
#include "sim/agents/sa.h"

struct pattern {
	struct sa_filter *filter;
	uint64_t components;
	bool has_bits;
};

static void compare_field(const struct pattern *pattern, const struct ml_field *field,
			  struct ml_bits at)
{
	struct ml_span wanted = ML_SPAN(pattern->filter->wanted);
	struct ml_span compared = ML_SPAN(pattern->filter->compared);
	struct ml_span bytes = ml_bytes(wanted, at);

	if (field->match == ML_MATCH_MASK && pattern->has_bits) {
		ml_set(compared, at, ml_get(wanted, at));
	} else if (at.width <= 64) {
		ml_set(compared, at, UINT64_MAX);
	} else {
		/* What follows the end of a string does not count. */
		if (field->type == ML_STRING)
			bytes = ml_slice(bytes, 0, strnlen((char *)bytes.data, bytes.size) + 1);
		memset(ml_bytes(compared, at).data, 0xff, bytes.size);
	}
}

static void compare_layout(const struct pattern *pattern, const struct ml_layout *layout,
			   struct ml_bits outer, unsigned int first_component)
{
	ml_for_each_field(field, layout) {
		unsigned int component = first_component + field->component;
		unsigned int count = (unsigned int)ml_item_count(field->bits);
		struct ml_bits at = ml_within(outer, field->bits);

		if (field->match == ML_MATCH_NONE || field->match == ML_MATCH_IGNORE)
			continue;
		if (field->type == ML_STRUCT) {
			compare_layout(pattern, field->layout, at, component);
			continue;
		}
		for (unsigned int i = 0; i < count && component + i < 64; i++)
			if (pattern->components >> (component + i) & 1)
				compare_field(pattern, field, ml_item(at, i));
	}
}

void sa_filter_init(struct sa_filter *filter, const struct ml_layout *layout, struct ml_span asked,
		    uint64_t components, bool has_bits)
{
	*filter = (struct sa_filter){ 0 };
	ml_copy(ML_SPAN(filter->wanted), asked);
	compare_layout(&(struct pattern){ filter, components, has_bits }, layout,
		       (struct ml_bits){ 0 }, 0);
}

void sa_filter_ignore(struct sa_filter *filter, struct ml_bits field)
{
	struct ml_span bytes = ml_bytes(ML_SPAN(filter->compared), field);

	if (!ml_set(ML_SPAN(filter->compared), field, 0))
		memset(bytes.data, 0, bytes.size);
}

bool sa_filter_matches(const struct sa_filter *filter, struct ml_span record)
{
	for (size_t i = 0; i < record.size; i += 8)
		if ((ml_load(record.data + i, 8) ^ ml_load(filter->wanted + i, 8)) &
		    ml_load(filter->compared + i, 8))
			return false;
	return true;
}

static bool has_bound(const struct sa_query *query, struct sa_bound bound)
{
	return sa_names(query, bound.selector) && sa_names(query, bound.value);
}

bool sa_bound_is_valid(const struct sa_query *query, struct sa_bound bound)
{
	const struct ml_enum *codes = bound.value->names;

	if (!codes || !has_bound(query, bound))
		return true;
	for (size_t i = 0; i < codes->value_count; i++)
		if (codes->values[i].value == ml_get(query->asked, bound.value->bits))
			return true;
	return false;
}

/* Rate codes do not sort by rate; the others do. */
static unsigned int magnitude(struct sa_bound bound, unsigned int code)
{
	return bound.value->names == ENUM_Rate ? ml_rate_mbps(code) : code;
}

static int next_below(struct sa_bound bound, unsigned int code)
{
	unsigned int lower;

	if (bound.value->names != ENUM_Rate)
		return code > 1 ? (int)code - 1 : -1;
	lower = ml_rate_code(ml_rate_mbps(code) - 1);
	return ml_rate_mbps(lower) && lower != code ? (int)lower : -1;
}

int sa_bound_choose(const struct sa_query *query, struct sa_bound bound, unsigned int best)
{
	unsigned int asked, have, want;

	if (!has_bound(query, bound))
		return (int)best;
	asked = (unsigned int)ml_get(query->asked, bound.value->bits);
	have = magnitude(bound, best);
	want = magnitude(bound, asked);

	switch (ml_get(query->asked, bound.selector->bits)) {
	case Selector_GreaterThan:
		return have > want ? (int)best : -1;
	case Selector_LessThan:
		return have < want ? (int)best : next_below(bound, asked);
	case Selector_Exactly:
		/* opensm will lower an MTU or a lifetime to meet this, but not a rate. */
		if (bound.value->names == ENUM_Rate && have != want)
			return -1;
		return have >= want ? (int)asked : -1;
	default:
		return (int)best;
	}
}
