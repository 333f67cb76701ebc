// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * filter  = all { "||" all }
 * all     = unary { "&&" unary }
 * unary   = "!" unary | "(" filter ")" [ comparison ] | FIELD [ "&" value ] [ comparison ]
 */
#include <stdlib.h>

#include "dissect/filter/parser.h"

static const struct comparator {
	const char *sign, *word;
	enum test_kind kind;
	bool negated, for_all;
} comparisons[] = {
	{ "==", "eq", TEST_IN, false, false },
	{ NULL, "any_eq", TEST_IN, false, false },
	{ NULL, "all_ne", TEST_IN, true, true },
	{ "!=", "ne", TEST_IN, true, true },
	{ "===", "all_eq", TEST_IN, false, true },
	{ "!==", "any_ne", TEST_IN, true, false },
	{ "<", "lt", TEST_LESS, false, false },
	{ ">=", "ge", TEST_LESS, true, false },
	{ ">", "gt", TEST_GREATER, false, false },
	{ "<=", "le", TEST_GREATER, true, false },
	{ NULL, "contains", TEST_CONTAINS, false, false },
	{ "~", "matches", TEST_MATCHES, false, false },
};

static struct filter_test *new_test(struct parser *parser, enum test_kind kind,
				    struct filter_test *children)
{
	struct filter_test *test = parser_allocate(parser, sizeof(*test));

	if (test)
		*test = (struct filter_test){ .kind = kind,
					      .children = children,
					      .mask = UINT64_MAX };
	return test;
}

static int check_comparable(struct parser *parser, const struct filter_test *test,
			    const struct comparator *comparison)
{
	bool is_search = comparison->kind == TEST_CONTAINS || comparison->kind == TEST_MATCHES;

	if (test->is_packet && !is_search)
		return ml_fail(parser->error, "a whole packet takes only 'contains' or 'matches'");
	if (!test->is_packet && !test->column.field && !test->column.frame)
		return ml_fail(parser->error, "only a field can be compared, not what holds it%s",
			       is_search ? "; 'frame' searches the whole packet" : "");
	if (is_search && test->is_number)
		return ml_fail(parser->error, "'%s' is for text and bytes, not numbers",
			       comparison->word);
	return 0;
}

/* Without a comparison, @test stays as it is. */
static int parse_comparison(struct parser *parser, struct filter_test *test)
{
	static const struct comparator in = { .kind = TEST_IN };
	static const struct comparator not_in = { .kind = TEST_IN,
						  .negated = true,
						  .for_all = true };
	const struct comparator *found = NULL;
	struct lexer *lexer = &parser->lexer;

	for (size_t i = 0; !found && i < ML_COUNT(comparisons); i++) {
		if (lexer_accept(lexer, comparisons[i].sign, comparisons[i].word))
			found = &comparisons[i];
	}
	if (!found && lexer_accept(lexer, NULL, "not")) {
		if (!lexer_accept(lexer, NULL, "in"))
			return lexer_expected(lexer, "'in'", parser->error);
		found = &not_in;
	} else if (!found && lexer_accept(lexer, NULL, "in")) {
		found = &in;
	}
	parser->uncompared = found ? NULL : test;
	if (!found)
		return 0;
	if (check_comparable(parser, test, found))
		return -1;
	test->column.skips_blanks = true;
	test->kind = found->kind;
	test->negated = found->negated;
	test->for_all = found->for_all;
	test->operands = NULL;
	return found->word ? parser_take_operand(parser, test) : parser_take_set(parser, test);
}

/* A flag or a masked field, if nothing compares it, is tested for not being 0. */
static int parse_mask(struct parser *parser, struct filter_test *test)
{
	if (test->is_number && !test->bias && lexer_accept(&parser->lexer, "&", NULL)) {
		if (parser_take_mask(parser, test))
			return -1;
	} else if (!test->column.flag) {
		return 0;
	}
	test->kind = TEST_GREATER;
	test->column.skips_blanks = true;
	test->operands = parser_allocate(parser, sizeof(*test->operands));
	return test->operands ? 0 : -1;
}

