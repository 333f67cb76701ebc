// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/verbs/responder.h"

#include <sched.h>
#include <sys/param.h>

#include "sim/fabric/process.h"
#include "sim/fabric/tables.h"
#include "sim/verbs/address.h"
#include "sim/verbs/completion.h"
#include "sim/verbs/directory.h"
#include "sim/verbs/events.h"
#include "sim/verbs/key.h"

/* A few of the scheduler's time slices. */
#define A_MOMENT (50 * ML_NS_PER_MS)

struct verbs_responder {
	struct transfer *transfer;
	struct fabric *fabric;
	struct port *port;
	struct region *region;
	struct shared_qp *qp;
	struct receive_queue *queue;
	const struct rxe_recv_wqe *receive; /* the one that the message uses, if any */
	bool owner_is_gone;
};

static uint16_t pkey_of(struct fabric *fabric, struct port *port, const struct shared_qp *qp)
{
	if (address_is_ethernet(fabric, port))
		return ML_DEFAULT_PKEY;
	return port_pkey(fabric, port, qp->attributes.pkey_index);
}

static bool passes_key_checks(const struct verbs_responder *responder)
{
	const struct transfer *transfer = responder->transfer;

	if (!pkeys_match(pkey_of(responder->fabric, transfer->from.port, transfer->sender),
			 pkey_of(responder->fabric, responder->port, responder->qp))) {
		port_count_violation(responder->port, PortInfo_P_KeyViolations);
		return false;
	}
	if (responder->qp->type == IBV_QPT_UD && transfer->qkey != responder->qp->attributes.qkey) {
		port_count_violation(responder->port, PortInfo_Q_KeyViolations);
		return false;
	}
	return true;
}

static bool is_admitted(const struct verbs_responder *responder)
{
	const struct shared_qp *qp = responder->qp, *sender = responder->transfer->sender;
	const struct ib_uverbs_modify_qp *attributes = &qp->attributes;

	if (attributes->qp_state < IBV_QPS_RTR || attributes->qp_state == IBV_QPS_ERR ||
	    qp->type != sender->type || attributes->port_num != responder->port->number)
		return false;
	if (!passes_key_checks(responder))
		return false;
	if (qp->type == IBV_QPT_UD)
		return true;
	if (attributes->dest_qp_num != sender->qpn)
		return false;
	return qp->type == IBV_QPT_UC || attributes->rq_psn == sender->attributes.sq_psn;
}

/* A request is carried out only if its response gets back, so that a retry never repeats it. */
static bool send_response(const struct verbs_responder *responder, struct response *response)
{
	const struct transfer *transfer = responder->transfer;
	struct burst burst = { .size = transfer_size(transfer, true),
			       .ready_at = transfer->ready_at,
			       .is_response = true };

	if (address_carry(responder->fabric, responder->port, &responder->qp->attributes.dest,
			  &burst) != transfer->from.port)
		return false;
	response->arrives_at = burst.sent_at;
	return true;
}

static void raise_event(const struct verbs_responder *responder, uint32_t *events,
			enum ibv_event_type type)
{
	events_raise(responder->fabric, responder->region, events, type);
}

static void fail_qp(const struct verbs_responder *responder)
{
	completion_fail_qp(responder->fabric, responder->region, responder->qp);
	events_alert_owner(responder->fabric, responder->region,
			   &responder->region->has_async_events);
}

/* For a mistake that no receive completes with. UC drops the message in silence. */
static enum ibv_wc_status refuse(const struct verbs_responder *responder, enum ibv_wc_status status)
{
	if (responder->qp->type != IBV_QPT_RC)
		return status;
	raise_event(responder, &responder->qp->events,
		    status == IBV_WC_REM_INV_REQ_ERR ? IBV_EVENT_QP_REQ_ERR
						     : IBV_EVENT_QP_ACCESS_ERR);
	fail_qp(responder);
	return status;
}

