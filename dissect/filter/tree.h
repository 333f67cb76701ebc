/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* A compiled filter. */
#ifndef MADLAB_DISSECT_FILTER_TREE_H
#define MADLAB_DISSECT_FILTER_TREE_H

#include "dissect/filter/column.h"
#include "dissect/filter/filter.h"

enum ml_operator {
	ML_AND,
	ML_OR,
	ML_NOT,
	/* The rest test the values of a column. */
	ML_EXISTS,
	ML_IN,
	ML_LESS,
	ML_GREATER,
	ML_CONTAINS,
};

/* A number, a range of numbers, or bytes. Times are biased so that they compare as unsigned. */
struct ml_operand {
	struct ml_operand *next;
	uint64_t first, last;
	struct ml_span bytes;
};

#define ML_TIME_BIAS (UINT64_C(1) << 63)

struct ml_test {
	enum ml_operator kind;
	struct ml_test *next;	  /* among the children of one test */
	struct ml_test *children; /* of ML_AND, ML_OR and ML_NOT */
	struct ml_column column;
	bool is_number, is_string;
	bool negated; /* for each value */
	bool for_all; /* holds if there are values and all pass; otherwise if any does */
	uint64_t mask, bias;
	struct ml_operand *operands;
};

struct ml_filter {
	struct ml_arena arena;
	struct ml_test *root; /* NULL for an empty filter */
	unsigned int tracking;
};

#endif