static struct filter_test *parse_field(struct parser *parser)
{
	struct filter_test *test = new_test(parser, TEST_EXISTS, NULL);
	struct lexer *lexer = &parser->lexer;

	if (lexer->kind != TOKEN_WORD) {
		lexer_expected(lexer, "a field", parser->error);
		return NULL;
	}
	if (++parser->tests > FILTER_MAX_TESTS) {
		ml_fail(parser->error, "more than %d tests", FILTER_MAX_TESTS);
		return NULL;
	}
	if (!test || parser_take_field(parser, test))
		return NULL;
	return parse_mask(parser, test) || parse_comparison(parser, test) ? NULL : test;
}

static struct filter_test *parse_list(struct parser *parser, enum test_kind kind);

static struct filter_test *parse_brackets(struct parser *parser)
{
	struct filter_test *test = parse_list(parser, TEST_OR);

	if (!test)
		return NULL;
	if (!lexer_accept(&parser->lexer, ")", NULL)) {
		lexer_expected(&parser->lexer, "')'", parser->error);
		return NULL;
	}
	/* As in (PortInfo.CapabilityMask & 2) != 0. */
	return test == parser->uncompared && parse_comparison(parser, test) ? NULL : test;
}

static struct filter_test *parse_unary(struct parser *parser)
{
	struct filter_test *test;

	if (parser->depth++ > FILTER_MAX_DEPTH) {
		ml_fail(parser->error, "nested more than %d deep", FILTER_MAX_DEPTH);
		return NULL;
	}
	if (lexer_accept(&parser->lexer, "!", "not")) {
		test = parse_unary(parser);
		test = test ? new_test(parser, TEST_NOT, test) : NULL;
	} else if (lexer_accept(&parser->lexer, "(", NULL)) {
		test = parse_brackets(parser);
	} else {
		test = parse_field(parser);
	}
	parser->depth--;
	return test;
}

static struct filter_test *parse_list(struct parser *parser, enum test_kind kind)
{
	struct filter_test *first = NULL, **link = &first;
	bool is_or = kind == TEST_OR;

	do {
		*link = is_or ? parse_list(parser, TEST_AND) : parse_unary(parser);
		if (!*link)
			return NULL;
		link = &(*link)->next;
	} while (lexer_accept(&parser->lexer, is_or ? "||" : "&&", is_or ? "or" : "and"));
	return first->next ? new_test(parser, kind, first) : first;
}

struct filter *filter_compile(const struct ml_schema *schema, const char *text,
			      struct ml_error *error)
{
	struct filter *filter = calloc(1, sizeof(*filter));
	struct parser parser = { .lexer = { .text = text, .rest = text },
				 .schema = schema,
				 .filter = filter,
				 .error = error };

	if (!filter) {
		ml_fail(error, "out of memory");
		return NULL;
	}
	lexer_advance(&parser.lexer);
	if (parser.lexer.kind == TOKEN_END)
		return filter;
	filter->root = parse_list(&parser, TEST_OR);
	if (filter->root && parser.lexer.kind == TOKEN_END)
		return filter;
	if (filter->root)
		lexer_expected(&parser.lexer, parser.uncompared ? "an operator" : "'&&' or '||'",
			       error);
	ml_fail(error, "filter, column %zu: %s", parser.lexer.column, error->message);
	filter_free(filter);
	return NULL;
}

void filter_free(struct filter *filter)
{
	if (!filter)
		return;
	for (struct filter_pattern *pattern = filter->patterns; pattern; pattern = pattern->next) {
		pcre2_match_data_free(pattern->match);
		pcre2_code_free(pattern->code);
	}
	ml_arena_free(&filter->arena);
	free(filter);
}
