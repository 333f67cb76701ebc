/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The sender and the receiver of a MAD. */
#ifndef MADLAB_DISSECT_ANALYSIS_END_H
#define MADLAB_DISSECT_ANALYSIS_END_H

#include "dissect/capture/packet.h"

#define ML_MAX_PATH 64

enum ml_end_kind {
	ML_END_LID,
	ML_END_GID,
	ML_END_PATH,
};

struct ml_end {
	uint64_t place;	      /* a hash of the address */
	const uint8_t *bytes; /* a GID, or a path, which counts from element 1, in whole words */
	uint16_t lid;	      /* for a path, where it starts; permissive if at the requester */
	uint8_t hops;
	uint8_t kind;
};

/* An end that outlives its packet. It must not be moved. */
struct ml_saved_end {
	struct ml_end end;
	uint8_t bytes[ML_MAX_PATH];
};

void ml_packet_ends(const struct ml_packet *packet, bool is_response, struct ml_end *from,
		    struct ml_end *to);
struct ml_end ml_lid_end(uint16_t lid);

/* The end that is one hop short of a path of at least one hop. */
struct ml_end ml_previous_hop(const struct ml_end *end);

void ml_end_save(struct ml_saved_end *saved, const struct ml_end *end);

#endif
