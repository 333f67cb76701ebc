/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Learns a subnet from the answers in a capture. */
#ifndef MADLAB_DISSECT_ANALYSIS_CAPTURE_SURVEY_H
#define MADLAB_DISSECT_ANALYSIS_CAPTURE_SURVEY_H

#include "dissect/capture/reader.h"
#include "survey/survey.h"

/* Fills an empty survey. A capture that breaks off is used up to there, with a warning. */
int capture_survey(struct survey *survey, const struct ml_input *input, struct ml_log *log);

#endif
