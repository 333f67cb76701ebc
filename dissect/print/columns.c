// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* -T fields and -T csv. A field that occurs more than once has all its values in one cell. */
#include "dissect/print/internal.h"

struct cell {
	struct printer *printer;
	const struct column *column;
	char *p;
	size_t count, to_skip;
	char quote; /* 0 for none */
	bool is_text;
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

static char *put_frame_value(char *p, struct printer *printer, const struct frame_field *frame,
			     const struct column_value *value)
{
	const struct time_form *form = printer->options.time;

	if (frame->kind == FRAME_TEXT)
		return put_text(p, value->bytes, ML_TEXT_TERMINAL);
	if (frame->is_since_shown)
		return put_seconds(p, print_since_last(printer, value->number), 0, 9);
	if (form && form->base == TIME_CALENDAR && strcmp(frame->name, "time") == 0)
		return print_calendar(printer, p, value->number, 9);
	if (frame_field_is_time(frame))
		return put_seconds(p, (int64_t)value->number, 0, 9);
	if (frame->kind == FRAME_GUID)
		return put_hex(p, value->number, 64);
	return put_decimal(p, value->number);
}

static char *put_value(char *p, const struct cell *cell, const struct column_value *value)
{
	const struct column *column = cell->column;

	if (column->frame)
		return put_frame_value(p, cell->printer, column->frame, value);
	if (!ml_is_number(value->field))
		return put_bytes(p, value->field, value->bytes, ML_TEXT_TERMINAL);
	if (column->flag && column->hex_bits)
		return put_hex(p, value->number, column->hex_bits);
	if (column->flag || column->is_decimal)
		return put_decimal(p, value->number);
	if (column->hex_bits)
		return put_hex(p, value->number, column->hex_bits);
	return put_number(p, value->field, value->number);
}

static char *double_quotes(char *start, char *end, char mark)
{
	char *quote = memchr(start, mark, end - start);

	while (quote) {
		memmove(quote + 1, quote, end - quote);
		end++;
		quote += 2;
		quote = memchr(quote, mark, end - quote);
	}
	return end;
}

/* Commas or semicolons between columns make a file that a spreadsheet opens. */
static char *open_cell(char *p, const struct cell *cell, const struct column_value *value)
{
	const struct field_style *style = &cell->printer->style;

	if (cell->quote)
		*p++ = cell->quote;
	if (!cell->is_text || (style->separator != ',' && style->separator != ';') ||
	    !starts_formula(value->bytes))
		return p;
	return cell->quote == '\'' ? PUT(p, "''") : PUT(p, "'");
}

static bool add_value(void *context, const struct column_value *value)
{
	struct cell *cell = context;
	const struct field_style *style = &cell->printer->style;
	char *p;

	if (cell->to_skip) {
		cell->to_skip--;
		return false;
	}
	p = print_room(cell->printer, cell->p);
	if (cell->count++)
		*p++ = style->aggregator;
	else if (cell->quote || style->separator != '\t')
		p = open_cell(p, cell, value);
	cell->p = put_value(p, cell, value);
	if (cell->quote)
		cell->p = double_quotes(p, cell->p, cell->quote);
	return style->occurrence == OCCURRENCE_FIRST;
}

static bool count_value(void *context, const struct column_value *value)
{
	size_t *count = context;

	(void)value;
	*count += 1;
	return false;
}

static size_t count_values(const struct column *column, const struct dissection *dissection)
{
	size_t count = 0;

	column_visit(column, dissection, count_value, &count);
	return count;
}

static bool has_several(const struct column *column, const struct dissection *dissection)
{
	if (column->frame && !column->frame->several)
		return false;
	return count_values(column, dissection) > 1;
}

char *print_columns(struct printer *printer, char *p, const struct dissection *dissection)
{
	const struct field_style *style = &printer->style;
	bool is_csv = printer->options.output == OUTPUT_CSV;

	for (size_t i = 0; i < printer->options.column_count; i++) {
		const struct column *column = &printer->columns[i];
		struct cell cell = { printer, column, print_room(printer, p),
				     .quote = style->quote };

		cell.is_text = is_text(column);
		if (is_csv && !cell.is_text && !has_several(column, dissection))
			cell.quote = 0;
		if (style->occurrence == OCCURRENCE_LAST)
			cell.to_skip = MAX(count_values(column, dissection), 1) - 1;
		column_visit(column, dissection, add_value, &cell);
		p = cell.p;
		if (cell.quote && cell.count)
			*p++ = cell.quote;
		*p++ = style->separator;
	}
	p[-1] = '\n';
	return p;
}
