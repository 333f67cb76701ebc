/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Writes each difference as a line of text or of JSON. */
#ifndef MADLAB_SURVEY_DIFF_PRINT_H
#define MADLAB_SURVEY_DIFF_PRINT_H

#include <stdio.h>

#include "survey/diff/diff.h"

struct diff_printer {
	FILE *out;
	bool as_json;
	struct ml_index namesakes; /* the nodes that only their GUIDs tell apart */
	size_t count;		   /* of the lines so far */
};

/* For each survey, before any line. False if there is no memory. */
bool diff_printer_add_names(struct diff_printer *printer, const struct survey *survey);
void diff_printer_free(struct diff_printer *printer);

/* A report function for diff_options. */
void diff_print(void *printer, const struct difference *difference);

#endif
