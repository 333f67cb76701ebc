/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Schema entries and their values in words, each written to @out without a newline. */
#ifndef MADLAB_CODEC_DESCRIBE_H
#define MADLAB_CODEC_DESCRIBE_H

#include <stdio.h>

#include "codec/value.h"

/* "0x30..0x4f, version 1, data at byte 40, ..." */
void ml_describe_class(FILE *out, const struct ml_class *class);

/* "Attribute 0x0015 of Subn and SubnDirected, 64 bytes" */
void ml_describe_layout(FILE *out, const struct ml_schema *schema, const struct ml_layout *layout);

/* "16", or "32 x 16" for an array. */
const char *ml_width_text(char text[32], struct ml_bits bits);

/* The name of the field's enum, flags or struct, else of its type. */
const char *ml_type_text(const struct ml_field *field);

/* All else that the schema says about @field, with @separator before each note but the first. */
void ml_describe_rules(FILE *out, const struct ml_layout *layout, const struct ml_field *field,
		       const char *separator);
bool ml_has_rules(const struct ml_field *field);

/* What ml_path_assign() reads back: "NDR", "1x|4x", "0x1c", "fe80::1". Strings are not escaped. */
void ml_describe_number(FILE *out, const struct ml_field *field, uint64_t value);
void ml_describe_value(FILE *out, const struct ml_path *path, struct ml_span image);

#endif
