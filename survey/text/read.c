// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "survey/text/read.h"

#include <stdlib.h>

#include "base/text.h"
#include "survey/text/dump.h"

int survey_read_head(struct ml_source *source, struct ml_span *head, struct ml_error *error)
{
	if (ml_read_all(ml_source_stream(source), ml_source_name(source), head, error))
		return -1;
	return ml_source_check(source, error);
}

int survey_read_text(struct survey *survey, struct ml_span head, struct ml_source *rest,
		     struct ml_log *log)
{
	struct ml_text text = { 0 };
	int status;

	(void)rest;
	if (ml_text_decode(&text, &head, true, log->error))
		status = ml_log_fail(log, 0, "%s", log->error->message);
	else
		status = dump_read(survey, text.plain, log);
	ml_text_free(&text);
	return status;
}
