/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The drawing of a fabric, as SVG within the page. */
#ifndef MADLAB_DISSECT_REPORT_DRAWING_H
#define MADLAB_DISSECT_REPORT_DRAWING_H

#include <stdint.h>

#include "dissect/check/finding.h"
#include "survey/survey.h"

/* -1 if there is no memory. */
int drawing_write(const struct survey *survey, const struct finding_list *findings, FILE *out);

#endif
