/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* One send work request, checked, on its way from the requester to the responder. */
#ifndef MADLAB_SIM_VERBS_TRANSFER_H
#define MADLAB_SIM_VERBS_TRANSFER_H

#include "sim/verbs/copy.h"
#include "sim/verbs/file.h"

#define ATOMIC_SIZE 8

/* What an opcode does. */
enum {
	DOES_SEND = 1 << 0,
	DOES_WRITE = 1 << 1,
	DOES_READ = 1 << 2,
	DOES_ATOMIC = 1 << 3,
	HAS_IMMEDIATE = 1 << 4,
	HAS_INVALIDATE = 1 << 5,
	IS_ALIGNED = 1 << 6, /* on 8 bytes, and of that size */
	IS_LOCAL = 1 << 7,
};

struct transfer {
	struct fabric *fabric;
	const struct shared_qp *sender;
	struct rxe_send_wr request;
	uint32_t does;
	enum ibv_wc_opcode completion_opcode;
	struct host_port from;
	const struct ib_uverbs_qp_dest *address;
	uint32_t dest_qpn, qkey;
	uint32_t mtu, packets;
	uint64_t now, ready_at; /* by fabric_now(). The latter is when it could first have left */
	uint64_t atomic_result;
	struct copy_list local;
};

/* Reads @entry, of the QP's send ring. Returns the status that a mistake in it completes with. */
enum ibv_wc_status transfer_prepare(struct transfer *transfer, const struct uverbs_qp *qp,
				    const struct rxe_send_wqe *entry);

/* What its request, or the response to it, puts on a link. */
struct data_count transfer_size(const struct transfer *transfer, bool is_response);

#endif
