/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Fields and their values by name, as people type them. */
#ifndef MADLAB_CODEC_VALUE_H
#define MADLAB_CODEC_VALUE_H

#include <sys/types.h>

#include "base/quantity.h"
#include "codec/schema.h"

/* What "PortInfo.LID", "PortInfoRecord.PortInfo.LID" or "P_KeyTable.P_Key[3]" names. */
struct ml_path {
	const struct ml_layout *layout; /* the outermost */
	const struct ml_field *field;	/* the innermost */
	struct ml_bits bits; /* from the start of @layout; an array if no index was given */
};

/* On failure the messages of these suggest the nearest valid name. */
const struct ml_layout *ml_layout_find(const struct ml_schema *schema, const char *name,
				       struct ml_error *error);
int ml_path_parse(const struct ml_schema *schema, const char *text, struct ml_path *path,
		  struct ml_error *error);

/* The same for the part of a path that follows the name of @layout: "LID" or "P_Key[3]". */
int ml_path_parse_in(const struct ml_layout *layout, const char *text, struct ml_path *path,
		     struct ml_error *error);

/* The name of a whole value, or of a value that is one flag. NULL if it has none. */
const char *ml_value_name(const struct ml_enum *names, uint64_t value);

/* Counts through the whole values and then the flags. NULL past the last, or if @names is. */
const struct ml_name *ml_nth_name(const struct ml_enum *names, size_t n);

/*
 * A number, a value name, or flag names joined by '|'. It must fit the field. Of a field with a
 * sign or a scale, hex gives the raw bits, and "-12.5" the number that they stand for.
 */
int ml_value_parse(const struct ml_field *field, const char *text, uint64_t *value,
		   struct ml_error *error);

/*
 * Parses @text by the field's type (number, string, GID, address, hex bytes) into @image.
 * An array takes its first elements, parted by commas.
 */
int ml_path_assign(const struct ml_path *path, struct ml_span image, const char *text,
		   struct ml_error *error);

#endif
