/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Follows one path, link by link. */
#ifndef MADLAB_SURVEY_ROUTES_TRACE_H
#define MADLAB_SURVEY_ROUTES_TRACE_H

#include "survey/routes/routes.h"

struct route_trace {
	struct route_trace *next;
	struct route_link *links; /* that the packet crosses */
	size_t length;
	/* The pair and the LID, and how and where the path ends, even if it ends well. */
	struct route_fault outcome;
};

/*
 * Traces the paths between two nodes, named as for survey_lookup(): from each host of @from to each
 * LID of @to, unless a name singles out a port or a LID. Switches may be named too.
 */
struct route_trace *route_traces(const struct survey *survey, const char *from, const char *to,
				 struct ml_arena *arena, struct ml_error *error);

#endif
