// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Finds fields that overlap or share a name, and structs that hold themselves. */
#include "codec/loader/internal.h"

#define MAX_NESTING 6
#define MAX_NESTED_FIELDS 65536

static bool ranges_meet(const struct ml_condition *a, const struct ml_condition *b)
{
	for (size_t i = 0; i < a->range_count; i++) {
		for (size_t j = 0; j < b->range_count; j++) {
			if (a->ranges[i].first <= b->ranges[j].last &&
			    b->ranges[j].first <= a->ranges[i].last)
				return true;
		}
	}
	return false;
}

static bool covers_range(const struct ml_condition *outer, struct ml_range range)
{
	for (size_t i = 0; i < outer->range_count; i++) {
		const struct ml_range *part = &outer->ranges[i];

		if (range.first < part->first || range.first > part->last)
			continue;
		return range.last <= part->last ||
		       covers_range(outer, (struct ml_range){ part->last + 1, range.last });
	}
	return false;
}

static bool covers(const struct ml_condition *outer, const struct ml_condition *inner)
{
	for (size_t i = 0; i < inner->range_count; i++) {
		if (!covers_range(outer, inner->ranges[i]))
			return false;
	}
	return true;
}

static bool contradict(const struct ml_condition *a, const struct ml_condition *b)
{
	if (!a || !b || a->selector != b->selector || (a->negated && b->negated))
		return false;
	if (a->negated)
		return covers(a, b);
	return b->negated ? covers(b, a) : !ranges_meet(a, b);
}

/* The field that must be there for @field to be. An "unless" needs none. */
static const struct ml_field *prerequisite(const struct ml_field *field)
{
	return field->condition && !field->condition->negated ? field->condition->selector : NULL;
}

bool loader_exclusive(const struct ml_field *a, const struct ml_field *b)
{
	for (; a; a = prerequisite(a)) {
		for (const struct ml_field *other = b; other; other = prerequisite(other)) {
			if ((a->variant && other->variant && a->variant != other->variant) ||
			    contradict(a->condition, other->condition))
				return true;
		}
	}
	return false;
}

/* Arrays may interleave, so this walks the elements of both. */
static bool overlap(struct ml_bits a, struct ml_bits b)
{
	size_t i = 0, j = 0;

	if (a.at + ml_extent(a) <= b.at || b.at + ml_extent(b) <= a.at)
		return false;
	while (i < ml_item_count(a) && j < ml_item_count(b)) {
		uint32_t a_at = ml_item(a, i).at, b_at = ml_item(b, j).at;

		if (a_at + a.width <= b_at)
			i++;
		else if (b_at + b.width <= a_at)
			j++;
		else
			return true;
	}
	return false;
}

/* A later field may lie in bits that a single struct leaves reserved. */
static bool takes_bits_of(const struct ml_field *field, const struct ml_field *earlier)
{
	if (!overlap(field->bits, earlier->bits))
		return false;
	if (!earlier->layout || earlier->bits.count || field->layout)
		return true;
	ml_for_each_field(member, earlier->layout) {
		struct ml_bits bits = member->bits;

		bits.at += earlier->bits.at;
		if (overlap(field->bits, bits))
			return true;
	}
	return false;
}

static int check_pair(struct schema_loader *loader, const struct item *item,
		      const struct ml_field *field, const struct ml_field *earlier)
{
	bool same_name = strcasecmp(field->name, earlier->name) == 0;

	if ((!same_name && !takes_bits_of(field, earlier)) || loader_exclusive(field, earlier))
		return 0;
	return loader_fail(loader, field_node(item, field), "%s %s %s on line %u", field->name,
			   same_name ? "has the same name as" : "overlaps", earlier->name,
			   field_node(item, earlier)->line);
}

/* @budget bounds the work of all who walk a layout with its structs. */
static bool nests_finitely(const struct ml_layout *layout, size_t depth, size_t *budget)
{
	if (depth > MAX_NESTING || layout->field_count > *budget)
		return false;
	*budget -= layout->field_count;
	ml_for_each_field(field, layout) {
		if (field->layout && !nests_finitely(field->layout, depth + 1, budget))
			return false;
	}
	return true;
}

int loader_check_layout(struct schema_loader *loader, struct item *item)
{
	size_t budget = MAX_NESTED_FIELDS;

	ml_for_each_field(field, &item->layout) {
		for (const struct ml_field *earlier = item->fields; earlier < field; earlier++) {
			if (check_pair(loader, item, field, earlier))
				return -1;
		}
		if (field->layout && !nests_finitely(field->layout, 1, &budget))
			return loader_fail(loader, field_node(item, field),
					   "%s embeds itself, or nests too many structs",
					   field->layout->name);
	}
	return 0;
}
