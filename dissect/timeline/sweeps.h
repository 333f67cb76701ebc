/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Tells the sweeps of managers and of other programs by the directed SMPs that they send. */
#ifndef MADLAB_DISSECT_TIMELINE_SWEEPS_H
#define MADLAB_DISSECT_TIMELINE_SWEEPS_H

#include "dissect/timeline/queue.h"

struct sweeps {
	struct event_queue *queue;
	struct ml_table sweepers, visits;
	uint16_t master_lid; /* the last MasterSMLID that a sweep set */
};

int sweeps_init(struct sweeps *sweeps, struct event_queue *queue);
void sweeps_destroy(struct sweeps *sweeps);

/* Takes a directed SMP. */
void sweeps_take_packet(struct sweeps *sweeps, const struct dissection *dissection);

#endif
