/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Keeps text from the wire text, whatever it is written into. */
#ifndef MADLAB_BASE_ESCAPE_H
#define MADLAB_BASE_ESCAPE_H

#include <stdio.h>

#include "base/span.h"

/* Printable UTF-8 passes in every style. A byte that is not UTF-8 is escaped by its value. */
enum ml_text_style {
	ML_TEXT_TERMINAL, /* \xNN, and \\ for a backslash */
	ML_TEXT_JSON,	  /* within double quotes; good for YAML too */
	ML_TEXT_DOT,	  /* within double quotes; shows as ML_TEXT_TERMINAL does */
};

#define ML_ESCAPED_SIZE(bytes) (6 * (bytes) + 1)

/* Writes a string to @to, which holds ML_ESCAPED_SIZE(text.size). Returns its length. */
size_t ml_escape(char *to, struct ml_span text, enum ml_text_style style);

/* The same for text of any length, to a stream. */
void ml_escape_write(FILE *out, struct ml_span text, enum ml_text_style style);
void ml_escape_print(FILE *out, const char *text, enum ml_text_style style);

bool ml_is_utf8(struct ml_span text);

#endif
