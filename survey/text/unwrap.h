/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Joins the long lines of a section that a terminal or a mail program has broken. */
#ifndef MADLAB_SURVEY_TEXT_UNWRAP_H
#define MADLAB_SURVEY_TEXT_UNWRAP_H

#include "survey/text/section.h"

/* Set the first group of members, and call unwrapper_start(). */
struct unwrapper {
	struct section *section;
	bool (*starts)(struct cursor line);
	bool (*is_whole)(struct cursor line); /* optional: nothing is joined to such a line */

	char *next;
	unsigned int index;   /* of the section's line at @next */
	bool breaks_at_blank; /* and the blank was dropped */
};

void unwrapper_start(struct unwrapper *unwrapper);

/*
 * The next line that starts a record, with those that go on from it, which may hold other text and
 * more records. It starts on the file's line @number, and lasts as long as the section.
 */
bool unwrapper_next(struct unwrapper *unwrapper, struct cursor *line, unsigned int *number);

#endif
