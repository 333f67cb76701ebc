/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* A compiled filter. */
#ifndef MADLAB_DISSECT_FILTER_TREE_H
#define MADLAB_DISSECT_FILTER_TREE_H

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "codec/decimal.h"
#include "dissect/filter/column.h"
#include "dissect/filter/filter.h"

enum test_kind {
	TEST_AND,
	TEST_OR,
	TEST_NOT,
	/* The rest test the values of a column. */
	TEST_EXISTS,
	TEST_IN,
	TEST_LESS,
	TEST_GREATER,
	TEST_CONTAINS,
	TEST_MATCHES,
};

/* A number, a range of numbers, or bytes. Times are biased so that they compare as unsigned. */
struct filter_operand {
	struct filter_operand *next;
	uint64_t first, last;
	long double first_real, last_real; /* in their place, for a test that is_real */
	struct ml_span bytes;
};

#define TIME_BIAS (UINT64_C(1) << 63)

struct filter_pattern {
	struct filter_pattern *next; /* of the filter */
	pcre2_code *code;
	pcre2_match_data *match;
};

struct filter_test {
	enum test_kind kind;
	struct filter_test *next;     /* among the children of one test */
	struct filter_test *children; /* of TEST_AND, TEST_OR and TEST_NOT */
	struct column column;
	bool is_packet; /* tests the bytes of the packet, and has no column */
	bool is_number, is_string;
	bool is_real; /* a field's sign or scale counts, on either side */
	bool negated; /* for each value */
	bool for_all; /* holds if there are values and all pass; otherwise if any does */
	uint64_t mask, bias;
	/* What it compares with: one of these. */
	struct filter_operand *operands;
	struct filter_pattern *pattern;
	struct filter_test *other; /* a field, of which only the column and the type count */
};

/* The number that the bits of @field stand for. A long double holds any 64 of them. */
ML_INLINE long double field_real(const struct ml_field *field, uint64_t raw)
{
	return field->scale.factor ? ml_decimal_value(field, raw)
				   : (long double)ml_signed(field, raw);
}

struct filter {
	struct ml_arena arena;
	struct filter_test *root; /* NULL for an empty filter */
	struct filter_pattern *patterns;
	unsigned int tracking;
	bool sees_keys;
};

#endif