static void describe_message(const struct verbs_responder *responder,
			     struct ib_uverbs_wc *completion)
{
	const struct transfer *transfer = responder->transfer;
	const struct ib_uverbs_qp_dest *address = transfer->address;

	completion->byte_len = (uint32_t)transfer->local.length;
	if (transfer->does & DOES_WRITE)
		completion->opcode = IBV_WC_RECV_RDMA_WITH_IMM;
	if (transfer->does & (HAS_IMMEDIATE | HAS_INVALIDATE)) {
		completion->ex.imm_data = transfer->request.ex.imm_data;
		completion->wc_flags =
			transfer->does & HAS_IMMEDIATE ? IBV_WC_WITH_IMM : IBV_WC_WITH_INV;
	}
	completion->src_qp = transfer->sender->qpn;
	completion->slid = address_source_lid(&transfer->from, address);
	completion->sl = address->sl;
	completion->dlid_path_bits = port_path_bits(responder->port, address->dlid);
	completion->pkey_index = responder->qp->attributes.pkey_index;
	if (responder->qp->type != IBV_QPT_UD)
		return;
	completion->byte_len += SIZEOF_GRH;
	if (address->is_global)
		completion->wc_flags |= IBV_WC_GRH;
}

/* The receive leaves its ring first, since the program may post another as soon as it sees this. */
static void complete_receive(const struct verbs_responder *responder, enum ibv_wc_status status)
{
	struct receive_queue *queue = responder->queue;
	struct region *region = responder->region;
	struct ib_uverbs_wc completion = { .wr_id = responder->receive->wr_id,
					   .status = status,
					   .opcode = IBV_WC_RECV,
					   .qp_num = responder->qp->qpn,
					   .port_num = responder->port->number };
	bool added;

	if (!status)
		describe_message(responder, &completion);
	ring_pop(region, &queue->ring);
	queue->last_used_at = responder->transfer->now;
	if (queue->limit && ring_count(region, &queue->ring) < queue->limit) {
		queue->limit = 0;
		raise_event(responder, &queue->events, IBV_EVENT_SRQ_LIMIT_REACHED);
	}
	added = completion_add(responder->fabric, region,
			       region_at(region, responder->qp->receive_cq), &completion,
			       responder->transfer->request.send_flags & IBV_SEND_SOLICITED);
	if (!added)
		raise_event(responder, &responder->qp->events, IBV_EVENT_QP_FATAL);
	if (!added || status)
		fail_qp(responder);
}

static bool succeeded(struct verbs_responder *responder, enum copy_result result)
{
	responder->owner_is_gone = result == COPY_OWNER_GONE;
	return result == COPY_DONE;
}

/* Finds room for @length bytes in the receive, after its first @skipped. */
static enum ibv_wc_status scatter(const struct verbs_responder *responder, uint64_t skipped,
				  uint64_t length, struct copy_list *remote)
{
	const struct rxe_dma_info *data = &responder->receive->dma;
	uint32_t count = MIN(data->num_sge, MIN(responder->queue->max_sge, ML_MOST_SGES));

	copy_list_init(remote);
	for (uint32_t i = 0; i < count && remote->length < length; i++) {
		struct rxe_sge entry = data->sge[i];
		uint32_t skip = (uint32_t)MIN(skipped, entry.length);

		skipped -= skip;
		entry.addr += skip;
		entry.length = (uint32_t)MIN(entry.length - skip, length - remote->length);
		if (!key_add_local(responder->region, responder->queue->pd, entry,
				   IBV_ACCESS_LOCAL_WRITE, remote))
			return IBV_WC_LOC_PROT_ERR;
	}
	return remote->length < length ? IBV_WC_LOC_LEN_ERR : IBV_WC_SUCCESS;
}

