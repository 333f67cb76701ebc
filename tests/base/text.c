// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "base/text.h"
#include "tests/codec/unit.h"

#define TEXT(literal) ml_span(literal, sizeof(literal) - 1)

/* As from a pipe, which gives @step bytes at a time after the first two. */
static void check_in_steps(struct ml_span bytes, bool is_yaml, size_t step, const char *expected)
{
	struct ml_text text = { .is_yaml = is_yaml };
	struct ml_span held = ml_span(bytes.data, 0);
	char plain[256], *end = plain;
	struct ml_error error;

	for (size_t given = step + 1; held.data < bytes.data + bytes.size; given += step) {
		held = ml_from(ml_slice(bytes, 0, given), held.data - bytes.data);
		assert_int_equal(ml_text_decode(&text, &held, given >= bytes.size, &error), 0);
		end = mempcpy(end, text.plain.data, text.plain.size);
	}
	*end = 0;
	assert_string_equal(plain, expected);
	ml_text_free(&text);
}

static void check(struct ml_span bytes, const char *expected)
{
	for (size_t step = 1; step <= bytes.size; step++)
		check_in_steps(bytes, false, step, expected);
}

TEST(utf16)
{
	check(TEXT("\xff\xfez\0\xa0\0\xe9\0\n\0"), "z \u00e9\n");
	check(TEXT("\xfe\xff\0z\xd8\x3d\xde\x00"), "z\U0001f600");
}

TEST(cut_utf16)
{
	struct ml_span bytes = TEXT("\xff\xfez\0z");
	struct ml_text text = { 0 };
	struct ml_error error;

	assert_int_equal(ml_text_decode(&text, &bytes, true, &error), -1);
	ml_text_free(&text);
}

TEST(marks)
{
	check(TEXT("\ufeffa\u00a0b\n\ufeff\x1b[1;32mc\x1b[0m\n"), "a b\nc\n");
	check(TEXT("```json\r\n{}\r\n  ```\r\nz\xc2"), "\r\n{}\r\n  \r\nz\xc2");
}

TEST(strings_stay)
{
	check(TEXT("\"a\\\"\u00a0\ufeff\"\u00a0'\u00a0'"), "\"a\\\"\u00a0\ufeff\" '\u00a0'");
	check(TEXT("it's\n\u00a0"), "it's\n ");
}

TEST(yaml)
{
	check_in_steps(TEXT("```yaml\n\u00a0a:\u00a0b\u00a0c\n  ```\n```\nThanks"), true, 100,
		       "\n a: b\u00a0c\n  ```\n");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(utf16), cmocka_unit_test(cut_utf16),
		cmocka_unit_test(marks), cmocka_unit_test(strings_stay),
		cmocka_unit_test(yaml),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
