// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include <sys/param.h>

#include "dissect/filter/tree.h"

/* Below 0, 0 or above 0, as @value is below, in or above the operand. */
static int compare(const struct ml_test *test, const struct ml_value *value,
		   const struct ml_operand *operand)
{
	struct ml_span bytes = value->bytes, other = operand->bytes;
	uint64_t number = (value->number & test->mask) ^ test->bias;
	int order;

	if (test->is_number && number < operand->first)
		return -1;
	if (test->is_number)
		return number > operand->last;
	if (test->is_string)
		bytes = ml_string(bytes);
	order = memcmp(bytes.data, other.data, MIN(bytes.size, other.size));
	return order ?: ML_COMPARE(bytes.size, other.size);
}

static bool holds(const struct ml_test *test, const struct ml_value *value)
{
	const struct ml_operand *operand = test->operands;
	struct ml_span bytes;

	switch (test->kind) {
	case ML_IN:
		while (operand && compare(test, value, operand))
			operand = operand->next;
		return operand;
	case ML_LESS:
		return compare(test, value, operand) < 0;
	case ML_GREATER:
		return compare(test, value, operand) > 0;
	case ML_CONTAINS:
		bytes = test->is_string ? ml_string(value->bytes) : value->bytes;
		return memmem(bytes.data, bytes.size, operand->bytes.data, operand->bytes.size);
	default:
		return true;
	}
}

struct trial {
	const struct ml_test *test;
	bool any_value;
};

/* Stops at the first value that decides the test. */
static bool decides(void *context, const struct ml_value *value)
{
	struct trial *trial = context;
	const struct ml_test *test = trial->test;
	bool passes = holds(test, value) != test->negated;

	trial->any_value = true;
	return test->for_all ? !passes : passes;
}

static bool matches(const struct ml_test *test, const struct ml_dissection *dissection)
{
	struct trial trial = { .test = test };
	bool decided;

	if (test->kind == ML_NOT)
		return !matches(test->children, dissection);
	if (test->kind == ML_AND || test->kind == ML_OR) {
		for (const struct ml_test *child = test->children; child; child = child->next) {
			if (matches(child, dissection) == (test->kind == ML_OR))
				return test->kind == ML_OR;
		}
		return test->kind == ML_AND;
	}
	decided = ml_column_visit(&test->column, dissection, decides, &trial);
	return test->for_all ? trial.any_value && !decided : decided;
}

bool ml_filter_matches(const struct ml_filter *filter, const struct ml_dissection *dissection)
{
	return !filter->root || matches(filter->root, dissection);
}

unsigned int ml_filter_tracking(const struct ml_filter *filter)
{
	return filter->tracking;
}
