/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* A first pass over captures, for what only later packets can tell. */
#ifndef MADLAB_DISSECT_ANALYSIS_LOOK_AHEAD_H
#define MADLAB_DISSECT_ANALYSIS_LOOK_AHEAD_H

#include "base/table.h"
#include "dissect/capture/reader.h"

/*
 * Fills @unanswered, which the caller destroys, with the frame of the first try of each request
 * that gets no answer. It fails on a pipe, and leaves damaged files for the second pass to report.
 */
int look_ahead(struct ml_table *unanswered, const char *const *paths, size_t count,
	       const struct read_options *read, struct ml_error *error);

#endif
