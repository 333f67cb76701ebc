/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* If both ends of an exchange are recorded, each MAD is seen twice. It is written once. */
#ifndef MADLAB_SIM_LAB_CAPTURE_COPIES_H
#define MADLAB_SIM_LAB_CAPTURE_COPIES_H

#include "base/table.h"
#include "sim/capture/queue.h"

struct capture_copies {
	struct ml_table sightings;
	bool adjust_responses;
};

/*
 * The two ends may differ on the top half of a TID. If requests cannot be corrected, as in a pipe,
 * @adjust_responses gives a response the TID with which its request was written.
 */
int capture_copies_init(struct capture_copies *copies, bool adjust_responses);

/* False if the other end's copy of @packet was admitted. A retry is admitted. */
bool capture_copies_admit(struct capture_copies *copies, struct capture_packet *packet);

#endif
