// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "codec/decimal.h"
#include "codec/value.h"
#include "tests/codec/unit.h"

static const struct ml_field eighths = {
	.name = "T", .type = ML_INT, .bits.width = 12, .scale = { 125, 3 }
};
static const struct ml_field tens = {
	.name = "U", .type = ML_UINT, .bits.width = 8, .scale = { 10, 0 }
};
static const struct ml_field wide = { .name = "W", .type = ML_INT, .bits.width = 64 };

static struct ml_error error;

TEST(text_and_bits_agree)
{
	static const struct {
		const struct ml_field *field;
		const char *text;
		uint64_t raw;
	} cases[] = {
		{ &eighths, "0", 0 },
		{ &eighths, "41.5", 332 },
		{ &eighths, "-0.125", 0xfff },
		{ &eighths, "-256", 0x800 },
		{ &eighths, "255.875", 0x7ff },
		{ &tens, "2550", 255 },
		{ &wide, "-9223372036854775808", UINT64_C(1) << 63 },
		{ &wide, "-1", UINT64_MAX },
	};
	char text[ML_DECIMAL_MAX];
	uint64_t raw;

	for (size_t i = 0; i < ML_COUNT(cases); i++) {
		assert_string_equal(ml_decimal_text(text, cases[i].field, cases[i].raw),
				    cases[i].text);
		assert_int_equal(ml_value_parse(cases[i].field, cases[i].text, &raw, &error), 0);
		assert_int_equal(raw, cases[i].raw);
		assert_true(ml_decimal_value(cases[i].field, raw) == strtod(cases[i].text, NULL));
	}
}

TEST(other_spellings_are_read)
{
	static const char *const halves[] = { "+0.5", ".5", " 0.50000000000000000000000 ", "0x4" };
	uint64_t raw;

	for (size_t i = 0; i < ML_COUNT(halves); i++) {
		assert_int_equal(ml_value_parse(&eighths, halves[i], &raw, &error), 0);
		assert_int_equal(raw, 4);
	}
}

TEST(what_the_field_cannot_hold_is_refused)
{
	static const char *const bad[] = {
		"256", "-256.125", "0.1",  "0.0625", "",
		"-",   ".",	   "1.5.", "1e1",    "99999999999999999999"
	};
	uint64_t raw;

	for (size_t i = 0; i < ML_COUNT(bad); i++) {
		assert_int_equal(ml_value_parse(&eighths, bad[i], &raw, &error), -1);
		assert_contains(error.message, "from -256 to 255.875 in steps of 0.125");
	}
	assert_int_equal(ml_value_parse(&tens, "-10", &raw, &error), -1);
	assert_int_equal(ml_value_parse(&wide, "9223372036854775808", &raw, &error), -1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(text_and_bits_agree),
		cmocka_unit_test(other_spellings_are_read),
		cmocka_unit_test(what_the_field_cannot_hold_is_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
