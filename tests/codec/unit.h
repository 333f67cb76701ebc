/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What the codec's unit tests share. */
#ifndef MADLAB_TESTS_CODEC_UNIT_H
#define MADLAB_TESTS_CODEC_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

#include "codec/bits.h"

#define TEST(name) static void name(void **state __attribute__((unused)))

#define assert_contains(text, part)                                         \
	do {                                                                \
		if (!strstr(text, part))                                    \
			fail_msg("'%s' does not contain '%s'", text, part); \
	} while (0)

static inline uint64_t random_number(void)
{
	static unsigned short seed[3] = { 1, 2, 3 };
	uint64_t high = (uint32_t)jrand48(seed);

	return high << 32 | (uint32_t)jrand48(seed);
}

static inline void randomize(struct ml_span span)
{
	for (size_t i = 0; i < span.size; i++)
		span.data[i] = (uint8_t)random_number();
}

/* The slow and plain way, to check the codec's against. */
static inline bool bit_at(const uint8_t *bytes, size_t at)
{
	return bytes[at / 8] >> (7 - at % 8) & 1;
}

static inline const char *test_schema_path(void)
{
	static char path[4096];

	snprintf(path, sizeof(path), "%s/tests/codec/schema.yaml", getenv("SOURCE_DIR") ?: ".");
	return path;
}

#endif
