/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The one way in for text, as editors save it and as people paste it. */
#ifndef MADLAB_BASE_TEXT_H
#define MADLAB_BASE_TEXT_H

#include <iconv.h>
#include <stdio.h>

#include "base/error.h"
#include "base/span.h"

/* Starts zeroed, but for the first member. */
struct ml_text {
	bool is_yaml;	      /* whose strings need no quotes, and which ends with its fence */
	struct ml_span plain; /* the result of the last call */

	uint8_t *buffer;
	iconv_t utf16;
	bool has_started, in_words, in_fence_line, in_colour_code, after_backslash;
	uint8_t quote;	  /* that opened the string which is not closed yet */
	uint8_t previous; /* 0 at the start of a line */
	unsigned int fences;
};

/*
 * Turns UTF-16 with a byte order mark into UTF-8, and empties the lines of Markdown fences. Outside
 * quotes, it drops byte order marks and colour codes, and makes no-break spaces plain ones. Lines
 * keep their numbers. The result is @bytes themselves, or else a copy followed by a zero byte.
 *
 * Unless @bytes are the last, a character that is cut short stays in them, for the next call.
 */
int ml_text_decode(struct ml_text *text, struct ml_span *bytes, bool are_last,
		   struct ml_error *error);
void ml_text_free(struct ml_text *text);

/* The bytes before the first space, which may be a no-break one that pasting left in quotes. */
size_t ml_first_word_length(const char *text);

/* All of @stream, and a zero byte that the size does not count. Free the data, on failure too. */
int ml_read_all(FILE *stream, const char *name, struct ml_span *bytes, struct ml_error *error);

#endif
