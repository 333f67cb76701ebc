// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "codec/set.h"
#include "tests/codec/gadget.h"

static void fill(struct ml_span image)
{
	randomize(image);
	ml_set(image, gadget_path("Kind").bits, 1);
	ml_set(image, gadget_path("Features").bits, 3);
	ml_set(image, gadget_path("Ceiling").bits, 7);
	ml_set(image, gadget_path("Level").bits, 2);
}

TEST(each_rule)
{
	static const struct {
		const char *field;
		uint64_t old, asked, result;
		bool valid;
	} cases[] = {
		{ "Enabled", 1, 0, 1, true },	    { "Enabled", 1, 2, 2, true },
		{ "Enabled", 1, 15, 3, true },	    { "Enabled", 1, 14, 0, true },
		{ "Enabled", 1, 6, 1, false },	    { "Level", 2, 7, 7, true },
		{ "Level", 2, 0, 2, false },	    { "Level", 2, 8, 2, false },
		{ "Changed", 3, 1, 2, true },	    { "Changed", 1, 0, 1, true },
		{ "Faults", 9, 0, 0, true },	    { "Faults", 9, 4, 9, true },
		{ "Features", 3, 7, 3, true },	    { "Detail", 1, 200, 200, true },
		{ "Even[1]", 1, 2, 2, true },	    { "Odd[0]", 1, 2, 1, true },
		{ "Pairs[1].Left", 1, 2, 2, true }, { "Table[3]", 1, 2, 2, true },
		{ "Label", 1, 2, 2, true },
	};
	uint8_t stored[GADGET_SIZE], request[GADGET_SIZE], expected[GADGET_SIZE];

	for (size_t i = 0; i < ML_COUNT(cases); i++) {
		struct ml_bits bits = gadget_path(cases[i].field).bits;

		fill(ML_SPAN(stored));
		ml_set(ML_SPAN(stored), bits, cases[i].old);
		memcpy(expected, stored, sizeof(stored));
		ml_set(ML_SPAN(expected), bits, cases[i].result);
		memcpy(request, stored, sizeof(stored));
		ml_set_neutral(gadget, ML_SPAN(request));
		ml_set(ML_SPAN(request), bits, cases[i].asked);

		assert_int_equal(ml_set_apply(gadget, ML_SPAN(stored), ML_SPAN(request)),
				 cases[i].valid);
		assert_memory_equal(stored, expected, sizeof(stored));
	}
}

TEST(a_bad_set_still_applies_its_valid_fields)
{
	uint8_t stored[GADGET_SIZE], request[GADGET_SIZE] = { 0 };

	fill(ML_SPAN(stored));
	ml_set(ML_SPAN(request), gadget_path("Table[0]").bits, 42);
	assert_false(ml_set_apply(gadget, ML_SPAN(stored), ML_SPAN(request)));
	assert_int_equal(ml_get(ML_SPAN(stored), gadget_path("Table[0]").bits), 42);
}

TEST(a_short_request_leaves_the_rest)
{
	uint8_t stored[GADGET_SIZE], before[GADGET_SIZE], request[1] = { 0 };

	fill(ML_SPAN(stored));
	memcpy(before, stored, sizeof(stored));
	assert_true(ml_set_apply(gadget, ML_SPAN(stored), ML_SPAN(request)));
	assert_memory_equal(stored, before, sizeof(stored));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_rule),
		cmocka_unit_test(a_bad_set_still_applies_its_valid_fields),
		cmocka_unit_test(a_short_request_leaves_the_rest),
	};

	return cmocka_run_group_tests(tests, load_gadget, free_gadget);
}
