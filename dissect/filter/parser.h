/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What the parser of a filter's logic shares with that of its operands. */
#ifndef MADLAB_DISSECT_FILTER_PARSER_H
#define MADLAB_DISSECT_FILTER_PARSER_H

#include "dissect/filter/lexer.h"
#include "dissect/filter/tree.h"

struct parser {
	struct lexer lexer;
	const struct ml_schema *schema;
	struct filter *filter;
	struct ml_error *error;
	unsigned int depth, tests;
	struct filter_test *uncompared; /* the last field, if no comparison has followed it */
};

/* Zeroed, and freed with the filter. */
void *parser_allocate(struct parser *parser, size_t size);

/* Makes @test one of the field that the token names, and advances. */
int parser_take_field(struct parser *parser, struct filter_test *test);

/* What follows "&", "in", and any other operator. */
int parser_take_mask(struct parser *parser, struct filter_test *test);
int parser_take_set(struct parser *parser, struct filter_test *test);
int parser_take_operand(struct parser *parser, struct filter_test *test);

#endif
