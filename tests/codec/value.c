// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tests/codec/gadget.h"

TEST(numbers)
{
	static const char *const bad[] = { "",	 "0x",	"-1",
					   "+1", " 1",	"1 ",
					   "1a", "1.0", "18446744073709551616" };
	uint64_t value;

	assert_true(ml_number_parse("010", &value) && value == 10);
	assert_true(ml_number_parse("0XfF", &value) && value == 255);
	assert_true(ml_number_parse("18446744073709551615", &value) && value == UINT64_MAX);
	for (size_t i = 0; i < ML_COUNT(bad); i++)
		assert_false(ml_number_parse(bad[i], &value));
}

TEST(paths)
{
	struct ml_path path;

	assert_int_equal(ml_path_parse(schema, "portinforecord.PORTINFO.lid", &path, &error), 0);
	assert_int_equal(path.bits.at, 32 + 128);
	assert_int_equal(gadget_path("Pairs[1].Right").bits.at, 88);
	assert_int_equal(gadget_path("Pairs.Right").bits.stride, 16);
	assert_int_equal(gadget_path("Detail").bits.width, 8);
	assert_int_equal(gadget_path("ShortDetail").bits.width, 4);
}

TEST(bad_paths)
{
	static const char *const cases[][2] = {
		{ "Gadgte.Kind", "did you mean 'Gadget'?" },
		{ "Gadget.Kidn", "did you mean 'Kind'?" },
		{ "Ceiling", "did you mean 'Gadget.Ceiling'?" },
		{ "Gadget", "as in Gadget.Kind" },
		{ "Gadget.", "has no field ''" },
		{ "Gadget.Kind[0]", "not an array" },
		{ "Gadget.Table[4]", "from [0] to [3]" },
		{ "Gadget.Table[1", "from [0] to [3]" },
		{ "Gadget.Kind.More", "unexpected '.More'" },
	};
	struct ml_path path;

	for (size_t i = 0; i < ML_COUNT(cases); i++) {
		assert_int_equal(ml_path_parse(schema, cases[i][0], &path, &error), -1);
		assert_contains(error.message, cases[i][1]);
	}
}

TEST(assignments)
{
	static const struct {
		const char *field, *text;
		size_t at;
		uint8_t byte;
	} cases[] = {
		{ "Kind", "green", 0, 0x20 },	     { "Kind", "1024", 0, 0x30 },
		{ "Features", "Fast | 4", 0, 0x05 }, { "Features", "Everything", 0, 0x0f },
		{ "Table", "1, 2,3", 54, 3 },	     { "Label", "abcd", 15, 'd' },
		{ "Peer", "fe80::7", 31, 7 },	     { "Host", "10.0.0.9", 44, 10 },
		{ "Blob", "0x01:ab", 49, 0xab },
	};

	for (size_t i = 0; i < ML_COUNT(cases); i++) {
		struct ml_path path = gadget_path(cases[i].field);
		uint8_t image[GADGET_SIZE] = { 0 };

		assert_int_equal(ml_path_assign(&path, ML_SPAN(image), cases[i].text, &error), 0);
		assert_int_equal(image[cases[i].at], cases[i].byte);
	}
}

TEST(bad_assignments)
{
	static const char *const cases[][3] = {
		{ "Kind", "Gren", "did you mean 'Green'?" },
		{ "Kind", "Red|Green", "no value" },
		{ "Kind", "16", "does not fit" },
		{ "Level", "high", "takes a number" },
		{ "Features", "Fast|", "no value ''" },
		{ "Table", "1,2,3,4,5", "only 4 values" },
		{ "Label", "abcde", "holds 4 bytes" },
		{ "Peer", "10.0.0.1", "takes a GID" },
		{ "Blob", "abc", "pairs of hex digits" },
		{ "Secret", "1", "beyond the 60 bytes" },
	};
	uint8_t image[60];

	for (size_t i = 0; i < ML_COUNT(cases); i++) {
		struct ml_path path = gadget_path(cases[i][0]);

		assert_int_equal(ml_path_assign(&path, ML_SPAN(image), cases[i][1], &error), -1);
		assert_contains(error.message, cases[i][2]);
	}
}

TEST(conditions_variants_and_defaults)
{
	uint8_t bytes[GADGET_SIZE] = { 0 };
	struct ml_span image = ML_SPAN(bytes);

	ml_layout_defaults(gadget, image);
	assert_int_equal(ml_get(image, gadget_path("Kind").bits), 2);
	assert_int_equal(ml_get(image, gadget_path("Pairs[1].Left").bits), 3);
	for (unsigned int kind = 0; kind < 16; kind++) {
		bool is_long = kind == 1 || (kind >= 4 && kind <= 6);

		ml_set(image, gadget_path("Kind").bits, kind);
		assert_int_equal(ml_field_present(gadget_path("Detail").field, image, 0), is_long);
		assert_int_equal(ml_field_present(gadget_path("ShortDetail").field, image, 0),
				 !is_long);
	}
	assert_false(ml_field_present(gadget_path("After").field, image, 0));
	assert_true(ml_field_present(gadget_path("After").field, image, 1));
}

TEST(a_user_class_joins_the_built_in_ones)
{
	const struct ml_class *class = ml_class_by_id(schema, 0x30, 0xabcdef);

	assert_ptr_equal(ml_class_of(schema, gadget), class);
	assert_string_equal(ml_attribute_by_id(class, 1)->name, "ClassPortInfo");
	assert_string_equal(ml_value_name(class->methods, 0x81), "GetResp");
	assert_string_equal(ml_class_by_id(schema, 0x30, 1)->name, "VendorHigh");
	assert_null(ml_class_by_id(schema, 0xee, 0));
	assert_ptr_equal(schema->layouts[gadget->index], gadget);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(numbers),
		cmocka_unit_test(paths),
		cmocka_unit_test(bad_paths),
		cmocka_unit_test(assignments),
		cmocka_unit_test(bad_assignments),
		cmocka_unit_test(conditions_variants_and_defaults),
		cmocka_unit_test(a_user_class_joins_the_built_in_ones),
	};

	return cmocka_run_group_tests(tests, load_gadget, free_gadget);
}
