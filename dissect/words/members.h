/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Members of a JSON object, each with the comma before it. What is unknown prints as null. */
#ifndef MADLAB_DISSECT_WORDS_MEMBERS_H
#define MADLAB_DISSECT_WORDS_MEMBERS_H

#include <stdio.h>

#include "base/span.h"

/* Escapes @text, which is unknown if its data is NULL. */
void member_print_text(FILE *out, const char *key, struct ml_span text);
void member_print_string(FILE *out, const char *key, const char *text);

void member_print_guid(FILE *out, const char *key, uint64_t guid);

/* In seconds since 1970. */
void member_print_time(FILE *out, const char *key, uint64_t unix_ns);

/* A key or a value alone, escaped and in quotes. */
void member_print_quoted(FILE *out, struct ml_span text);

#endif
