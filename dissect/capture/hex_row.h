/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The row of a hex dump on a line: its longest run of hex words of one length. */
#ifndef MADLAB_DISSECT_CAPTURE_HEX_ROW_H
#define MADLAB_DISSECT_CAPTURE_HEX_ROW_H

#include "codec/bits.h"

struct hex_row {
	const char *text; /* of the first word */
	size_t size;	  /* in bytes; 0 if the line has no row */
	size_t word_size;
	long offset;	 /* what the word in front of it says, or -1 */
	bool is_alone;	 /* nothing but an offset comes before it */
	bool is_swapped; /* its words are little-endian */
};

/* @base is that of the offsets. The row points into @line. */
struct hex_row hex_row_find(const char *line, int base);
void hex_row_read(const struct hex_row *row, uint8_t *bytes);

/* The number that the first word of @text is, or -1. */
long hex_offset(const char *text, int base);

#endif
