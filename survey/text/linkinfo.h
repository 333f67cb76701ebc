/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What the lines of iblinkinfo say, between reading them and working out which nodes they mean. */
#ifndef MADLAB_SURVEY_TEXT_LINKINFO_H
#define MADLAB_SURVEY_TEXT_LINKINFO_H

#include "survey/text/format.h"

struct linkinfo_heading {
	struct survey_node *node;
	const char *description;
	uint64_t guid;		       /* of a switch */
	unsigned int lid, last_number; /* of its lines so far */
	uint8_t type;
};

struct linkinfo_end {
	struct linkinfo_owner *owner;
	const char *description;
	uint64_t guid;
	unsigned int lid, number;
};

struct linkinfo_line {
	struct linkinfo_line *next;
	struct linkinfo_heading *heading; /* NULL with -l, and in an excerpt that lacks it */
	struct linkinfo_end near, far;	  /* far.number is 0 without a peer */
	struct ml_rates active, possible;
	unsigned int number;
	uint8_t type; /* of the near node, if the form of the line tells it */
	uint8_t state, physical_state;
};

/* Adds the nodes and cables to the survey. What it needs meanwhile comes from @arena. */
int linkinfo_build(struct format_reader *reader, struct linkinfo_line *lines,
		   struct ml_arena *arena);

#endif
