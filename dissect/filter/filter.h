/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Display filters, in the manner of Wireshark's. docs/dissecting.md has the syntax. */
#ifndef MADLAB_DISSECT_FILTER_FILTER_H
#define MADLAB_DISSECT_FILTER_FILTER_H

#include "dissect/analysis/dissection.h"

#define FILTER_MAX_DEPTH 100
#define FILTER_MAX_TESTS 10000

struct filter;

/* A failure names the column of @text where it is. */
struct filter *filter_compile(const struct ml_schema *schema, const char *text,
			      struct ml_error *error);
void filter_free(struct filter *filter);

/* Lets "frame contains" and "frame matches" search keys and the checksums over them. */
void filter_show_keys(struct filter *filter);

/* The set of enum tracking that the filter needs. */
unsigned int filter_tracking(const struct filter *filter);

bool filter_matches(const struct filter *filter, const struct dissection *dissection);

#endif
