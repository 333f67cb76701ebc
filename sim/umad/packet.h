/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* A MAD, or a whole RMPP message, on its way. */
#ifndef MADLAB_SIM_UMAD_PACKET_H
#define MADLAB_SIM_UMAD_PACKET_H

#include "codec/rmpp.h"
#include "sim/fabric/fabric.h"

#define LAST_OUI_CLASS 0x4f

/* What finds the send that a response answers. A fuzzed header no longer tells. */
struct reply_key {
	uint64_t tid;
	uint8_t mgmt_class;
	bool is_response;
};

/* The work completion: all that the receiving file needs besides the bytes. */
struct mad_wc {
	struct ml_address address;
	struct reply_key key;
	uint64_t arrives_at; /* by fabric_now(); 0 for a prompt arrival at the sender's own file */
	uint32_t hi_tid;     /* of the agent that it is for */
	uint16_t pkey_index;
	uint8_t agent_id;
	bool whole : 1;	       /* an RMPP message that travels in one piece */
	bool local : 1;	       /* a directed SMP of no hops, which never leaves its node */
	bool fuzzed_plain : 1; /* it was no RMPP segment before the fuzzer saw it */
};

struct packet {
	struct mad_wc wc;
	struct ml_span mad; /* 256 bytes unless whole */
	void *allocation;   /* what holds a long reply */
	struct port *from;  /* an end port */
	struct port *arrival;
	uint64_t delay;
	unsigned int copies; /* beyond the first */
	uint16_t forced_status;
	bool taken_by_user_rmpp; /* it went to an agent whose program handles segments itself */
};

ML_INLINE bool class_has_oui(uint64_t mgmt_class)
{
	return mgmt_class >= CLASS_VendorHigh && mgmt_class <= LAST_OUI_CLASS;
}

ML_INLINE struct reply_key mad_reply_key(struct ml_span mad)
{
	return (struct reply_key){ ml_get(mad, MAD_TransactionID),
				   (uint8_t)ml_get(mad, MAD_MgmtClass), ml_mad_is_response(mad) };
}

ML_INLINE bool arrives_by_rmpp(const struct mad_wc *wc, struct ml_span mad)
{
	return wc->whole || (!wc->fuzzed_plain && ml_rmpp_is_active(mad));
}

/* The bits of @lid that choose among the LIDs of @port. */
ML_INLINE uint8_t port_path_bits(const struct port *port, uint16_t lid)
{
	return lid == ML_LID_PERMISSIVE ? 0 : lid & ((1U << port_get(port, PortInfo_LMC)) - 1);
}

/* The header alone. Its constant size lets the compiler drop the bounds checks. */
ML_INLINE struct ml_span packet_header(const struct packet *packet)
{
	return ml_span(packet->mad.data, SIZEOF_RMPP);
}

#endif
