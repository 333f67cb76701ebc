/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Display filters, in the manner of Wireshark's. docs/dissecting.md has the syntax. */
#ifndef MADLAB_DISSECT_FILTER_FILTER_H
#define MADLAB_DISSECT_FILTER_FILTER_H

#include "dissect/analysis/dissection.h"

#define ML_FILTER_MAX_DEPTH 100
#define ML_FILTER_MAX_TESTS 10000

struct ml_filter;

/* A failure names the column of @text where it is. */
struct ml_filter *ml_filter_compile(const struct ml_schema *schema, const char *text,
				    struct ml_error *error);
void ml_filter_free(struct ml_filter *filter);

/* The set of enum ml_tracking that the filter needs. */
unsigned int ml_filter_tracking(const struct ml_filter *filter);

bool ml_filter_matches(const struct ml_filter *filter, const struct ml_dissection *dissection);

#endif
