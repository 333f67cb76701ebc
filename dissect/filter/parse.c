// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * filter  = all { "||" all }
 * all     = unary { "&&" unary }
 * unary   = "!" unary | "(" filter ")" [ comparison ] | FIELD [ "&" value ] [ comparison ]
 */
#include <stdlib.h>

#include "codec/value.h"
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

static const struct comparison {
	const char *sign, *word;
	enum operator kind;
	bool negated, for_all;
} comparisons[] = {
	{ "==", "eq", TEST_IN, false, false },
	{ "!=", "ne", TEST_IN, true, true },
	{ "===", "all_eq", TEST_IN, false, true },
	{ "!==", "any_ne", TEST_IN, true, false },
	{ "<", "lt", TEST_LESS, false, false },
	{ ">=", "ge", TEST_LESS, true, false },
	{ ">", "gt", TEST_GREATER, false, false },
	{ "<=", "le", TEST_GREATER, true, false },
	{ NULL, "contains", TEST_CONTAINS, false, false },
};

static void *allocate(struct parser *parser, size_t size)
{
	void *room = ml_arena_alloc(&parser->filter->arena, 1, size);

	if (!room)
		ml_fail(parser->error, "out of memory");
	return room;
}

static struct filter_test *new_test(struct parser *parser, enum operator kind,
				    struct filter_test *children)
{
	struct filter_test *test = allocate(parser, sizeof(*test));

	if (test)
		*test = (struct filter_test){ .kind = kind,
					      .children = children,
					      .mask = UINT64_MAX };
	return test;
}

static int to_number(struct parser *parser, const struct filter_test *test, const char *text,
		     uint64_t *number)
{
	const struct column *column = &test->column;
	int64_t ns;

	if (test->bias) {
		if (!ml_seconds_parse(text, &ns))
			return ml_fail(parser->error, "'%s' is no time such as 1.5 or 20ms", text);
		*number = (uint64_t)ns ^ test->bias;
		return 0;
	}
	if (strcasecmp(text, "true") == 0 || strcasecmp(text, "false") == 0) {
		*number = strcasecmp(text, "true") == 0;
		return 0;
	}
	if (column->field && !column->flag)
		return field_parse_unsigned(parser->schema, column->field, text, number,
					    parser->error);
	return ml_number_parse(text, number) ? 0
					     : ml_fail(parser->error, "'%s' is no number", text);
}

static int to_bytes(struct parser *parser, const struct filter_test *test, const char *text,
		    struct ml_span *bytes)
{
	const struct ml_field *field = test->column.field;
	struct ml_path path = { .field = field };
	bool is_string = !field || field->type == ML_STRING;
	size_t size = is_string ? strlen(text) : field->bits.width / 8U;

	*bytes = ml_span(allocate(parser, size + 1), size);
	if (!bytes->data)
		return -1;
	if (is_string) {
		ml_copy(*bytes, ml_span(text, size));
		return 0;
	}
	path.bits.width = field->bits.width;
	if (ml_path_assign(&path, *bytes, text, parser->error))
		return -1;
	if (test->kind == TEST_CONTAINS)
		*bytes = bytes_trim_zeros(*bytes);
	return 0;
}

static int parse_value(struct parser *parser, const struct filter_test *test, uint64_t *number,
		       struct ml_span *bytes)
{
	struct lexer *lexer = &parser->lexer;

	if (lexer->kind != TOKEN_WORD && lexer->kind != TOKEN_STRING)
		return lexer_expected(lexer, "a value", parser->error);
	if (test->is_number ? to_number(parser, test, lexer->token, number)
			    : to_bytes(parser, test, lexer->token, bytes))
		return -1;
	lexer_advance(lexer);
	return 0;
}

static struct filter_operand *parse_operand(struct parser *parser, struct filter_test *test)
{
	struct filter_operand *operand = allocate(parser, sizeof(*operand));

	if (!operand || parse_value(parser, test, &operand->first, &operand->bytes))
		return NULL;
	operand->last = operand->first;
	operand->next = test->operands;
	return test->operands = operand;
}

static int parse_set(struct parser *parser, struct filter_test *test)
{
	struct lexer *lexer = &parser->lexer;

	if (!lexer_accept(lexer, "{", NULL))
		return lexer_expected(lexer, "'{'", parser->error);
	do {
		struct filter_operand *operand = parse_operand(parser, test);

		if (!operand || (test->is_number && lexer_accept(lexer, "..", NULL) &&
				 parse_value(parser, test, &operand->last, &operand->bytes)))
			return -1;
		lexer_accept(lexer, ",", NULL);
		if (lexer->kind == TOKEN_END)
			return lexer_expected(lexer, "'}'", parser->error);
	} while (!lexer_accept(lexer, "}", NULL));
	return 0;
}

/* Without a comparison, @test stays as it is. */
static int parse_comparison(struct parser *parser, struct filter_test *test)
{
	static const struct comparison in = { .kind = TEST_IN },
				       not_in = { NULL, NULL, TEST_IN, 1, 1 };
	const struct comparison *found = NULL;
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
	if (!test->column.field && !test->column.frame)
		return ml_fail(parser->error, "only a field can be compared, not what holds it");
	if (found->kind == TEST_CONTAINS && test->is_number)
		return ml_fail(parser->error, "'contains' is for text and bytes, not numbers");
	test->kind = found->kind;
	test->negated = found->negated;
	test->for_all = found->for_all;
	test->operands = NULL;
	if (!found->word)
		return parse_set(parser, test);
	return parse_operand(parser, test) ? 0 : -1;
}

static void set_type(struct filter_test *test)
{
	const struct frame_field *frame = test->column.frame;
	const struct ml_field *field = test->column.field;

	test->is_string = frame ? frame->kind == FRAME_TEXT : field && field->type == ML_STRING;
	test->is_number = frame ? frame->kind != FRAME_TEXT : field && ml_is_number(field);
	test->bias = frame_field_is_time(frame) ? TIME_BIAS : 0;
}

/* A flag or a masked field, if nothing compares it, is tested for not being 0. */
static int parse_mask(struct parser *parser, struct filter_test *test)
{
	if (test->is_number && !test->bias && lexer_accept(&parser->lexer, "&", NULL)) {
		if (parse_value(parser, test, &test->mask, &(struct ml_span){ 0 }))
			return -1;
	} else if (!test->column.flag) {
		return 0;
	}
	test->kind = TEST_GREATER;
	test->operands = allocate(parser, sizeof(*test->operands));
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
	if (!test || column_compile(&test->column, parser->schema, lexer->token,
				    &parser->filter->arena, parser->error))
		return NULL;
	parser->filter->tracking |= test->column.tracking;
	set_type(test);
	lexer_advance(lexer);
	return parse_mask(parser, test) || parse_comparison(parser, test) ? NULL : test;
}

static struct filter_test *parse_list(struct parser *parser, enum operator kind);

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

static struct filter_test *parse_list(struct parser *parser, enum operator kind)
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
	if (filter)
		ml_arena_free(&filter->arena);
	free(filter);
}
