/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Finds what went wrong in a capture. */
#ifndef MADLAB_DISSECT_CHECK_CHECK_H
#define MADLAB_DISSECT_CHECK_CHECK_H

#include <stdio.h>

#include "dissect/analysis/dissector.h"

#define CHECK_TRACKING (TRACK_TRANSACTIONS | TRACK_RMPP | TRACK_NODES)

struct check;

/* NULL if there is no memory. */
struct check *check_new(void);
void check_free(struct check *check);

/* Give the dissector this observer and CHECK_TRACKING, and hand on each of its packets. */
struct dissector_observer check_observer(struct check *check);
void check_packet(struct check *check, const struct dissection *dissection);

void check_report_losses(const struct check *check, loss_reporter *report);

struct check_totals {
	uint64_t findings;
	uint64_t still_open; /* requests too near the end to call unanswered */
};

/* After dissector_finish(), prints a line for each finding. -1 if there is no memory. */
int check_print(struct check *check, const struct known_nodes *nodes, FILE *out, bool as_json,
		struct check_totals *totals);

#endif
