// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The two sides of a comparison: fields, values, sets and patterns. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "codec/value.h"
#include "dissect/filter/date.h"
#include "dissect/filter/parser.h"
#include "dissect/filter/tshark_names.h"

void *parser_allocate(struct parser *parser, size_t size)
{
	void *room = ml_arena_alloc(&parser->filter->arena, 1, size);

	if (!room)
		ml_fail(parser->error, "out of memory");
	return room;
}

static void set_type(struct filter_test *test)
{
	const struct frame_field *frame = test->column.frame;
	const struct ml_field *field = test->column.field;

	test->is_string = frame ? frame->kind == FRAME_TEXT : field && field->type == ML_STRING;
	test->is_number = frame ? frame->kind != FRAME_TEXT : field && ml_is_number(field);
	test->is_real = field && ml_is_decimal(field);
	test->bias = frame_field_is_time(frame) ? TIME_BIAS : 0;
	test->mask = UINT64_MAX;
}

int parser_take_field(struct parser *parser, struct filter_test *test)
{
	const char *name = parser->lexer.token;

	test->is_packet = strcasecmp(name, "frame") == 0 || strcasecmp(name, "infiniband") == 0;
	if (strncasecmp(name, "frame[", strlen("frame[")) == 0)
		return ml_fail(
			parser->error,
			"there are no slices; name the field, or use 'frame contains 01:02'");
	if (!test->is_packet && column_compile(&test->column, parser->schema, name,
					       &parser->filter->arena, parser->error))
		return -1;
	if (test->column.frame && test->column.frame->is_since_shown)
		return ml_fail(parser->error, "%s is for -e; a filter can test frame.time_delta",
			       name);
	parser->filter->tracking |= test->column.tracking;
	set_type(test);
	lexer_advance(&parser->lexer);
	return 0;
}

static int to_time(struct parser *parser, const struct frame_field *field, const char *text,
		   uint64_t *number)
{
	bool is_date = field->kind == FRAME_DATE;
	int64_t ns;

	if (!ml_seconds_parse(text, &ns) && !(is_date && date_parse(text, &ns)))
		return ml_fail(parser->error, "'%s' is no time such as %s", text,
			       is_date ? "\"2026-03-01 14:05:09\"" : "1.5 or 20ms");
	*number = (uint64_t)ns ^ TIME_BIAS;
	return 0;
}

static int to_number(struct parser *parser, const struct filter_test *test, const char *text,
		     uint64_t *number)
{
	const struct column *column = &test->column;

	if (frame_field_is_time(column->frame))
		return to_time(parser, column->frame, text, number);
	if (strcasecmp(text, "true") == 0 || strcasecmp(text, "false") == 0) {
		*number = strcasecmp(text, "true") == 0;
		return 0;
	}
	if (column->field && !column->flag && !ml_is_decimal(column->field))
		return field_parse_value(parser->schema, column->field, text, number,
					 parser->error);
	return ml_number_parse(text, number) ? 0
					     : ml_fail(parser->error, "'%s' is no number", text);
}

/* A threshold need not be one of the field's steps, or within its range. */
static int to_real(struct parser *parser, const struct ml_field *field, const char *text,
		   long double *real)
{
	uint64_t raw;
	char *end;

	if (!ml_value_parse(field, text, &raw, parser->error)) {
		*real = field_real(field, raw);
		return 0;
	}
	*real = strtold(text, &end);
	return end == text || *end || !isfinite(*real) || strpbrk(text, "xX") ? -1 : 0;
}

/* Pairs of hex digits without quotes are bytes, as in Wireshark. Anything else is text. */
static int to_needle(struct parser *parser, bool may_be_hex, struct ml_span *bytes)
{
	const struct lexer *lexer = &parser->lexer;
	ssize_t size = -1;

	*bytes = ml_span(parser_allocate(parser, lexer->length + 1), lexer->length);
	if (!bytes->data)
		return -1;
	if (may_be_hex && lexer->kind == TOKEN_WORD)
		size = ml_hex_parse(lexer->token, *bytes);
	if (size < 0)
		ml_copy(*bytes, ml_span(lexer->token, lexer->length));
	else
		bytes->size = size;
	return 0;
}

static int to_bytes(struct parser *parser, const struct filter_test *test, const char *text,
		    struct ml_span *bytes)
{
	const struct ml_field *field = test->column.field;
	struct ml_path path = { .field = field };

	if (test->is_string || test->is_packet)
		return to_needle(parser, test->is_packet, bytes);
	path.bits.width = field->bits.width;
	*bytes = ml_span(parser_allocate(parser, field->bits.width / 8U), field->bits.width / 8U);
	if (!bytes->data)
		return -1;
	if (ml_path_assign(&path, *bytes, text, parser->error)) {
		if (test->kind != TEST_CONTAINS || parser->lexer.kind != TOKEN_STRING)
			return -1;
		return to_needle(parser, false, bytes);
	}
	if (test->kind == TEST_CONTAINS && field->type == ML_BYTES)
		bytes->size = ml_hex_parse(text, *bytes);
	else if (test->kind == TEST_CONTAINS)
		*bytes = bytes_trim_zeros(*bytes);
	return 0;
}

