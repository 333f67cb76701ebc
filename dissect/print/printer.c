// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include <stdlib.h>

#include "dissect/print/internal.h"

static const char *const default_columns[] = {
	"frame.number",		 "frame.time_relative", "frame.source",
	"frame.source_name",	 "frame.destination",	"frame.destination_name",
	"frame.class",		 "frame.method",	"frame.attribute",
	"MAD.AttributeModifier", "MAD.TransactionID",	"MAD.Status",
	"frame.latency",	 "frame.link",
};

static int compile_columns(struct printer *printer, struct ml_error *error)
{
	struct print_options *options = &printer->options;

	if (options->output == OUTPUT_CSV && !options->column_count) {
		options->columns = default_columns;
		options->column_count = ML_COUNT(default_columns);
	}
	printer->columns = ml_arena_alloc(&printer->arena, options->column_count + 1,
					  sizeof(*printer->columns));
	if (!printer->columns)
		return ml_fail(error, "out of memory");
	for (size_t i = 0; i < options->column_count; i++) {
		struct column *column = &printer->columns[i];

		if (column_compile(column, options->schema, options->columns[i], &printer->arena,
				   error))
			return -1;
		if (!column->field && !column->frame)
			return ml_fail(error, "%s is not a field; name one of the fields in it",
				       options->columns[i]);
	}
	return 0;
}

/* A layout counts if it is the one named, or holds it. */
static int expand(struct printer *printer, const char *name, struct ml_error *error)
{
	const struct ml_schema *schema = printer->options.schema;
	bool is_all = strcasecmp(name, "infiniband") == 0 || strcasecmp(name, "madlab") == 0;
	struct column column;

	/* The line that starts a tree is all that there is to say of the frame. */
	if (strcasecmp(name, "frame") == 0)
		return 0;
	if (!is_all && column_compile(&column, schema, name, &printer->arena, error))
		return ml_fail(error, "-O: %s", error->message);
	for (size_t i = 0; i < schema->layout_count; i++)
		printer->is_expanded[i] |= is_all || (column.sites && column.sites[i]);
	return 0;
}

static int choose_expanded(struct printer *printer, struct ml_error *error)
{
	const char *rest = printer->options.only;
	char name[PUT_LONGEST_NAME];

	if (!rest)
		return 0;
	printer->is_expanded = ml_arena_alloc(&printer->arena,
					      printer->options.schema->layout_count, sizeof(bool));
	if (!printer->is_expanded)
		return ml_fail(error, "out of memory");
	while (*(rest += strspn(rest, ", "))) {
		size_t length = strcspn(rest, ", ");

		snprintf(name, sizeof(name), "%.*s", (int)length, rest);
		if (expand(printer, name, error))
			return -1;
		rest += length;
	}
	return 0;
}

static void choose_style(struct printer *printer)
{
	struct field_style *style = &printer->style;

	if (printer->options.output == OUTPUT_CSV)
		*style = (struct field_style){ .has_header = true, .separator = ',', .quote = '"' };
	else if (printer->options.style)
		*style = *printer->options.style;
	if (!style->separator)
		style->separator = '\t';
	if (!style->aggregator)
		style->aggregator = ',';
}

struct printer *printer_new(const struct print_options *options, FILE *stream,
			    struct ml_error *error)
{
	struct printer *printer = calloc(1, sizeof(*printer));

	if (!printer) {
		ml_fail(error, "out of memory");
		return NULL;
	}
	printer->options = *options;
	printer->options.schema = options->schema ?: &ml_builtin_schema;
	printer->stream = stream;
	printer->end = printer->buffer;
	choose_style(printer);
	if (compile_columns(printer, error) || choose_expanded(printer, error)) {
		printer_free(printer);
		return NULL;
	}
	return printer;
}

void printer_free(struct printer *printer)
{
	if (!printer)
		return;
	printer_flush(printer);
	ml_arena_free(&printer->arena);
	free(printer);
}

char *print_drain(struct printer *printer, const char *p)
{
	fwrite(printer->buffer, 1, p - printer->buffer, printer->stream);
	fflush(printer->stream);
	printer->drains++;
	return printer->buffer;
}

void printer_flush(struct printer *printer)
{
	printer->end = print_drain(printer, printer->end);
}

unsigned int printer_tracking(const struct printer *printer)
{
	unsigned int tracking = 0;

	if (printer->options.output < OUTPUT_HEX)
		tracking = TRACK_TRANSACTIONS | TRACK_RMPP | TRACK_NODES;
	if (printer->options.output == OUTPUT_TREE)
		tracking |= TRACK_VIEWS;
	for (size_t i = 0; i < printer->options.column_count; i++)
		tracking |= printer->columns[i].tracking;
	return tracking;
}

void print_start(struct printer *printer)
{
	const struct print_options *options = &printer->options;

	if (printer->style.has_bom)
		printer->end = PUT(printer->end, "\xef\xbb\xbf");
	for (size_t i = 0; printer->style.has_header && i < options->column_count; i++) {
		printer->end = put_name(print_room(printer, printer->end), options->columns[i]);
		*printer->end++ =
			(char)(i + 1 < options->column_count ? printer->style.separator : '\n');
	}
}

void print_packet(struct printer *printer, const struct dissection *dissection)
{
	static char *(*const print[])(struct printer *, char *, const struct dissection *) = {
		[OUTPUT_SUMMARY] = print_summary, [OUTPUT_TREE] = print_tree,
		[OUTPUT_JSON] = print_json,	  [OUTPUT_FIELDS] = print_columns,
		[OUTPUT_CSV] = print_columns,	  [OUTPUT_HEX] = print_hex,
	};

	printer->end = print[printer->options.output](printer, print_room(printer, printer->end),
						      dissection);
	if (printer->options.with_hex && printer->options.output != OUTPUT_HEX)
		printer->end = print_hex(printer, printer->end, dissection);
	printer->has_printed = true;
	printer->last_unix_ns = dissection->packet.record.unix_ns;
}

void print_image(struct printer *printer, const struct ml_layout *layout, struct ml_span image,
		 unsigned int variant, uint32_t modifier)
{
	char *p = print_room(printer, printer->end);

	if (printer->options.output == OUTPUT_JSON)
		printer->end = print_json_image(printer, p, layout, image, variant);
	else
		printer->end = print_tree_image(printer, p, layout, image, variant, modifier);
}
