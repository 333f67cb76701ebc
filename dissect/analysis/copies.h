/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* A capture of all interfaces holds a packet once for each that it crossed. This finds copies. */
#ifndef MADLAB_DISSECT_ANALYSIS_COPIES_H
#define MADLAB_DISSECT_ANALYSIS_COPIES_H

#include "dissect/analysis/dissection.h"

struct copies {
	struct ml_table recent;
};

int copies_init(struct copies *copies);
void copies_destroy(struct copies *copies);

ML_INLINE bool copies_may_hold(const struct packet_layers *packet)
{
	return packet->record.link_type == LINKTYPE_COOKED ||
	       packet->record.link_type == LINKTYPE_COOKED2;
}

/* The frame of which such a packet is a copy, or 0. */
uint64_t copies_find_original(struct copies *copies, const struct packet_layers *packet);

#endif
