// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "codec/mutate/odd.h"

#include "codec/decimal.h"
#include "codec/device/device.h"
#include "codec/mad.h"

#define EXHAUSTIVE_WIDTH 5
#define MISMATCHED_ATTRIBUTES 6

struct odd_list {
	struct ml_odd_values *odd;
	uint64_t current, max;
};

static void add(const struct odd_list *list, uint64_t value)
{
	struct ml_odd_values *odd = list->odd;

	if (value == list->current || value > list->max || odd->count == ML_ODD_MAX)
		return;
	for (unsigned int i = 0; i < odd->count; i++) {
		if (odd->values[i] == value)
			return;
	}
	odd->values[odd->count++] = value;
}

static void add_around(const struct odd_list *list, uint64_t value)
{
	add(list, value);
	add(list, value + 1);
	add(list, value - 1);
}

static uint64_t greatest(const struct ml_enum *names)
{
	uint64_t value = 0;

	for (size_t i = 0; i < names->value_count; i++) {
		if (names->values[i].value > value)
			value = names->values[i].value;
	}
	return value;
}

static void add_named(const struct odd_list *list, const struct ml_enum *names, unsigned int shift)
{
	add(list, (greatest(names) + 1) << shift);
	for (size_t i = 0; i < names->value_count; i++)
		add(list, names->values[i].value << shift);
	for (size_t i = 0; i < names->value_count; i++)
		add(list, (names->values[i].value + 1) << shift);
}

static void add_flags(const struct odd_list *list, const struct ml_enum *names, unsigned int width)
{
	uint64_t named = 0;

	for (size_t i = 0; i < names->bit_count; i++)
		named |= names->bits[i].value;
	add(list, ~named & (named + 1));
	add(list, named);
	for (unsigned int bit = 0; bit < width; bit++)
		add(list, list->current ^ UINT64_C(1) << bit);
	for (unsigned int bit = 0; bit < width && width <= 16; bit++)
		add(list, UINT64_C(1) << bit);
	for (size_t i = 0; i < names->value_count; i++)
		add(list, names->values[i].value);
}

/* Where signed and narrower types wrap, and where tables of the usual sizes end. */
static void add_boundaries(const struct odd_list *list, bool is_quantity)
{
	add(list, 1);
	add(list, list->max / 2 + 1);
	add_around(list, list->current);
	add(list, list->max - 1);
	add(list, list->max / 2);
	if (!is_quantity)
		return;
	for (unsigned int bit = 1; bit <= 8; bit++)
		add(list, UINT64_C(1) << bit);
	for (unsigned int bit = 16; bit <= 32; bit *= 2) {
		add(list, UINT64_C(1) << bit);
		add(list, (UINT64_C(1) << bit) - 1);
		add(list, UINT64_C(1) << (bit - 1));
	}
	for (unsigned int bit = 1; bit <= 8; bit++)
		add_around(list, UINT64_C(1) << bit);
	add(list, 1024);
	add(list, 4096);
}

static void add_limits(const struct odd_list *list, const struct ml_site *site, struct ml_span mad)
{
	if (site->field->limit)
		add_around(list, ml_get(mad, ml_site_sibling(site, site->field->limit)) + 1);
	ml_for_each_field(other, site->layout) {
		if (other->limit == site->field)
			add_around(list, ml_get(mad, ml_site_sibling(site, other)) - 1);
	}
}

/* The ends of a signed range, and where narrower signed types end. */
static void add_negatives(const struct odd_list *list, uint64_t sign_bit)
{
	add(list, sign_bit);
	add(list, sign_bit - 1);
	add(list, sign_bit + 1);
	for (unsigned int bit = 7; bit < 32 && UINT64_C(1) << bit < sign_bit; bit += 8) {
		add(list, -(UINT64_C(1) << bit) & list->max);
		add(list, ~(UINT64_C(1) << bit) & list->max);
	}
	add(list, -list->current & list->max);
}

/* Header fields whose values the class names. */
static void add_of_class(const struct odd_list *list, const struct ml_site *site)
{
	const struct ml_class *class = site->class;

	if (site->field == FIELD_MAD_Method && class->methods)
		add_named(list, class->methods, 0);
	if (site->field == FIELD_MAD_Status && class->statuses)
		add_named(list, class->statuses, ML_CLASS_STATUS_SHIFT);
	if (site->field != FIELD_MAD_AttributeID)
		return;
	for (size_t i = 0; i < class->attribute_count && i < MISMATCHED_ATTRIBUTES; i++)
		add(list,
		    class->attributes[class->attribute_count * i / MISMATCHED_ATTRIBUTES]->id);
}

