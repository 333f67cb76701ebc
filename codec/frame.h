/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Wraps a MAD in the packet that a wire carries, and that packet in a capture record. */
#ifndef MADLAB_CODEC_FRAME_H
#define MADLAB_CODEC_FRAME_H

#include "codec/bits.h"

#define ML_MAD_SIZE 256
#define ML_GID_SIZE 16
#define ML_ICRC_SIZE 4
#define ML_VCRC_SIZE 2
#define ML_SMP_VL 15
#define ML_QP1_QKEY 0x80010000U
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

/* Makes @address that of an answer to it. */
static inline void ml_address_reverse(struct ml_address *address)
{
	const struct ml_address old = *address;

	address->slid = old.dlid;
	address->dlid = old.slid;
	address->source_qp = old.dest_qp;
	address->dest_qp = old.source_qp;
	if (old.has_grh) {
		memcpy(address->sgid, old.dgid, ML_GID_SIZE);
		memcpy(address->dgid, old.sgid, ML_GID_SIZE);
	}
}

/* The header that a packet starts with, which decides what its ICRC covers. */
enum ml_framing {
	ML_FRAMING_IB,	    /* the LRH */
	ML_FRAMING_ROCE_V1, /* the GRH */
	ML_FRAMING_ROCE_V2, /* IPv4 or IPv6 */
};

/* Each takes the packet up to the CRC that it computes. Only ML_FRAMING_IB has a VCRC. */
uint32_t ml_icrc(enum ml_framing framing, struct ml_span packet);
uint16_t ml_vcrc(struct ml_span packet);

/* The CRC that @trailer starts with, least significant byte first. Missing bytes read as 0. */
uint32_t ml_icrc_stored(struct ml_span trailer);
uint16_t ml_vcrc_stored(struct ml_span trailer);

/* Fills in the CRCs with which @packet ends. */
void ml_packet_seal(enum ml_framing framing, struct ml_span packet);

/* Writes the header of the record @erf, and returns what follows it. */
struct ml_span ml_erf_header(struct ml_span erf, unsigned int type, uint64_t unix_ns,
			     size_t wire_size);

/* The pcap file header for ERF records. */
void ml_capture_header(uint8_t header[ML_CAPTURE_HEADER_SIZE]);

/* One pcap record: ERF type 21, LRH to VCRC, with valid CRCs. Returns its length. */
size_t ml_capture_record(uint8_t record[ML_CAPTURE_RECORD_MAX], uint64_t unix_ns,
			 const struct ml_address *address, struct ml_span mad);

/* The length of a record that ml_capture_record() made. */
size_t ml_capture_record_size(const uint8_t *record);

#endif