/* A datagram comes after room for a GRH, whether or not it has one. */
static enum ibv_wc_status place_send(struct verbs_responder *responder)
{
	struct transfer *transfer = responder->transfer;
	uint64_t skipped = responder->qp->type == IBV_QPT_UD ? SIZEOF_GRH : 0;
	struct copy_list *local = &transfer->local, with_grh, remote;
	uint8_t grh[SIZEOF_GRH];
	enum ibv_wc_status status;

	if (skipped && transfer->address->is_global) {
		address_write_grh(&transfer->from, transfer->address, local->length, ML_SPAN(grh));
		copy_list_init(&with_grh);
		copy_list_add(&with_grh, (uintptr_t)grh, sizeof(grh));
		for (unsigned int i = 1; i < local->count; i++)
			copy_list_add(&with_grh, (uintptr_t)local->parts[i].iov_base,
				      local->parts[i].iov_len);
		local = &with_grh;
		skipped = 0;
	}
	status = scatter(responder, skipped, local->length, &remote);
	if (status)
		return status;
	if (!succeeded(responder,
		       copy_to_owner(responder->fabric, responder->region, local, &remote)))
		return IBV_WC_LOC_PROT_ERR;
	return IBV_WC_SUCCESS;
}

static enum ibv_wc_status take_send(struct verbs_responder *responder)
{
	const struct transfer *transfer = responder->transfer;
	enum ibv_wc_status status;

	if (transfer->does & HAS_INVALIDATE &&
	    !key_invalidate(responder->region, responder->qp, transfer->request.ex.invalidate_rkey))
		return refuse(responder, IBV_WC_REM_ACCESS_ERR);
	status = place_send(responder);
	complete_receive(responder, status);
	if (status == IBV_WC_LOC_LEN_ERR)
		return IBV_WC_REM_INV_REQ_ERR;
	return status ? IBV_WC_REM_OP_ERR : IBV_WC_SUCCESS;
}

/* The adapter's lock makes it atomic also where several processes have registered one page. */
static bool do_atomic(struct verbs_responder *responder, struct copy_list *remote)
{
	struct mutex *lock =
		&resources_of(responder->fabric, port_node(responder->port))->atomics_lock;
	struct transfer *transfer = responder->transfer;
	uint64_t operand = transfer->request.wr.atomic.compare_add, value = 0;
	bool adds = transfer->request.opcode == IBV_WR_ATOMIC_FETCH_AND_ADD, done;
	struct copy_list local;

	copy_list_init(&local);
	copy_list_add(&local, (uintptr_t)&value, sizeof(value));
	if (!region_timedlock(responder->fabric, lock, MUTEX_PATIENCE_MS))
		return succeeded(responder, COPY_OWNER_GONE);
	done = succeeded(responder,
			 copy_from_owner(responder->fabric, responder->region, &local, remote));
	transfer->atomic_result = value;
	if (done && (adds || value == operand)) {
		value = adds ? value + operand : transfer->request.wr.atomic.swap;
		done = succeeded(responder, copy_to_owner(responder->fabric, responder->region,
							  &local, remote));
	}
	mutex_unlock(lock);
	return done;
}

static uint32_t access_needed(uint32_t does)
{
	if (does & DOES_ATOMIC)
		return IBV_ACCESS_REMOTE_ATOMIC;
	return does & DOES_READ ? IBV_ACCESS_REMOTE_READ : IBV_ACCESS_REMOTE_WRITE;
}

static enum ibv_wc_status take_rdma(struct verbs_responder *responder)
{
	struct transfer *transfer = responder->transfer;
	const struct rxe_send_wr *request = &transfer->request;
	const struct rxe_sge target = {
		.addr = request->wr.rdma.remote_addr,
		.length = (uint32_t)transfer->local.length,
		.lkey = transfer->does & DOES_ATOMIC ? request->wr.atomic.rkey
						     : request->wr.rdma.rkey,
	};
	uint32_t access = access_needed(transfer->does);
	struct copy_list remote;
	bool done;

