/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Walks a subnet by directed paths, with several Gets under way at a time. */
#ifndef MADLAB_TOOLS_MADLAB_DISCOVER_H
#define MADLAB_TOOLS_MADLAB_DISCOVER_H

#include "sim/topology/survey.h"
#include "tools/madlab/mad_port.h"

#define DISCOVER_MAX_WINDOW 64

struct discover_options {
	unsigned int window;
	bool skip_counters;
};

/* Gives every answer to @survey. Silent nodes get a warning, and are no failure. */
int discover(struct mad_port *port, const struct discover_options *options, struct survey *survey,
	     struct ml_error *error);

#endif
