/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Draws the findings over a fabric: faulty links and nodes in colour, with numbered pins. */
#ifndef MADLAB_DISSECT_REPORT_MARKS_H
#define MADLAB_DISSECT_REPORT_MARKS_H

#include <stdint.h>

#include "dissect/check/finding.h"
#include "dissect/report/geometry.h"

void marks_write(const struct finding_list *findings, const struct survey *survey,
		 const struct graph *graph, const struct layout *layout, FILE *out);

#endif
