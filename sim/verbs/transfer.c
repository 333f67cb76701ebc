// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/verbs/transfer.h"

#include <sys/param.h>

#include "codec/frame.h"
#include "sim/verbs/key.h"
#include "sim/verbs/query.h"

/* In a work request, a Q_Key with this bit stands for the QP's own. */
#define QKEY_OF_QP (1U << 31)

enum {
	ON_RC = 1 << IBV_QPT_RC,
	ON_CONNECTED = ON_RC | 1 << IBV_QPT_UC,
	ON_ANY = ON_CONNECTED | 1 << IBV_QPT_UD,
};

static const struct {
	uint32_t types, does;
	enum ibv_wc_opcode completion_opcode;
} opcodes[] = {
	[IBV_WR_SEND] = { ON_ANY, DOES_SEND, IBV_WC_SEND },
	[IBV_WR_SEND_WITH_IMM] = { ON_ANY, DOES_SEND | HAS_IMMEDIATE, IBV_WC_SEND },
	[IBV_WR_SEND_WITH_INV] = { ON_CONNECTED, DOES_SEND | HAS_INVALIDATE, IBV_WC_SEND },
	[IBV_WR_RDMA_WRITE] = { ON_CONNECTED, DOES_WRITE, IBV_WC_RDMA_WRITE },
	[IBV_WR_RDMA_WRITE_WITH_IMM] = { ON_CONNECTED, DOES_WRITE | HAS_IMMEDIATE,
					 IBV_WC_RDMA_WRITE },
	[IBV_WR_ATOMIC_WRITE] = { ON_RC, DOES_WRITE | IS_ALIGNED, IBV_WC_ATOMIC_WRITE },
	[IBV_WR_RDMA_READ] = { ON_RC, DOES_READ, IBV_WC_RDMA_READ },
	[IBV_WR_ATOMIC_CMP_AND_SWP] = { ON_RC, DOES_ATOMIC | IS_ALIGNED, IBV_WC_COMP_SWAP },
	[IBV_WR_ATOMIC_FETCH_AND_ADD] = { ON_RC, DOES_ATOMIC | IS_ALIGNED, IBV_WC_FETCH_ADD },
	[IBV_WR_LOCAL_INV] = { ON_CONNECTED, IS_LOCAL, IBV_WC_LOCAL_INV },
	[IBV_WR_BIND_MW] = { ON_CONNECTED, IS_LOCAL, IBV_WC_BIND_MW },
};

/* ibv_wr_set_inline_data() sets no flag, but leaves a length with no scatter list. */
static bool is_inline(const struct transfer *transfer, uint32_t sge_count)
{
	if (transfer->does & (DOES_READ | DOES_ATOMIC))
		return false;
	return !sge_count || transfer->request.send_flags & IBV_SEND_INLINE;
}

static enum ibv_wc_status gather(struct transfer *transfer, const struct uverbs_qp *qp,
				 const struct rxe_dma_info *data)
{
	uint32_t access = transfer->does & (DOES_READ | DOES_ATOMIC) ? IBV_ACCESS_LOCAL_WRITE : 0;
	uint32_t count = data->num_sge, length = data->length;

	if (is_inline(transfer, count)) {
		if (length > MAX(qp->capacity.max_inline_data, ATOMIC_SIZE))
			return IBV_WC_LOC_LEN_ERR;
		copy_list_add(&transfer->local, (uintptr_t)data->inline_data, length);
		return IBV_WC_SUCCESS;
	}
	if (count > qp->capacity.max_send_sge)
		return IBV_WC_LOC_QP_OP_ERR;
	for (uint32_t i = 0; i < count; i++) {
		if (!key_add_local(qp->file->region, qp->shared->pd, data->sge[i], access,
				   &transfer->local))
			return IBV_WC_LOC_PROT_ERR;
	}
	return IBV_WC_SUCCESS;
}

static uint32_t mtu_bytes(unsigned int code)
{
	return 128U << MIN(code, IBV_MTU_4096);
}

static enum ibv_wc_status find_destination(struct transfer *transfer, const struct uverbs_qp *qp)
{
	const struct ib_uverbs_modify_qp *attributes = &qp->shared->attributes;
	const struct uverbs_ah *ah;

	if (!uverbs_port(qp->file, attributes->port_num, &transfer->from))
		return IBV_WC_LOC_QP_OP_ERR;
	if (qp->shared->type != IBV_QPT_UD) {
		transfer->address = &attributes->dest;
		transfer->dest_qpn = attributes->dest_qp_num;
		transfer->mtu = mtu_bytes(attributes->path_mtu);
		return IBV_WC_SUCCESS;
	}
	ah = object_find(qp->file, OBJECT_AH, transfer->request.wr.ud.ah_num);
	if (!ah || ah->object.pd != qp->object.pd)
		return IBV_WC_LOC_QP_OP_ERR;
	transfer->address = &ah->address;
	transfer->dest_qpn = transfer->request.wr.ud.remote_qpn & QPN_MASK;
	transfer->qkey = transfer->request.wr.ud.remote_qkey;
	if (transfer->qkey & QKEY_OF_QP)
		transfer->qkey = attributes->qkey;
	transfer->mtu = mtu_bytes(query_active_mtu(&transfer->from));
	return transfer->local.length > transfer->mtu ? IBV_WC_LOC_LEN_ERR : IBV_WC_SUCCESS;
}

enum ibv_wc_status transfer_prepare(struct transfer *transfer, const struct uverbs_qp *qp,
				    const struct rxe_send_wqe *entry)
{
	enum ibv_wc_status status;
	uint32_t opcode;

	transfer->fabric = qp->file->fabric;
	transfer->sender = qp->shared;
	transfer->request = entry->wr;
	transfer->completion_opcode = IBV_WC_SEND;
	copy_list_init(&transfer->local);
	opcode = transfer->request.opcode;
	if (opcode >= ML_COUNT(opcodes) || !(opcodes[opcode].types & 1U << qp->shared->type))
		return IBV_WC_LOC_QP_OP_ERR;
	transfer->does = opcodes[opcode].does;
	transfer->completion_opcode = opcodes[opcode].completion_opcode;
	if (transfer->does & IS_LOCAL)
		return IBV_WC_SUCCESS;
	status = gather(transfer, qp, &entry->dma);
	if (status)
		return status;
	if (transfer->local.length > MAX_MESSAGE_SIZE ||
	    (transfer->does & IS_ALIGNED && transfer->local.length < ATOMIC_SIZE))
		return IBV_WC_LOC_LEN_ERR;
	if (transfer->does & DOES_ATOMIC)
		transfer->local.length = ATOMIC_SIZE;
	status = find_destination(transfer, qp);
	if (!status)
		transfer->packets =
			(uint32_t)MAX(howmany(transfer->local.length, transfer->mtu), 1);
	return status;
}

/* The headers that only some packets of a message have are left out. */
struct data_count transfer_size(const struct transfer *transfer, bool is_response)
{
	bool carries_data = is_response == !!(transfer->does & (DOES_READ | DOES_ATOMIC));
	uint64_t packets = carries_data ? transfer->packets : 1;
	uint64_t headers = SIZEOF_LRH + SIZEOF_BTH + ML_ICRC_SIZE;

	if (transfer->address->is_global)
		headers += SIZEOF_GRH;
	if (transfer->sender->type == IBV_QPT_UD)
		headers += SIZEOF_DETH;
	return (struct data_count){
		.packets = packets,
		.words =
			howmany(packets * headers + (carries_data ? transfer->local.length : 0), 4),
	};
}
