/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* A field name, resolved once to every place where it can occur in a packet. */
#ifndef MADLAB_DISSECT_FILTER_COLUMN_H
#define MADLAB_DISSECT_FILTER_COLUMN_H

#include "codec/arena.h"
#include "dissect/filter/frame.h"

struct ml_site;

struct ml_column {
	const struct ml_frame_field *frame; /* for frame.NAME */
	const struct ml_field *field;	    /* the innermost; NULL for a frame field or a layout */
	uint64_t flag;			    /* the mask, if the name ends with that of a flag */
	unsigned int tracking;		    /* what the dissector must do for it */
	bool in_layers, in_attribute;
	const struct ml_site **sites; /* by the index of the outermost layout */
};

/*
 * @name is "frame.NAME", "Layout", or "Layout.Field", perhaps with indexes, inner fields and a
 * flag. It stands for that layout wherever it is embedded too.
 */
int ml_column_compile(struct ml_column *column, const struct ml_schema *schema, const char *name,
		      struct ml_arena *arena, struct ml_error *error);

/* Returns true to stop. For a layout or a struct, @value has only its bytes. */
typedef bool (*ml_value_visitor)(void *context, const struct ml_value *value);

/* Visits each occurrence, in every record and element. True if the visitor stopped it. */
bool ml_column_visit(const struct ml_column *column, const struct ml_dissection *dissection,
		     ml_value_visitor visit, void *context);

#endif
