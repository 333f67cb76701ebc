/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* tshark's names for fields, as schemas/tshark.names lists them. */
#ifndef MADLAB_DISSECT_FILTER_TSHARK_NAMES_H
#define MADLAB_DISSECT_FILTER_TSHARK_NAMES_H

#include <stdbool.h>

#include "base/error.h"

#define TSHARK_MAX_FIELDS 12

struct tshark_name {
	const char *fields[TSHARK_MAX_FIELDS]; /* madlab's names; the values of all count */
	unsigned int field_count;
	bool is_decimal;
	unsigned int hex_bits; /* how wide it is printed, if not as wide as the field */
	bool as_bytes;	       /* an array or text is one string of bytes */
	bool as_word;	       /* a field is the 16 bits that it lies in */
	char text[512];	       /* holds the names */
};

/* 1 if @name is tshark's, 0 if not, -1 if it has no equal, with what to type in @error. */
int tshark_name_find(struct tshark_name *found, const char *name, struct ml_error *error);

#endif
