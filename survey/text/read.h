/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * Reads what the tools print about a subnet, amid any other text: the output of ibnetdiscover and
 * iblinkinfo, ibsim net files, opensm-subnet.lst, ibdiagnet2.db_csv and forwarding tables.
 */
#ifndef MADLAB_SURVEY_TEXT_READ_H
#define MADLAB_SURVEY_TEXT_READ_H

#include "base/source.h"
#include "survey/survey.h"

/*
 * Reads @source into @head, with a zero byte after it, for the caller to tell its kind and to free,
 * on failure too. It stops before the end of @source once the text shows itself to be a tool's
 * output; ml_source_has_ended() tells. @source is not one that was opened as text.
 */
int survey_read_head(struct ml_source *source, struct ml_span *head, struct ml_error *error);

/*
 * Fills an empty survey from @head and then from @rest, which may be NULL. It stays empty if the
 * text is of no known format, and one that is known but cannot be read is an error. Of forwarding
 * tables alone it gets switches that have routes and no ports.
 */
int survey_read_text(struct survey *survey, struct ml_span head, struct ml_source *rest,
		     struct ml_log *log);

#endif
