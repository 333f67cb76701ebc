// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include <sys/param.h>

#include "dissect/filter/tree.h"

/* Below 0, 0 or above 0, as @value is below, in or above the operand. */
static int compare(const struct filter_test *test, const struct column_value *value,
		   const struct filter_operand *operand)
{
	struct ml_span bytes = value->bytes, other = operand->bytes;
	uint64_t number = (value->number & test->mask) ^ test->bias;
	int order;

	if (test->is_number && number < operand->first)
		return -1;
	if (test->is_number)
		return number > operand->last;
	if (test->is_string)
		bytes = bytes_up_to_zero(bytes);
	order = memcmp(bytes.data, other.data, MIN(bytes.size, other.size));
	return order ?: ML_COMPARE(bytes.size, other.size);
}

static bool holds(const struct filter_test *test, const struct column_value *value)
{
	const struct filter_operand *operand = test->operands;
	struct ml_span bytes;

	switch (test->kind) {
	case TEST_IN:
		while (operand && compare(test, value, operand))
			operand = operand->next;
		return operand;
	case TEST_LESS:
		return compare(test, value, operand) < 0;
	case TEST_GREATER:
		return compare(test, value, operand) > 0;
	case TEST_CONTAINS:
		bytes = test->is_string ? bytes_up_to_zero(value->bytes) : value->bytes;
		return memmem(bytes.data, bytes.size, operand->bytes.data, operand->bytes.size);
	default:
		return true;
	}
}

struct filter_trial {
	const struct filter_test *test;
	bool any_value;
};

/* Stops at the first value that decides the test. */
static bool decides(void *context, const struct column_value *value)
{
	struct filter_trial *trial = context;
	const struct filter_test *test = trial->test;
	bool passes = holds(test, value) != test->negated;

	trial->any_value = true;
	return test->for_all ? !passes : passes;
}

static bool matches(const struct filter_test *test, const struct dissection *dissection)
{
	struct filter_trial trial = { .test = test };
	bool decided;

	if (test->kind == TEST_NOT)
		return !matches(test->children, dissection);
	if (test->kind == TEST_AND || test->kind == TEST_OR) {
		for (const struct filter_test *child = test->children; child; child = child->next) {
			if (matches(child, dissection) == (test->kind == TEST_OR))
				return test->kind == TEST_OR;
		}
		return test->kind == TEST_AND;
	}
	decided = column_visit(&test->column, dissection, decides, &trial);
	return test->for_all ? trial.any_value && !decided : decided;
}

bool filter_matches(const struct filter *filter, const struct dissection *dissection)
{
	return !filter->root || matches(filter->root, dissection);
}

unsigned int filter_tracking(const struct filter *filter)
{
	return filter->tracking;
}
