/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The operands of a logged comparison, as the bytes that they may have been in a MAD. */
#ifndef MADLAB_TOOLS_FUZZ_OPERAND_H
#define MADLAB_TOOLS_FUZZ_OPERAND_H

#include "codec/mutate/edit.h"
#include "tools/fuzz/coverage_map.h"

/* Either operand may be the MAD's, in either byte order. */
#define OPERAND_PAIRS_MAX 4

/* With @wanted in the place of @seen, the comparison would have come out equal. */
struct operand_pair {
	uint32_t site;
	struct ml_literal seen, wanted;
	bool is_number;
	bool is_constant;		     /* @wanted is, or may be */
	uint64_t seen_number, wanted_number; /* whole, as the program had them */
};

/* These return how many pairs they made. The first pair has @seen from the second operand. */
size_t operand_pairs_of_numbers(const struct comparison *comparison,
				struct operand_pair pairs[OPERAND_PAIRS_MAX]);
size_t operand_pairs_of_strings(const struct string_comparison *comparison,
				struct operand_pair pairs[OPERAND_PAIRS_MAX]);

/* The largest number that an operand of @comparison can be. */
uint64_t operand_max(const struct comparison *comparison);

/* The lowest @size bytes of @number, big-endian unless @is_swapped. */
struct ml_literal operand_bytes(uint64_t number, unsigned int size, bool is_swapped);

#endif
