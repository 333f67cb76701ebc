// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "base/quantity.h"
#include "tests/codec/unit.h"

static int64_t ns_of(const char *text)
{
	int64_t ns = 0;

	assert_true(ml_seconds_parse(text, &ns));
	return ns;
}

TEST(seconds)
{
	static const char *const wrong[] = { "", "-", ".", "s", "1.2.3", "1x", "9300000000" };
	int64_t ns;

	assert_int_equal(ns_of("1min"), 60000000000);
	assert_int_equal(ns_of("1.001ms"), 1001000);
	assert_int_equal(ns_of("-.5"), -500000000);
	assert_int_equal(ns_of("1700000000.123456789"), 1700000000123456789);
	for (size_t i = 0; i < ML_COUNT(wrong); i++)
		assert_false(ml_seconds_parse(wrong[i], &ns));
}

TEST(numbers)
{
	const char *text = "010,0x10";
	uint64_t value;

	assert_true(ml_number_take(&text, 0, &value));
	assert_int_equal(value, 10);
	assert_false(ml_number_take(&text, 0, &value));
	assert_true(ml_number_parse(text + 1, &value));
	assert_int_equal(value, 16);
	assert_false(ml_number_parse("18446744073709551616", &value));
}

int main(void)
{
	const struct CMUnitTest tests[] = { cmocka_unit_test(seconds), cmocka_unit_test(numbers) };

	return cmocka_run_group_tests(tests, NULL, NULL);
}
