// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tests/codec/unit.h"

static void check_position(struct ml_bits bits)
{
	/* The buffer ends with the field, so that a sanitizer sees any access beyond it. */
	size_t size = (bits.at + bits.width + 7) / 8;
	struct ml_span span = ml_span(malloc(size), size);
	uint64_t value = random_number(), expected = 0;
	uint8_t before[32];

	randomize(span);
	memcpy(before, span.data, size);
	for (size_t i = 0; i < bits.width; i++)
		expected = expected << 1 | bit_at(before, bits.at + i);
	assert_int_equal(ml_get(span, bits), expected);

	assert_true(ml_set(span, bits, value));
	for (size_t i = 0, end = bits.at + bits.width; i < size * 8; i++)
		assert_int_equal(bit_at(span.data, i), i >= bits.at && i < end
							       ? value >> (end - 1 - i) & 1
							       : bit_at(before, i));
	free(span.data);
}

TEST(every_offset_and_width)
{
	for (uint32_t at = 0; at < 72; at++) {
		for (uint16_t width = 1; width <= 64; width++)
			check_position((struct ml_bits){ .at = at, .width = width });
	}
}

TEST(what_does_not_fit_is_left_alone)
{
	static const struct ml_bits outside[] = {
		{ .at = 121, .width = 8 },	  { .at = 128, .width = 1 },
		{ .at = UINT32_MAX, .width = 8 }, { .at = 0, .width = 0 },
		{ .at = 0, .width = 65 },
	};
	uint8_t bytes[16], ones[16];

	memset(ones, 0xff, sizeof(ones));
	memcpy(bytes, ones, sizeof(bytes));
	for (size_t i = 0; i < ML_COUNT(outside); i++) {
		assert_int_equal(ml_get(ML_SPAN(bytes), outside[i]), 0);
		assert_false(ml_set(ML_SPAN(bytes), outside[i], 0));
	}
	assert_memory_equal(bytes, ones, sizeof(bytes));
}

TEST(arrays_end_at_their_count)
{
	const struct ml_bits array = { .at = 4, .width = 4, .count = 2, .stride = 8 };
	const struct ml_bits inner = { .at = 2, .width = 2 };
	const uint8_t bytes[] = { 0x12, 0x37, 0x56 };

	assert_int_equal(ml_extent(array), 12);
	assert_int_equal(ml_get(ML_SPAN(bytes), ml_element(array, 1)), 7);
	assert_int_equal(ml_get(ML_SPAN(bytes), ml_within(ml_element(array, 1), inner)), 3);
	assert_false(ml_fits(ML_SPAN(bytes), ml_element(array, 2)));
	assert_false(ml_fits(ML_SPAN(bytes), ml_within(ml_element(array, 2), inner)));
}

TEST(slices_are_cut_to_their_span)
{
	uint8_t bytes[8] = { 0 };

	assert_int_equal(ml_slice(ML_SPAN(bytes), 6, SIZE_MAX).size, 2);
	assert_int_equal(ml_from(ML_SPAN(bytes), 9).size, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_offset_and_width),
		cmocka_unit_test(what_does_not_fit_is_left_alone),
		cmocka_unit_test(arrays_end_at_their_count),
		cmocka_unit_test(slices_are_cut_to_their_span),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
