/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* One SOURCE of the command line: opens it once, tells its kind and reads it. */
#ifndef MADLAB_TOOLS_COMMON_SOURCE_H
#define MADLAB_TOOLS_COMMON_SOURCE_H

#include "dissect/capture/reader.h"
#include "survey/survey.h"

enum source_kind {
	SOURCE_CAPTURE,
	SOURCE_DUMP,   /* what a tool printed about nodes and cables */
	SOURCE_TABLES, /* forwarding tables alone */
	SOURCE_LANES,  /* which lanes the routes use, or which engine made them */
	SOURCE_PLAN,   /* a fabric file, a generator, or text of no known kind */
};

struct source {
	enum source_kind kind;
	struct ml_log log;
	struct reader *reader; /* of a capture, at its start */
	struct survey survey;  /* of the kinds that are neither a capture nor a plan */
	struct ml_span text;   /* of a plan, for topology_load() */
};

/* @options are for a capture, and may be NULL. Call source_close() on failure too. */
int source_open(struct source *source, const char *path, const struct read_options *options,
		struct ml_error *error);
void source_close(struct source *source);

#endif
