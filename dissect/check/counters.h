/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Error counters that rose between two readings, or can rise no further. */
#ifndef MADLAB_DISSECT_CHECK_COUNTERS_H
#define MADLAB_DISSECT_CHECK_COUNTERS_H

#include "dissect/check/findings.h"

/* Error counters as they were last read. Most are all zeros, and have no entry in @values. */
struct counter_checks {
	struct ml_table readings, values;
	struct ml_table sums; /* of the nodes whose ports were read all at once */
};

int counters_init(struct counter_checks *counters);
void counters_destroy(struct counter_checks *counters);

/* Takes a good answer of the performance class. */
void counters_take_packet(struct counter_checks *counters, struct findings *findings,
			  const struct dissection *dissection);

/* For a link that has a finding of its own. */
void counters_withdraw_link_downed(struct findings *findings, uint16_t lid, unsigned int port);

void counters_take_surveyed(struct findings *findings, const struct survey_port *port);

#endif