	if (transfer->does & IS_ALIGNED && target.addr % ATOMIC_SIZE)
		return refuse(responder, IBV_WC_REM_INV_REQ_ERR);
	copy_list_init(&remote);
	if (!(responder->qp->attributes.qp_access_flags & access) ||
	    !key_add_remote(responder->region, responder->qp, target, access, &remote))
		return refuse(responder, IBV_WC_REM_ACCESS_ERR);
	if (transfer->does & DOES_ATOMIC)
		done = do_atomic(responder, &remote);
	else if (transfer->does & DOES_READ)
		done = succeeded(responder, copy_from_owner(responder->fabric, responder->region,
							    &transfer->local, &remote));
	else
		done = succeeded(responder, copy_to_owner(responder->fabric, responder->region,
							  &transfer->local, &remote));
	if (!done)
		return responder->owner_is_gone ? IBV_WC_REM_OP_ERR
						: refuse(responder, IBV_WC_REM_OP_ERR);
	if (responder->receive)
		complete_receive(responder, IBV_WC_SUCCESS);
	return IBV_WC_SUCCESS;
}

static void note_arrival(const struct verbs_responder *responder)
{
	struct shared_qp *qp = responder->qp;

	if (qp->type == IBV_QPT_UD)
		return;
	qp->attributes.rq_psn =
		(responder->transfer->sender->attributes.sq_psn + responder->transfer->packets) &
		PSN_MASK;
	if (qp->attributes.qp_state == IBV_QPS_RTR && !qp->is_established) {
		qp->is_established = true;
		raise_event(responder, &qp->events, IBV_EVENT_COMM_EST);
	}
}

static bool owner_shares_cpu(const struct verbs_responder *responder)
{
	const struct region *region = responder->region;

	return !(responder->transfer->does & (DOES_READ | DOES_ATOMIC)) &&
	       region->cpu == sched_getcpu() && region->process != process_id(responder->fabric) &&
	       responder->transfer->now < region->posted_at + A_MOMENT;
}

static struct response respond(struct verbs_responder *responder)
{
	const struct transfer *transfer = responder->transfer;
	struct response response = { .kind = RESPONSE_NONE };

	if (!is_admitted(responder))
		return response;
	if (responder->qp->type == IBV_QPT_RC && !send_response(responder, &response))
		return response;
	if (transfer->does & (DOES_SEND | HAS_IMMEDIATE)) {
		responder->receive = ring_head(responder->region, &responder->queue->ring);
		if (!responder->receive) {
			response.kind = RESPONSE_NOT_READY;
			response.rnr_timer = responder->qp->attributes.min_rnr_timer;
			response.receiver_lags =
				transfer->now < responder->queue->last_used_at + A_MOMENT;
			return response;
		}
	}
	response.kind = RESPONSE_STATUS;
	response.status = transfer->does & DOES_SEND ? take_send(responder) : take_rdma(responder);
	if (!response.status)
		note_arrival(responder);
	response.receiver_shares_cpu = owner_shares_cpu(responder);
	return response;
}

struct response responder_take(struct transfer *transfer, struct port *arrival)
{
	struct verbs_responder responder = { transfer, transfer->fabric, .port = arrival };
	struct response response = { .kind = RESPONSE_NONE };

	responder.qp = directory_lock_qp(transfer->fabric, port_node(arrival), transfer->dest_qpn,
					 &responder.region);
	if (!responder.qp)
		return response;
	responder.queue = region_at(responder.region, responder.qp->receive_queue);
	response = respond(&responder);
	mutex_unlock(&responder.region->lock);

	/* The region of a killed process looks like any other. Only a copy would notice. */
	if (response.kind == RESPONSE_NOT_READY || response.status) {
		if (responder.owner_is_gone ||
		    !process_is_alive(transfer->fabric, responder.region->process))
			response.kind = RESPONSE_NONE;
	}
	return response;
}
