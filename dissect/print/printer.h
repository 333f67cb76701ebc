/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Prints packets, or single attributes, in each of the dissector's forms. */
#ifndef MADLAB_DISSECT_PRINT_PRINTER_H
#define MADLAB_DISSECT_PRINT_PRINTER_H

#include <stdio.h>

#include "dissect/analysis/dissection.h"

enum print_format {
	OUTPUT_SUMMARY,
	OUTPUT_TREE,
	OUTPUT_JSON,
	OUTPUT_FIELDS,
	OUTPUT_CSV,
};

struct print_options {
	const struct ml_schema *schema; /* NULL for the built-in one */
	enum print_format output;
	bool colour;
	bool show_keys;		    /* a column that names a key shows it regardless */
	const char *const *columns; /* field names; CSV has a default set */
	size_t column_count;
};

struct printer;

/* Fails if a column is unknown. The printer keeps a large buffer in front of @stream. */
struct printer *printer_new(const struct print_options *options, FILE *stream,
			    struct ml_error *error);

/* Flushes the printer first. */
void printer_free(struct printer *printer);

/* Write errors are left in the stream, for ferror(). */
void printer_flush(struct printer *printer);

/* The set of enum tracking that the output needs. */
unsigned int printer_tracking(const struct printer *printer);

/* What comes before the first packet: the header row of CSV. */
void print_start(struct printer *printer);

void print_packet(struct printer *printer, const struct dissection *dissection);

/*
 * One attribute or struct: as the line {"NAME":{...}} for OUTPUT_JSON, and otherwise as a tree.
 * @variant is an index into the layout's variants, or 0.
 */
void print_image(struct printer *printer, const struct ml_layout *layout, struct ml_span image,
		 unsigned int variant);

#endif