/* Makes @operand that one value. */
static int parse_value(struct parser *parser, const struct filter_test *test,
		       struct filter_operand *operand)
{
	struct lexer *lexer = &parser->lexer;
	int status;

	if (lexer->kind != TOKEN_WORD && lexer->kind != TOKEN_STRING)
		return lexer_expected(lexer, "a value", parser->error);
	if (test->is_real)
		status = to_real(parser, test->column.field, lexer->token, &operand->first_real);
	else if (test->is_number)
		status = to_number(parser, test, lexer->token, &operand->first);
	else
		status = to_bytes(parser, test, lexer->token, &operand->bytes);
	if (status)
		return -1;
	operand->last = operand->first;
	operand->last_real = operand->first_real;
	lexer_advance(lexer);
	return 0;
}

static int parse_range_end(struct parser *parser, const struct filter_test *test,
			   struct filter_operand *operand)
{
	struct filter_operand end = { 0 };

	if (parse_value(parser, test, &end))
		return -1;
	operand->last = end.last;
	operand->last_real = end.last_real;
	return 0;
}

static struct filter_operand *parse_operand(struct parser *parser, struct filter_test *test)
{
	struct filter_operand *operand = parser_allocate(parser, sizeof(*operand));

	if (!operand || parse_value(parser, test, operand))
		return NULL;
	operand->next = test->operands;
	return test->operands = operand;
}

int parser_take_set(struct parser *parser, struct filter_test *test)
{
	struct lexer *lexer = &parser->lexer;

	if (!lexer_accept(lexer, "{", NULL))
		return lexer_expected(lexer, "'{'", parser->error);
	do {
		struct filter_operand *operand = parse_operand(parser, test);

		if (!operand || (test->is_number && lexer_accept(lexer, "..", NULL) &&
				 parse_range_end(parser, test, operand)))
			return -1;
		lexer_accept(lexer, ",", NULL);
		if (lexer->kind == TOKEN_END)
			return lexer_expected(lexer, "'}'", parser->error);
	} while (!lexer_accept(lexer, "}", NULL));
	return 0;
}

/* A mask works on the raw bits, whatever they stand for. */
int parser_take_mask(struct parser *parser, struct filter_test *test)
{
	struct filter_operand mask = { 0 };

	test->is_real = false;
	if (parse_value(parser, test, &mask))
		return -1;
	test->mask = mask.first;
	return 0;
}

/* As in Wireshark, the letter case does not count unless the pattern has (?-i). */
static int parse_pattern(struct parser *parser, struct filter_test *test)
{
	struct filter_pattern *pattern = parser_allocate(parser, sizeof(*pattern));
	struct lexer *lexer = &parser->lexer;
	PCRE2_UCHAR cause[256];
	PCRE2_SIZE offset;
	int code;

	if (!pattern)
		return -1;
	if (lexer->kind != TOKEN_STRING && lexer->kind != TOKEN_WORD)
		return lexer_expected(lexer, "a regular expression in quotes", parser->error);
	pattern->next = parser->filter->patterns;
	parser->filter->patterns = pattern;
	test->pattern = pattern;
	pattern->code = pcre2_compile((PCRE2_SPTR)lexer->token, lexer->length,
				      PCRE2_CASELESS | PCRE2_NEVER_UTF, &code, &offset, NULL);
	if (!pattern->code) {
		pcre2_get_error_message(code, cause, sizeof(cause));
		return ml_fail(parser->error, "bad regular expression: %s", (char *)cause);
	}
	pattern->match = pcre2_match_data_create(1, NULL);
	if (!pattern->match)
		return ml_fail(parser->error, "out of memory");
	lexer_advance(lexer);
	return 0;
}

/* Text needs no quotes, so a word is a field only if it starts as one does. */
static bool field_is_next(const struct parser *parser)
{
	const struct lexer *lexer = &parser->lexer;
	const char *dot = strchr(lexer->token, '.');
	struct ml_error ignored;
	struct tshark_name tshark;
	char first[sizeof(lexer->token)];

	if (lexer->kind != TOKEN_WORD || !dot)
		return false;
	snprintf(first, sizeof(first), "%.*s", (int)(dot - lexer->token), lexer->token);
	return strcasecmp(first, "frame") == 0 || ml_layout_by_name(parser->schema, first) ||
	       tshark_name_find(&tshark, lexer->token, &ignored);
}

static int parse_other_field(struct parser *parser, struct filter_test *test)
{
	struct filter_test *other = parser_allocate(parser, sizeof(*other));
	const struct lexer before = parser->lexer;

	if (!other || parser_take_field(parser, other))
		return -1;
	other->column.skips_blanks = true;
	test->other = other;
	test->is_real |= other->is_real;
	if ((other->column.field || other->column.frame) && other->is_number == test->is_number &&
	    frame_field_is_time(other->column.frame) == frame_field_is_time(test->column.frame))
		return 0;
	parser->lexer = before;
	return ml_fail(parser->error, "%s holds another kind of value", before.token);
}

int parser_take_operand(struct parser *parser, struct filter_test *test)
{
	if (test->kind == TEST_MATCHES)
		return parse_pattern(parser, test);
	if (field_is_next(parser))
		return parse_other_field(parser, test);
	return parse_operand(parser, test) ? 0 : -1;
}
