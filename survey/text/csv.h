/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The cells of a line of ibdiagnet's CSV, which does not escape a quote inside quotes. */
#ifndef MADLAB_SURVEY_TEXT_CSV_H
#define MADLAB_SURVEY_TEXT_CSV_H

#include "survey/text/cursor.h"

/* A spreadsheet may have saved the file with another than the comma. 0 if @line has none. */
char csv_find_separator(struct cursor line);

/* Stores up to @room cells, without their quotes and outer blanks. Returns how many. */
size_t csv_split(struct cursor line, char separator, struct cursor *cells, size_t room);

/* Decimal or 0x hex. False for anything else, such as "N/A". */
bool csv_number(struct cursor cell, uint64_t *value);

/* In any letter case. */
bool csv_cell_is(struct cursor cell, const char *word);

#endif
