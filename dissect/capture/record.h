/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* One packet as a capture file stores it. */
#ifndef MADLAB_DISSECT_CAPTURE_RECORD_H
#define MADLAB_DISSECT_CAPTURE_RECORD_H

#include "base/clock.h"
#include "codec/bits.h"

/* libpcap's limit on a stored packet. */
#define RECORD_MAX 262144

enum link_type {
	LINKTYPE_ETHERNET = 1,
	LINKTYPE_RAW_IP = 101,
	LINKTYPE_COOKED = 113,
	LINKTYPE_ERF = 197,
	LINKTYPE_IPV4 = 228,
	LINKTYPE_IPV6 = 229,
	LINKTYPE_INFINIBAND = 247,
	LINKTYPE_COOKED2 = 276,
};

struct capture_record {
	uint64_t number; /* from 1, counting packets that hold no MAD too */
	uint64_t unix_ns;
	struct ml_span bytes;
	uint32_t wire_size; /* more than @bytes holds if the snap length cut the packet */
	uint32_t link_type;
};

/* ERF timestamps are little-endian seconds in 32.32 fixed point. */
uint64_t erf_time(struct ml_span erf);

#endif
