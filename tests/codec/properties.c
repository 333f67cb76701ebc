// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* What holds for every built-in layout, on seeded random bytes. */
#include "codec/describe.h"
#include "codec/set.h"
#include "tests/codec/unit.h"

#define ROUNDS 40
#define LARGEST_LAYOUT 1024

typedef void leaf_visitor(void *context, const struct ml_path *leaf);

struct sample {
	const struct ml_layout *layout;
	unsigned int variant;
	uint8_t bytes[LARGEST_LAYOUT];
	uint8_t rebuilt[LARGEST_LAYOUT];
	uint8_t covered[LARGEST_LAYOUT];
};

static struct ml_span image_of(const struct sample *sample, const uint8_t *bytes)
{
	return ml_span(bytes, sample->layout->size);
}

/* Visits each element of each field that is there, inside structs too. */
static void walk(struct sample *sample, const struct ml_layout *layout, struct ml_bits outer,
		 leaf_visitor *visit)
{
	struct ml_span image = ml_from(image_of(sample, sample->bytes), outer.at / 8);

	ml_for_each_field(field, layout) {
		if (!ml_field_present(field, image, sample->variant))
			continue;
		for (size_t i = 0; i < ml_item_count(field->bits); i++) {
			struct ml_path leaf = { sample->layout, field,
						ml_within(outer, ml_item(field->bits, i)) };

			if (field->layout)
				walk(sample, field->layout, leaf.bits, visit);
			else
				visit(sample, &leaf);
		}
	}
}

/* Chance alone would seldom meet a condition. */
static void meet_some_conditions(const struct ml_layout *layout, struct ml_span image)
{
	const struct ml_field *field = &layout->fields[random_number() % layout->field_count];

	for (; field->condition; field = field->condition->selector)
		ml_set(image, field->condition->selector->bits, field->condition->ranges[0].first);
}

static void for_each_sample(void (*check)(struct sample *sample))
{
	for (size_t i = 0; i < ml_builtin_schema.layout_count; i++) {
		const struct ml_layout *layout = ml_builtin_schema.layouts[i];

		assert_in_range(layout->size, 0, LARGEST_LAYOUT);
		for (unsigned int round = 0; layout->field_count && round < ROUNDS; round++) {
			struct sample sample = { .layout = layout,
						 .variant = round % (layout->variant_count ?: 1) };

			randomize(image_of(&sample, sample.bytes));
			meet_some_conditions(layout, image_of(&sample, sample.bytes));
			check(&sample);
		}
	}
}

static void copy_through_text(void *context, const struct ml_path *leaf)
{
	struct sample *sample = context;
	struct ml_span image = image_of(sample, sample->bytes);
	struct ml_span string = ml_bytes(image, leaf->bits);
	char text[4 * LARGEST_LAYOUT] = "";
	FILE *out = fmemopen(text, sizeof(text), "w");
	struct ml_error error;

	/* Text ends at a NUL, so a string is taken to be padded with them. */
	if (leaf->field->type == ML_STRING) {
		string = ml_from(string, strnlen((char *)string.data, string.size));
		memset(string.data, 0, string.size);
	}
	ml_describe_value(out, leaf, image);
	fclose(out);
	if (ml_path_assign(leaf, image_of(sample, sample->rebuilt), text, &error))
		fail_msg("%s: %s", sample->layout->name, error.message);

	for (size_t at = leaf->bits.at; at < leaf->bits.at + leaf->bits.width; at++) {
		if (bit_at(sample->covered, at))
			fail_msg("%s.%s overlaps a field", sample->layout->name, leaf->field->name);
		sample->covered[at / 8] |= 0x80 >> at % 8;
	}
}

static void check_round_trip(struct sample *sample)
{
	walk(sample, sample->layout, (struct ml_bits){ 0 }, copy_through_text);
	for (size_t i = 0; i < sample->layout->size; i++) {
		if (sample->rebuilt[i] != (sample->bytes[i] & sample->covered[i]))
			fail_msg("byte %zu of %s differs", i, sample->layout->name);
	}
}

TEST(decode_then_encode_gives_the_same_bytes)
{
	for_each_sample(check_round_trip);
}

static void flip_field(void *context, const struct ml_path *leaf)
{
	struct sample *sample = context;
	struct ml_span changed = image_of(sample, sample->rebuilt);

	if (!ml_is_number(leaf->field))
		return;
	ml_copy(changed, ML_SPAN(sample->bytes));
	assert_true(ml_set(changed, leaf->bits, ~ml_get(changed, leaf->bits)));
	for (size_t at = leaf->bits.at; at < leaf->bits.at + leaf->bits.width; at++)
		changed.data[at / 8] ^= 0x80 >> at % 8;
	if (memcmp(changed.data, sample->bytes, changed.size) != 0)
		fail_msg("setting %s.%s changes other bits", sample->layout->name,
			 leaf->field->name);
}

static void check_isolation(struct sample *sample)
{
	walk(sample, sample->layout, (struct ml_bits){ 0 }, flip_field);
}

TEST(setting_a_field_changes_no_other)
{
	for_each_sample(check_isolation);
}

static void check_neutral_set(struct sample *sample)
{
	struct ml_span stored = image_of(sample, sample->rebuilt);
	uint8_t request[LARGEST_LAYOUT];

	ml_copy(stored, ML_SPAN(sample->bytes));
	ml_copy(ML_SPAN(request), stored);
	ml_set_neutral(sample->layout, image_of(sample, request));
	ml_set_apply(sample->layout, stored, image_of(sample, request));
	if (memcmp(stored.data, sample->bytes, stored.size) != 0)
		fail_msg("a neutral Set changes %s", sample->layout->name);
}

TEST(a_neutral_set_changes_nothing)
{
	for_each_sample(check_neutral_set);
}

TEST(each_layout_is_found_by_name_and_id)
{
	for (size_t i = 0; i < ml_builtin_schema.layout_count; i++) {
		const struct ml_layout *layout = ml_builtin_schema.layouts[i];

		assert_int_equal(layout->index, i);
		assert_ptr_equal(ml_layout_by_name(&ml_builtin_schema, layout->name), layout);
		assert_int_equal(!!ml_class_of(&ml_builtin_schema, layout),
				 layout->kind == ML_LAYOUT_ATTRIBUTE);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(decode_then_encode_gives_the_same_bytes),
		cmocka_unit_test(setting_a_field_changes_no_other),
		cmocka_unit_test(a_neutral_set_changes_nothing),
		cmocka_unit_test(each_layout_is_found_by_name_and_id),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
