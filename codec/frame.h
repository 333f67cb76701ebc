/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Wraps a MAD in the packet that a wire carries, and that packet in a capture record. */
#ifndef MADLAB_CODEC_FRAME_H
#define MADLAB_CODEC_FRAME_H

#include "codec/bits.h"

#define ML_MAD_SIZE 256
#define ML_GID_SIZE 16
#define ML_CAPTURE_HEADER_SIZE 24
#define ML_CAPTURE_RECORD_MAX 384

/* What the headers in front of a MAD say. The VL and Q_Key follow from the queue pair. */
struct ml_address {
	uint16_t slid, dlid;
	uint16_t pkey;
	uint8_t sl;
	bool has_grh;
	uint32_t source_qp, dest_qp;
	uint32_t flow_label;
	uint8_t traffic_class, hop_limit;
	uint8_t sgid[ML_GID_SIZE], dgid[ML_GID_SIZE];
};

/* The pcap file header for ERF records. */
void ml_capture_header(uint8_t header[ML_CAPTURE_HEADER_SIZE]);

/* One pcap record: ERF type 21, LRH to VCRC, with valid CRCs. Returns its length. */
size_t ml_capture_record(uint8_t record[ML_CAPTURE_RECORD_MAX], uint64_t unix_ns,
			 const struct ml_address *address, struct ml_span mad);

#endif
