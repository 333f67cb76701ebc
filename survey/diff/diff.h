/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Compares two surveys of a subnet, in what both of them know. */
#ifndef MADLAB_SURVEY_DIFF_DIFF_H
#define MADLAB_SURVEY_DIFF_DIFF_H

#include "survey/survey.h"

enum diff_age {
	DIFF_OLD,
	DIFF_NEW,
	DIFF_AGES,
};

enum difference_kind {
	DIFFERENCE_NODE_REMOVED,
	DIFFERENCE_NODE_ADDED,
	DIFFERENCE_NODE_REPLACED,
	DIFFERENCE_NODE_RENAMED,
	DIFFERENCE_CABLES_SWAPPED,
	DIFFERENCE_CABLE_MOVED,
	DIFFERENCE_CABLE_REMOVED,
	DIFFERENCE_CABLE_ADDED,
	DIFFERENCE_RATE,
	DIFFERENCE_LID,
	DIFFERENCE_LMC,
	DIFFERENCE_FIRMWARE,
	DIFFERENCE_ROUTES,
	DIFFERENCE_KINDS,
};

/* What one survey has of a difference. All that does not apply is zero. */
struct difference_side {
	const struct survey_node *node;
	const struct survey_port *end;	     /* whose LID or LMC differs */
	const struct survey_port *cables[2]; /* the end of each that stayed, if one did */
	struct ml_rates rate;
};

#define DIFFERENCE_MAX_ROUTES 16

struct route_difference {
	const struct survey_port *destination; /* NULL if no port is known to have the LID */
	uint16_t lid;			       /* in the new survey */
	uint8_t exits[DIFF_AGES];
};

struct difference {
	enum difference_kind kind;
	struct difference_side sides[DIFF_AGES];
	/* The nodes behind a removed or added one, or the routes that differ. */
	unsigned int count;
	struct route_difference routes[DIFFERENCE_MAX_ROUTES]; /* the first of them */
};

struct diff_options {
	const struct survey *surveys[DIFF_AGES];
	bool has_uncabled_nodes[DIFF_AGES]; /* as a fabric file would, and no tool's output */
	void (*report)(void *context, const struct difference *difference);
	void *context;
};

/* Reports nodes first, then cables, rates, LIDs, firmware and routes. False if no memory. */
bool diff_surveys(const struct diff_options *options);

#endif
