/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* One change to a MAD. */
#ifndef MADLAB_CODEC_MUTATE_EDIT_H
#define MADLAB_CODEC_MUTATE_EDIT_H

#include "codec/mutate/site.h"

#define ML_EDIT_TEXT_MAX 32

/* What fills a site that holds no single number: a string, a GID, bytes or a whole array. */
enum ml_fill {
	ML_FILL_UNTERMINATED,
	ML_FILL_ZEROS,
	ML_FILL_ONES,
	ML_FILL_FORMAT,
	ML_FILL_LONGEST,
	ML_FILL_CONTROL,
	ML_FILL_PUNCTUATION,
	ML_FILL_SPACES,
	ML_FILL_WORDS,
	ML_FILL_DIGITS,
	ML_FILL_SHORT,
	ML_FILL_RANDOM, /* and each value above it: random bytes from that seed */
};

/* @value is a number, an enum ml_fill if ml_is_filled(@bits), or the length if there are no bits.
 */
struct ml_edit {
	struct ml_bits bits;
	uint64_t value;
};

static inline bool ml_is_filled(struct ml_bits bits)
{
	return bits.count || bits.width > 64;
}

/* A MAD may get shorter, never longer. */
void ml_edit_apply(const struct ml_edit *edit, struct ml_span *mad);

/* The value as a number or as the name of a fill, and back. */
void ml_edit_format(const struct ml_site *site, uint64_t value, char text[ML_EDIT_TEXT_MAX]);
bool ml_edit_parse(const char *text, uint64_t *value);

#define ML_LITERAL_MAX 64
#define ML_LITERAL_TEXT_MAX (2 * ML_LITERAL_MAX + 8)

/* The bytes that a string or a GID starts with. Zeros follow them. */
struct ml_literal {
	uint8_t size;
	uint8_t bytes[ML_LITERAL_MAX];
};

void ml_literal_apply(const struct ml_literal *literal, struct ml_bits bits, struct ml_span mad);

/* As "text:node01" or "hex:fe80", and back. */
void ml_literal_format(const struct ml_literal *literal, char text[ML_LITERAL_TEXT_MAX]);
bool ml_literal_parse(const char *text, struct ml_literal *literal);

#endif
