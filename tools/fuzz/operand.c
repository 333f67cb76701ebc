// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/fuzz/operand.h"

#include <sys/param.h>

struct ml_literal operand_bytes(uint64_t number, unsigned int size, bool is_swapped)
{
	struct ml_literal literal = { .size = size };

	for (unsigned int i = 0; i < size; i++)
		literal.bytes[is_swapped ? i : size - 1 - i] = number >> 8 * i;
	return literal;
}

/* The program can write anywhere in the map, so no size in it is trusted. */
uint64_t operand_max(const struct comparison *comparison)
{
	return UINT64_MAX >> (64 - 8 * MIN(MAX(comparison->size, 1), 8));
}

static size_t pair_numbers(const struct comparison *comparison, uint64_t seen, uint64_t wanted,
			   struct operand_pair *pairs)
{
	/* The bytes at either end that are 0 in both may have been masked off. */
	unsigned int shift = __builtin_ctzll(seen | wanted) / 8 * 8;
	unsigned int size = (71 - __builtin_clzll(seen | wanted) - shift) / 8;
	size_t orders = size > 1 ? 2 : 1;

	for (size_t is_swapped = 0; is_swapped < orders; is_swapped++)
		pairs[is_swapped] = (struct operand_pair){
			.site = comparison->site,
			.seen = operand_bytes(seen >> shift, size, is_swapped),
			.wanted = operand_bytes(wanted >> shift, size, is_swapped),
			.is_number = true,
			.is_constant = comparison->is_constant,
			.seen_number = seen,
			.wanted_number = wanted,
		};
	return orders;
}

size_t operand_pairs_of_numbers(const struct comparison *comparison,
				struct operand_pair pairs[OPERAND_PAIRS_MAX])
{
	uint64_t first = comparison->operands[0] & operand_max(comparison);
	uint64_t second = comparison->operands[1] & operand_max(comparison);
	size_t count;

	if (first == second)
		return 0;
	count = pair_numbers(comparison, second, first, pairs);
	if (!comparison->is_constant)
		count += pair_numbers(comparison, first, second, pairs + count);
	return count;
}

size_t operand_pairs_of_strings(const struct string_comparison *comparison,
				struct operand_pair pairs[OPERAND_PAIRS_MAX])
{
	struct ml_literal operands[2] = { 0 };

	for (size_t i = 0; i < ML_COUNT(operands); i++) {
		size_t size = comparison->sizes[i];

		if (!size)
			return 0;
		operands[i].size = MIN(size, ML_LITERAL_MAX);
		memcpy(operands[i].bytes, comparison->operands[i], operands[i].size);
	}
	for (size_t i = 0; i < ML_COUNT(operands); i++)
		pairs[i] = (struct operand_pair){
			.site = comparison->site,
			.seen = operands[!i],
			.wanted = operands[i],
			.is_constant = true,
			.wanted_number = UINT64_MAX,
		};
	return ML_COUNT(operands);
}
