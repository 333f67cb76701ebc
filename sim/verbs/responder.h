/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The receiving adapter. It runs in the sender, on the region of the receiver. */
#ifndef MADLAB_SIM_VERBS_RESPONDER_H
#define MADLAB_SIM_VERBS_RESPONDER_H

#include "sim/verbs/transfer.h"

enum response_kind {
	RESPONSE_NONE,
	RESPONSE_NOT_READY, /* no receive is posted */
	RESPONSE_STATUS,    /* an ACK, or a NAK */
};

struct response {
	enum response_kind kind;
	enum ibv_wc_status status; /* for the requester's completion */
	uint64_t arrives_at;	   /* by fabric_now(); 0 if it takes no time */
	uint8_t rnr_timer;
	bool receiver_lags;	  /* it has no receive left, but had one a moment ago */
	bool receiver_shares_cpu; /* it is probably polling, and waits for this CPU */
};

struct response responder_take(struct transfer *transfer, struct port *arrival);

#endif
