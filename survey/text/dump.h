/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Reads ibnetdiscover output (plain, -f, -g, -p) and ibsim net files, amid any other text. */
#ifndef MADLAB_SURVEY_TEXT_DUMP_H
#define MADLAB_SURVEY_TEXT_DUMP_H

#include "base/log.h"
#include "survey/survey.h"

/* Fills an empty survey, which stays empty if @text has no node of a dump. */
int dump_read(struct survey *survey, struct ml_span text, struct ml_log *log);

#endif
