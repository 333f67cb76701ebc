// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include <sys/param.h>

#include "dissect/filter/tree.h"
#include "dissect/words/keys.h"

struct filter_trial {
	const struct filter_test *test;
	const struct dissection *dissection;
	const struct column_value *left; /* while the other field's values are visited */
	bool any_value;
};

ML_INLINE uint64_t number_of(const struct filter_test *test, const struct column_value *value)
{
	return (value->number & test->mask) ^ test->bias;
}

ML_INLINE struct ml_span bytes_of(const struct filter_test *test, const struct column_value *value)
{
	return test->is_string ? bytes_up_to_zero(value->bytes) : value->bytes;
}

static long double real_of(const struct filter_test *test, const struct column_value *value)
{
	if (test->mask == UINT64_MAX && value->field && ml_is_decimal(value->field))
		return field_real(value->field, value->number);
	return number_of(test, value);
}

static int compare_real(long double real, const struct filter_operand *operand)
{
	return real < operand->first_real ? -1 : real > operand->last_real;
}

/* Below 0, 0 or above 0, as @value is below, in or above the operand. */
ML_INLINE int compare(const struct filter_test *test, const struct column_value *value,
		      const struct filter_operand *operand)
{
	struct ml_span bytes, other = operand->bytes;
	uint64_t number = number_of(test, value);
	int order;

	if (test->is_real)
		return compare_real(real_of(test, value), operand);
	if (test->is_number && number < operand->first)
		return -1;
	if (test->is_number)
		return number > operand->last;
	bytes = bytes_of(test, value);
	order = memcmp(bytes.data, other.data, MIN(bytes.size, other.size));
	return order ?: ML_COMPARE(bytes.size, other.size);
}

static bool search(const struct filter_test *test, const struct column_value *value,
		   const struct filter_operand *operand)
{
	struct ml_span bytes = bytes_of(test, value);

	if (test->kind == TEST_MATCHES)
		return pcre2_match(test->pattern->code, bytes.data, bytes.size, 0, 0,
				   test->pattern->match, NULL) >= 0;
	return memmem(bytes.data, bytes.size, operand->bytes.data, operand->bytes.size);
}

ML_INLINE bool holds(const struct filter_test *test, const struct column_value *value,
		     const struct filter_operand *operand)
{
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
	case TEST_MATCHES:
		return search(test, value, operand);
	default:
		return true;
	}
}

ML_INLINE bool decides_with(struct filter_trial *trial, const struct column_value *value,
			    const struct filter_operand *operand)
{
	const struct filter_test *test = trial->test;
	bool passes = holds(test, value, operand) != test->negated;

	trial->any_value = true;
	return test->for_all ? !passes : passes;
}

/* Stops at the first value that decides the test. */
static bool decides(void *context, const struct column_value *value)
{
	struct filter_trial *trial = context;

	return decides_with(trial, value, trial->test->operands);
}

static bool pair_decides(void *context, const struct column_value *right)
{
	struct filter_trial *trial = context;
	const struct filter_test *other = trial->test->other;
	struct filter_operand operand = { .bytes = bytes_of(other, right) };

	operand.first = operand.last = number_of(other, right);
	if (trial->test->is_real)
		operand.first_real = operand.last_real = real_of(other, right);
	return decides_with(trial, trial->left, &operand);
}

/* Each value of one field meets each of the other. */
static bool any_pair_decides(void *context, const struct column_value *left)
{
	struct filter_trial *trial = context;

	trial->left = left;
	return column_visit(&trial->test->other->column, trial->dissection, pair_decides, trial);
}

/* Each run of bytes between keys is searched alone, so that no result depends on a key. */
static __attribute__((noinline)) bool visit_packet(const struct filter *filter, value_visitor visit,
						   struct filter_trial *trial)
{
	const struct packet_layers *packet = &trial->dissection->packet;
	struct keys_mask keys = { 0 };
	size_t start = 0;

	if (!filter->sees_keys)
		keys_find(&keys, packet);
	if (!keys.any)
		return visit(trial, &(struct column_value){ .bytes = packet->wire });
	for (size_t at = 0; at <= packet->wire.size; at++) {
		struct column_value run = { .bytes = ml_slice(packet->wire, start, at - start) };

		if (at < packet->wire.size && !keys_hide(&keys, packet, at))
			continue;
		if (run.bytes.size && visit(trial, &run))
			return true;
		start = at + 1;
	}
	return false;
}

static bool matches(const struct filter *filter, const struct filter_test *test,
		    const struct dissection *dissection)
{
	struct filter_trial trial = { .test = test, .dissection = dissection };
	value_visitor visit = test->other ? any_pair_decides : decides;
	bool decided;

	if (test->kind == TEST_NOT)
		return !matches(filter, test->children, dissection);
	if (test->kind == TEST_AND || test->kind == TEST_OR) {
		for (const struct filter_test *child = test->children; child; child = child->next) {
			if (matches(filter, child, dissection) == (test->kind == TEST_OR))
				return test->kind == TEST_OR;
		}
		return test->kind == TEST_AND;
	}
	if (test->is_packet)
		return visit_packet(filter, visit, &trial);
	decided = column_visit(&test->column, dissection, visit, &trial);
	return test->for_all ? trial.any_value && !decided : decided;
}

bool filter_matches(const struct filter *filter, const struct dissection *dissection)
{
	return !filter->root || matches(filter, filter->root, dissection);
}

void filter_show_keys(struct filter *filter)
{
	filter->sees_keys = true;
}

unsigned int filter_tracking(const struct filter *filter)
{
	return filter->tracking;
}
