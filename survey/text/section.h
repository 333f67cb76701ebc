/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The lines of a file that belong to one format, for a reader that needs to see them all. */
#ifndef MADLAB_SURVEY_TEXT_SECTION_H
#define MADLAB_SURVEY_TEXT_SECTION_H

#include "base/log.h"
#include "survey/text/cursor.h"

/* Starts zeroed. */
struct text_buffer {
	char *text; /* ends with a zero byte that @size does not count */
	size_t size, room;
};

/* False if there is no memory. */
bool text_buffer_append(struct text_buffer *buffer, const void *bytes, size_t size);

/* Starts zeroed. Each of its lines ends with a newline, and has no byte below a tab. */
struct section {
	struct text_buffer lines;
	struct text_buffer runs; /* of lines that follow each other in the file too */
	unsigned int count, last_number;
};

int section_add(struct section *section, struct cursor line, unsigned int number,
		const struct ml_log *log);
void section_free(struct section *section);

/* The file's number for the section's line @index, which counts from 0. */
unsigned int section_line_number(const struct section *section, unsigned int index);

/* Undoes what blogs and word processors do to quotes and dashes. */
void section_straighten(struct section *section);

#endif
