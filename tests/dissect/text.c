// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The dissector's own formatting of numbers, against printf(). */
#include "dissect/put.h"

#include <inttypes.h>

#include "tests/codec/unit.h"

#define EXPECT(put, ...)                                           \
	do {                                                       \
		char text[2 * PUT_SLACK], expected[64];            \
                                                                   \
		*(put) = '\0';                                     \
		snprintf(expected, sizeof(expected), __VA_ARGS__); \
		assert_string_equal(text, expected);               \
	} while (0)

static void try_number(uint64_t n)
{
	const uint64_t second = 1000000000, ns = n & INT64_MAX;

	EXPECT(put_decimal(text, n), "%" PRIu64, n);
	EXPECT(put_aligned(text, n, 6), "%6" PRIu64, n);
	EXPECT(put_hex(text, n, 0), "0x%" PRIx64, n);
	EXPECT(put_hex(text, n, 64), "0x%016" PRIx64, n);
	EXPECT(put_hex(text, n >> 44, 20), "0x%05" PRIx64, n >> 44);
	EXPECT(put_seconds(text, ns, 0, 9), "%" PRIu64 ".%09" PRIu64, ns / second, ns % second);
	EXPECT(put_seconds(text, ns, 3, 6), "%3" PRIu64 ".%06" PRIu64, ns / second,
	       ns % second / 1000);
}

TEST(numbers_read_as_printf_writes_them)
{
	for (uint64_t n = 0; n < 10000; n++)
		try_number(n * 10001);
	for (uint64_t power = 1, i = 0; i < 20; i++, power *= 10) {
		try_number(power - 1);
		try_number(power);
	}
	for (unsigned int i = 0; i < 20000; i++)
		try_number(random_number() >> i % 64);
	try_number(UINT64_MAX);
}

int main(void)
{
	const struct CMUnitTest tests[] = { cmocka_unit_test(numbers_read_as_printf_writes_them) };

	return cmocka_run_group_tests(tests, NULL, NULL);
}
