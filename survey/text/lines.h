/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The lines of a dump as they were printed, before a terminal or a mail program changed them. */
#ifndef MADLAB_SURVEY_TEXT_LINES_H
#define MADLAB_SURVEY_TEXT_LINES_H

#include "survey/text/section.h"

struct dump_lines {
	const struct section *section;
	char *text, *next;
	unsigned int index; /* of the section's line that holds @next */
	bool is_refilled;   /* records were broken or run together */
	bool keeps_blanks;  /* at its breaks, so a break does not stand for one */
};

/* Whether @line is empty, or starts as ibnetdiscover starts a port or a setting. */
bool dump_line_is_usual(struct cursor line);

/* Writes into the text of @section. */
void dump_lines_open(struct dump_lines *lines, struct section *section);

/* @line may be written to, and lasts as long as the section. It starts on the file's line @number.
 */
bool dump_lines_next(struct dump_lines *lines, struct cursor *line, unsigned int *number);

#endif
