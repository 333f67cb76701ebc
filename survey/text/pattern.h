/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Finds the records of a dump in a text whose lines may have been broken or run together. */
#ifndef MADLAB_SURVEY_TEXT_PATTERN_H
#define MADLAB_SURVEY_TEXT_PATTERN_H

#include <stdbool.h>

/* What a match puts in place of a newline inside the record. Those inside a word stay. */
enum {
	BREAK_BETWEEN_WORDS = 1,
	BREAK_IN_DESCRIPTION,
};

/* Each of these takes a text that ends with a zero byte. */
bool starts_record(char *at);

/* The end of the whole record that starts at @at, or NULL. */
char *match_record(char *at);

/* The same for the one comment that matters, "# Initiated from node GUID". */
char *match_origin(char *at);

#endif
