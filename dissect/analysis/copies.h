/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* A capture of all interfaces holds a packet once for each that it crossed. This finds the copies.
 */
#ifndef MADLAB_DISSECT_ANALYSIS_COPIES_H
#define MADLAB_DISSECT_ANALYSIS_COPIES_H

#include "dissect/analysis/dissection.h"

struct ml_copies {
	struct ml_table recent;
};

int ml_copies_init(struct ml_copies *copies);
void ml_copies_destroy(struct ml_copies *copies);

ML_INLINE bool ml_may_be_copy(const struct ml_packet *packet)
{
	return packet->record.link_type == ML_LINK_COOKED ||
	       packet->record.link_type == ML_LINK_COOKED2;
}

/* The frame of which such a packet is a copy, or 0. */
uint64_t ml_find_original(struct ml_copies *copies, const struct ml_packet *packet);

#endif
