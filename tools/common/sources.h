/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Any number of SOURCEs that describe one subnet, as a survey or as a fabric. */
#ifndef MADLAB_TOOLS_COMMON_SOURCES_H
#define MADLAB_TOOLS_COMMON_SOURCES_H

#include "dissect/capture/reader.h"
#include "survey/collector.h"

struct fabric;

/* Zeros give the defaults. */
struct sources_options {
	const struct read_options *read; /* for captures */
	/*
	 * A fabric file or generator that is the only source of cables comes as it would run: with
	 * made-up GUIDs and LIDs and, unless tables come with it, the built-in manager's routes.
	 * Otherwise the survey has only what it states.
	 */
	bool with_routes;
	/* Takes over each capture, and gives its facts to @collector. The survey may stay empty. */
	int (*read_capture)(void *context, struct reader *reader, struct collector *collector,
			    struct ml_error *error);
	/* Is told of a source that cannot be read, which is then left out. */
	void (*skip)(void *context, const struct ml_error *error);
	void *context;
	bool *is_plan; /* if not NULL, is set to whether the cables are those of one plan alone */
};

/*
 * Fills an empty survey, which the caller frees on failure too. Where sources disagree, tables win
 * over captures, captures over the rest, and else the later. Warnings go to stderr.
 */
int sources_load(struct survey *survey, const char *const *paths, size_t count,
		 const struct sources_options *options, struct ml_error *error);

/* Fills an empty fabric, and does not start it. */
int sources_build_fabric(struct fabric *fabric, const char *const *paths, size_t count,
			 struct ml_error *error);

#endif
