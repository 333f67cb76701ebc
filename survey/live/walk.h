/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Walks a subnet by directed paths, with several Gets under way at a time. */
#ifndef MADLAB_SURVEY_LIVE_WALK_H
#define MADLAB_SURVEY_LIVE_WALK_H

#include "survey/live/mad_port.h"
#include "survey/survey.h"

#define WALK_MAX_WINDOW 64

struct walk_options {
	unsigned int window;
	bool skip_counters;
	bool with_routes;
};

/*
 * Fills an empty survey. Silent nodes get a warning, and are no failure. Ports share their images,
 * so nothing may be merged into the survey.
 */
int walk_subnet(struct survey *survey, struct mad_port *port, const struct walk_options *options,
		struct ml_log *log);

#endif