/* Tools choose their quirks by device. */
static void add_device_ids(const struct odd_list *list)
{
	for (size_t i = 0; i < ml_device_count; i++)
		add(list, ml_devices[i].ids[0]);
}

static void add_lengths(const struct odd_list *list, const struct ml_site *site, struct ml_span mad)
{
	size_t data_at = site->class ? site->class->data_at : SIZEOF_MAD;

	add(list, data_at);
	add(list, mad.size - 1);
	add(list, data_at + ml_from(mad, data_at).size / 2);
	add(list, data_at - 1);
	add(list, data_at + 1);
	add(list, mad.size - sizeof(uint64_t));
	add(list, SIZEOF_RMPP);
	add(list, SIZEOF_MAD);
}

static void add_fills(const struct odd_list *list, const struct ml_site *site)
{
	bool is_text = site->field->type == ML_STRING;

	for (uint64_t fill = 0; fill <= ML_FILL_RANDOM; fill++) {
		if (is_text || fill == ML_FILL_ZEROS || fill == ML_FILL_ONES ||
		    fill == ML_FILL_RANDOM)
			add(list, fill);
	}
}

static void add_numbers(const struct odd_list *list, const struct ml_site *site, struct ml_span mad)
{
	const struct ml_field *field = site->field;

	add(list, list->max);
	add(list, 0);
	if (field->type == ML_INT)
		add_negatives(list, ml_sign_bit(field));
	if (site->class)
		add_of_class(list, site);
	if (field->names && field->names->bit_count)
		add_flags(list, field->names, site->bits.width);
	else if (field->names)
		add_named(list, field->names, 0);
	if (field == FIELD_NodeInfo_DeviceID)
		add_device_ids(list);
	add_limits(list, site, mad);
	if (field->type == ML_LID)
		add_around(list, ML_LID_FIRST_MULTICAST);
	if (site->role != ML_SITE_DELIVERY)
		add_boundaries(list,
			       !field->names && (field->type == ML_UINT || field->type == ML_INT ||
						 field->type == ML_LID));
	else
		add_around(list, list->current);
	for (uint64_t value = 0; site->bits.width <= EXHAUSTIVE_WIDTH && value <= list->max;
	     value++)
		add(list, value);
}

void ml_odd_values(const struct ml_site *site, struct ml_span mad, struct ml_odd_values *odd)
{
	odd->count = 0;
	if (!site->field)
		add_lengths(&(struct odd_list){ odd, mad.size, mad.size }, site, mad);
	else if (ml_is_filled(site->bits))
		add_fills(&(struct odd_list){ odd, UINT64_MAX, UINT64_MAX }, site);
	else
		add_numbers(&(struct odd_list){ odd, ml_get(mad, site->bits), ml_max(site->bits) },
			    site, mad);
}

static uint64_t any_named(const struct ml_enum *names, struct ml_random *random)
{
	if (names->bit_count)
		return names->bits[ml_random_below(random, names->bit_count)].value;
	return names->values[ml_random_below(random, names->value_count)].value;
}

uint64_t ml_pick_value(const struct ml_site *site, struct ml_span mad,
		       const struct ml_odd_values *odd, struct ml_random *random)
{
	uint64_t value = ml_random_next(random) & ml_max(site->bits);

	if (site->field && site->field->names && !site->bits.count && ml_random_one_in(random, 3))
		return any_named(site->field->names, random) & ml_max(site->bits);
	if (odd->count && !ml_random_one_in(random, 4))
		return odd->values[ml_random_early(random, odd->count)];
	if (!site->field)
		return SIZEOF_MAD + ml_random_below(random, ml_from(mad, SIZEOF_MAD).size);
	if (ml_is_filled(site->bits))
		return ML_FILL_RANDOM + ml_random_below(random, UINT16_MAX);
	if (site->bits.width > 8 && ml_random_one_in(random, 2))
		return value >> ml_random_below(random, site->bits.width);
	return value;
}

bool ml_contradict(const struct ml_site *site, uint64_t value, struct ml_span mad,
		   struct ml_random *random, struct ml_edit *edit)
{
	const struct ml_field *field = site->field;

	if (!field || !value || ml_is_filled(site->bits))
		return false;
	if (field->valid_if && (!field->limit || ml_random_one_in(random, 2))) {
		edit->bits = ml_site_sibling(site, field->valid_if);
		edit->value = ml_get(mad, edit->bits) & ~field->valid_mask;
		return true;
	}
	if (!field->limit)
		return false;
	edit->bits = ml_site_sibling(site, field->limit);
	edit->value = ml_random_one_in(random, 2) ? value - 1 : ml_random_next(random) % value;
	edit->value &= ml_max(edit->bits);
	return true;
}
