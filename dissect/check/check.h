/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Finds what went wrong in a capture. */
#ifndef MADLAB_DISSECT_CHECK_CHECK_H
#define MADLAB_DISSECT_CHECK_CHECK_H

#include <stdio.h>

#include "dissect/analysis/dissector.h"

#define ML_CHECK_TRACKING (ML_TRACK_TRANSACTIONS | ML_TRACK_RMPP | ML_TRACK_NODES)

struct ml_check;

/* NULL if there is no memory. */
struct ml_check *ml_check_new(void);
void ml_check_free(struct ml_check *check);

/* Give the dissector this observer and ML_CHECK_TRACKING, and hand on each of its packets. */
struct ml_observer ml_check_observer(struct ml_check *check);
void ml_check_packet(struct ml_check *check, const struct ml_dissection *dissection);

void ml_check_report_losses(const struct ml_check *check, ml_loss_reporter *report);

struct ml_check_totals {
	uint64_t findings;
	uint64_t still_open; /* requests too near the end to call unanswered */
};

/* After ml_dissector_finish(), prints a line for each finding. -1 if there is no memory. */
int ml_check_print(struct ml_check *check, const struct ml_nodes *nodes, FILE *out, bool as_json,
		   struct ml_check_totals *totals);

#endif
