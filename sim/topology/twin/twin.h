/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Builds the fabric that a survey describes. */
#ifndef MADLAB_SIM_TOPOLOGY_TWIN_TWIN_H
#define MADLAB_SIM_TOPOLOGY_TWIN_TWIN_H

#include "sim/topology/loader/loader.h"
#include "survey/survey.h"

/* A fabric file that is one of the sources of a survey. */
struct twin_file {
	struct ml_span text;
	struct ml_log *log;
	const struct survey *survey; /* of the file alone */
	uint64_t time;		     /* images after this are from newer sources */
};

struct twin_options {
	bool without_counters; /* for a fabric that is only printed: they take most of its memory */
	const struct twin_file *files;
	size_t file_count;
};

/* Fills an empty fabric from a survey that has nodes, and warns of what had to be assumed. */
int twin_build(struct fabric *fabric, const struct survey *survey,
	       const struct twin_options *options, struct ml_log *log);

/*
 * Lays the forwarding tables of @survey over the routes of a plan that was loaded with origins and
 * has not started. A switch is found by its GUID, or by its name if the plan left its GUID open.
 */
int twin_lay_routes(const struct loader *loader, const struct survey *survey);

#endif
