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
	OUTPUT_HEX,
	OUTPUT_FIELDS,
	OUTPUT_CSV,
};

enum occurrence {
	OCCURRENCE_ALL,
	OCCURRENCE_FIRST,
	OCCURRENCE_LAST,
};

/* How OUTPUT_FIELDS looks. Zeros give the defaults. */
struct field_style {
	bool has_bom, has_header;
	char separator;	 /* between columns */
	char aggregator; /* between the values of one */
	char quote;
	enum occurrence occurrence;
};

struct time_form;

/* By the name that tshark's -t has for it. NULL if there is none. */
const struct time_form *time_form_find(const char *name);

struct print_options {
	const struct ml_schema *schema; /* NULL for the built-in one */
	enum print_format output;
	bool colour;
	bool show_keys;		    /* a column that names a key shows it regardless */
	const char *const *columns; /* field names; CSV has a default set */
	size_t column_count;
	const struct field_style *style; /* NULL for the defaults */
	const struct time_form *time;	 /* NULL for seconds since the first packet */
	const char *only; /* if set, the layouts whose fields a tree shows, parted by commas */
	bool with_hex;	  /* the bytes follow the summary or the tree */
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

/* What comes before the first packet: a header row. */
void print_start(struct printer *printer);

void print_packet(struct printer *printer, const struct dissection *dissection);

/*
 * One attribute or struct: as the line {"NAME":{...}} for OUTPUT_JSON, and otherwise as a tree.
 * @variant is an index into the layout's variants, or 0. @modifier is that of its MAD.
 */
void print_image(struct printer *printer, const struct ml_layout *layout, struct ml_span image,
		 unsigned int variant, uint32_t modifier);

#endif
