/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Keeps the events of a timeline, and writes them as a chart and a table. */
#ifndef MADLAB_DISSECT_REPORT_HISTORY_H
#define MADLAB_DISSECT_REPORT_HISTORY_H

#include "dissect/timeline/event.h"

/* Of a longer timeline, this many are kept from its start and as many from its end. */
#define HISTORY_KEPT 500

/* Starts zeroed. */
struct history {
	struct event first[HISTORY_KEPT];
	struct event last[HISTORY_KEPT]; /* a ring */
	uint64_t count;
	uint64_t first_ns, last_ns; /* of the captures; their reader sets these */
};

void history_add(struct history *history, const struct event *event);
void history_write(const struct history *history, const struct known_nodes *nodes, FILE *out);

#endif
