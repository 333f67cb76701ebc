/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Prints packets, or single attributes, in each of the dissector's forms. */
#ifndef MADLAB_DISSECT_PRINT_PRINTER_H
#define MADLAB_DISSECT_PRINT_PRINTER_H

#include <stdio.h>

#include "dissect/analysis/dissection.h"

enum ml_output {
	ML_OUTPUT_SUMMARY,
	ML_OUTPUT_TREE,
	ML_OUTPUT_JSON,
	ML_OUTPUT_FIELDS,
	ML_OUTPUT_CSV,
};

struct ml_print_options {
	const struct ml_schema *schema; /* NULL for the built-in one */
	enum ml_output output;
	bool colour;
	bool show_keys;		    /* a column that names a key shows it regardless */
	const char *const *columns; /* field names; CSV has a default set */
	size_t column_count;
};

struct ml_printer;

/* Fails if a column is unknown. The printer keeps a large buffer in front of @stream. */
struct ml_printer *ml_printer_new(const struct ml_print_options *options, FILE *stream,
				  struct ml_error *error);

/* Flushes the printer first. */
void ml_printer_free(struct ml_printer *printer);

/* Write errors are left in the stream, for ferror(). */
void ml_printer_flush(struct ml_printer *printer);

/* The set of enum ml_tracking that the output needs. */
unsigned int ml_printer_tracking(const struct ml_printer *printer);

/* What comes before the first packet: the header row of CSV. */
void ml_print_start(struct ml_printer *printer);

void ml_print_packet(struct ml_printer *printer, const struct ml_dissection *dissection);

/*
 * One attribute or struct: as the line {"NAME":{...}} for ML_OUTPUT_JSON, and otherwise as a tree.
 * @variant is an index into the layout's variants, or 0.
 */
void ml_print_image(struct ml_printer *printer, const struct ml_layout *layout,
		    struct ml_span image, unsigned int variant);

#endif
