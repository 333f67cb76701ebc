/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* A field name, resolved once to every place where it can occur in a packet. */
#ifndef MADLAB_DISSECT_FILTER_COLUMN_H
#define MADLAB_DISSECT_FILTER_COLUMN_H

#include "base/arena.h"
#include "dissect/filter/frame.h"

#define COLUMN_MAX_STEPS 8 /* more than the loader lets structs nest */

struct column_step {
	const struct ml_field *field;
	struct ml_bits bits; /* those of one element if the name has an index */
};

/* The way from an outermost layout to a field. */
struct column_site {
	const struct column_site *next;
	unsigned int component; /* the field's bit in an SA's ComponentMask, if it has one */
	unsigned int step_count;
	struct column_step steps[COLUMN_MAX_STEPS];
};

struct column {
	const struct frame_field *frame; /* for frame.NAME */
	const struct ml_field *field;	 /* the innermost; NULL for a frame field or a layout */
	uint64_t flag;			 /* the mask, if the name ends with that of a flag */
	unsigned int tracking;		 /* what the dissector must do for it */
	bool in_layers, in_attribute;
	bool skips_blanks;  /* the fields that a Get leaves blank; its user sets this */
	bool is_one_lid;    /* of a forwarding table; the sites are for its place in any block */
	uint64_t block_lid; /* the first LID of the block that has it */
	bool is_decimal;    /* these two say how tshark prints the number, under its names */
	unsigned int hex_bits;
	const struct column_site **sites; /* by the index of the outermost layout */
};

/*
 * @name is "frame.NAME", "Layout", or "Layout.Field", perhaps with indexes, inner fields and a
 * flag. It stands for that layout wherever it is embedded too. It may also be one of tshark's.
 */
int column_compile(struct column *column, const struct ml_schema *schema, const char *name,
		   struct ml_arena *arena, struct ml_error *error);

/* Returns true to stop. For a layout or a struct, @value has only its bytes. */
typedef bool (*value_visitor)(void *context, const struct column_value *value);

/* Visits each occurrence, in every record and element. True if the visitor stopped it. */
bool column_visit(const struct column *column, const struct dissection *dissection,
		  value_visitor visit, void *context);

#endif
