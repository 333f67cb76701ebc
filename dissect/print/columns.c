// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* -T fields and -T csv. The values of a field that occurs more than once are joined by commas. */
#include "dissect/print/internal.h"

struct cell {
	struct printer *printer;
	const struct column *column;
	char *p;
	size_t count;
	bool is_csv, is_quoted;
};

static bool is_text(const struct column *column)
{
	return column->frame ? column->frame->kind == FRAME_TEXT : column->field->type == ML_STRING;
}

/* A spreadsheet takes a cell that starts like this for a formula, and an apostrophe for text. */
static bool starts_formula(struct ml_span text)
{
	while (text.size && *text.data == ' ')
		text = ml_from(text, 1);
	return text.size && *text.data && strchr("=+-@", *text.data);
}

static char *put_value(char *p, const struct cell *cell, const struct column_value *value)
{
	const struct frame_field *frame = cell->column->frame;

	if (frame && frame->kind == FRAME_TEXT)
		return put_text(p, value->bytes, ML_TEXT_TERMINAL);
	if (frame_field_is_time(frame))
		return put_seconds(p, (int64_t)value->number, 0, 9);
	if (frame || cell->column->flag)
		return put_decimal(p, value->number);
	if (ml_is_number(value->field))
		return put_number(p, value->field, value->number);
	return put_bytes(p, value->field, value->bytes, ML_TEXT_TERMINAL);
}

static char *double_quotes(char *start, char *end)
{
	char *quote = memchr(start, '"', end - start);

	while (quote) {
		memmove(quote + 1, quote, end - quote);
		end++;
		quote += 2;
		quote = memchr(quote, '"', end - quote);
	}
	return end;
}

static bool add_value(void *context, const struct column_value *value)
{
	struct cell *cell = context;
	char *p = print_room(cell->printer, cell->p);

	if (cell->count++) {
		*p++ = ',';
	} else if (cell->is_quoted) {
		*p++ = '"';
		if (is_text(cell->column) && starts_formula(value->bytes))
			*p++ = '\'';
	}
	cell->p = put_value(p, cell, value);
	if (cell->is_quoted)
		cell->p = double_quotes(p, cell->p);
	return false;
}

static bool is_second(void *context, const struct column_value *value)
{
	size_t *count = context;

	(void)value;
	*count += 1;
	return *count == 2;
}

char *print_columns(struct printer *printer, char *p, const struct dissection *dissection)
{
	bool is_csv = printer->options.output == OUTPUT_CSV;

	for (size_t i = 0; i < printer->options.column_count; i++) {
		const struct column *column = &printer->columns[i];
		struct cell cell = { printer, column, print_room(printer, p), .is_csv = is_csv };

		cell.is_quoted =
			is_csv && (is_text(column) ||
				   column_visit(column, dissection, is_second, &(size_t){ 0 }));
		column_visit(column, dissection, add_value, &cell);
		p = cell.p;
		if (cell.is_quoted && cell.count)
			*p++ = '"';
		*p++ = is_csv ? ',' : '\t';
	}
	p[-1] = '\n';
	return p;
}
