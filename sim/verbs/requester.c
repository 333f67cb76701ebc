// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/verbs/requester.h"

#include <sched.h>
#include <sys/param.h>

#include "sim/umad/queue.h"
#include "sim/verbs/address.h"
#include "sim/verbs/command.h"
#include "sim/verbs/completion.h"
#include "sim/verbs/events.h"
#include "sim/verbs/key.h"
#include "sim/verbs/responder.h"
#include "sim/verbs/timers.h"

#define NS_PER_US UINT64_C(1000)

/* A timer cannot keep a shorter wait, so a sender may be this far ahead of its links. */
#define LEAD (50 * NS_PER_US)

/* How often a datagram that is held for a lagging receiver is offered again. */
#define LAG_RETRY (50 * NS_PER_US)

/* Posting a receive rings no doorbell, so a QP in the error state is flushed this often. */
#define FLUSH_INTERVAL (20 * ML_NS_PER_MS)

#define ACK_TIMEOUT_UNIT_NS UINT64_C(4096)
#define RNR_RETRY_FOR_EVER 7

/* IBA table 45: 10 us for code 1, then 20, 30, 40, 60, 80, 120 and so on. Code 0 is the longest. */
static uint64_t rnr_wait(unsigned int code)
{
	if (code == 1)
		return 10 * NS_PER_US;
	if (code == 0)
		code = 32;
	return (code % 2 ? 15 : 10) * NS_PER_US << code / 2;
}

static uint64_t ack_timeout(const struct uverbs_qp *qp)
{
	return ACK_TIMEOUT_UNIT_NS << qp->shared->attributes.timeout;
}

static bool is_reliable(const struct uverbs_qp *qp)
{
	return qp->shared->type == IBV_QPT_RC;
}

static void end(struct uverbs_qp *qp, enum ibv_wc_status status)
{
	qp->progress.stage = SEND_ENDED;
	qp->progress.status = status;
}

static void rest_until(struct uverbs_qp *qp, enum send_stage stage, uint64_t moment)
{
	qp->progress.stage = stage;
	qp->progress.due = moment;
}

/* Only RC notices. With a timeout of 0, it waits for ever. */
static void lose(struct uverbs_qp *qp, uint64_t now)
{
	const struct ib_uverbs_modify_qp *attributes = &qp->shared->attributes;

	if (!is_reliable(qp)) {
		end(qp, IBV_WC_SUCCESS);
		return;
	}
	rest_until(qp, SEND_READY, attributes->timeout ? now + ack_timeout(qp) : NEVER);
	if (qp->progress.retries++ >= attributes->retry_cnt)
		end(qp, IBV_WC_RETRY_EXC_ERR);
}

static bool outlasts_retries(const struct uverbs_qp *qp, uint64_t delay)
{
	const struct ib_uverbs_modify_qp *attributes = &qp->shared->attributes;

	return is_reliable(qp) && attributes->timeout &&
	       delay > ack_timeout(qp) * (attributes->retry_cnt + 1U);
}

/* The moment to wait for before something that links have ready at @moment. */
static uint64_t paced(const struct transfer *transfer, uint64_t moment)
{
	return moment > transfer->now + LEAD ? moment : transfer->ready_at;
}

static void depart(struct uverbs_qp *qp, struct transfer *transfer)
{
	struct burst burst = { .size = transfer_size(transfer, false),
			       .ready_at = transfer->ready_at,
			       .sent_at = transfer->ready_at };

	qp->progress.arrival =
		address_carry(transfer->fabric, transfer->from.port, transfer->address, &burst);
	if (!qp->progress.arrival || outlasts_retries(qp, burst.delay))
		lose(qp, transfer->now);
	else if (burst.delay)
		rest_until(qp, SEND_ON_ITS_WAY, burst.sent_at + burst.delay);
	else
		rest_until(qp, SEND_ON_ITS_WAY, paced(transfer, burst.sent_at));
}

/*
 * A receiver that keeps up with hardware can fall behind here, as it shares the processors with
 * its senders. So UC and UD wait for one that has only just run out of receives.
 */
static void meet_no_receive(struct uverbs_qp *qp, const struct response *response, uint64_t now)
{
	uint8_t allowed = qp->shared->attributes.rnr_retry;

	if (is_reliable(qp) && allowed != RNR_RETRY_FOR_EVER &&
	    qp->progress.rnr_retries++ >= allowed)
		end(qp, IBV_WC_RNR_RETRY_EXC_ERR);
	else if (is_reliable(qp))
		rest_until(qp, SEND_ON_ITS_WAY, now + rnr_wait(response->rnr_timer));
	else if (response->receiver_lags)
		rest_until(qp, SEND_ON_ITS_WAY, now + LAG_RETRY);
	else
		end(qp, IBV_WC_SUCCESS);
}

/* It goes through the kernel, since the program may have unmapped what it registered. */
static enum ibv_wc_status store_atomic_result(const struct uverbs_qp *qp, struct transfer *transfer)
{
	struct copy_list result;

	copy_list_init(&result);
	copy_list_add(&result, (uintptr_t)&transfer->atomic_result, ATOMIC_SIZE);
	if (copy_to_owner(transfer->fabric, qp->file->region, &result, &transfer->local) !=
	    COPY_DONE)
		return IBV_WC_LOC_PROT_ERR;
	return IBV_WC_SUCCESS;
}

/* Returns whether to yield. */
static bool arrive(struct uverbs_qp *qp, struct transfer *transfer)
{
	struct response response = responder_take(transfer, qp->progress.arrival);
	struct ib_uverbs_modify_qp *attributes = &qp->shared->attributes;

	if (response.kind == RESPONSE_NONE) {
		lose(qp, transfer->now);
		return false;
	}
	if (response.kind == RESPONSE_NOT_READY) {
		meet_no_receive(qp, &response, transfer->now);
		return true;
	}
	attributes->sq_psn = (attributes->sq_psn + transfer->packets) & PSN_MASK;
	if (!response.status && transfer->does & DOES_ATOMIC)
		response.status = store_atomic_result(qp, transfer);
	qp->progress.due = paced(transfer, response.arrives_at);
	end(qp, is_reliable(qp) ? response.status : IBV_WC_SUCCESS);
	return response.receiver_shares_cpu;
}

static enum ibv_wc_status do_local(struct uverbs_qp *qp, const struct rxe_send_wr *request)
{
	struct region *region = qp->file->region;
	bool binds = request->opcode == IBV_WR_BIND_MW, done;

	region_lock(qp->file->fabric, &region->lock);
	if (binds)
		done = key_bind_window(region, qp->shared, request);
	else
		done = key_invalidate(region, qp->shared, request->ex.invalidate_rkey);
	mutex_unlock(&region->lock);
	return done ? IBV_WC_SUCCESS : IBV_WC_MW_BIND_ERR;
}

/* After a send has failed, UC and UD still receive. */
static void fail(struct uverbs_qp *qp, bool is_fatal)
{
	struct uverbs_file *file = qp->file;

	region_lock(file->fabric, &file->region->lock);
	if (is_fatal || is_reliable(qp))
		completion_fail_qp(file->fabric, file->region, qp->shared);
	else if (qp->shared->attributes.qp_state == IBV_QPS_RTS)
		qp->shared->attributes.qp_state = IBV_QPS_SQE;
	mutex_unlock(&file->region->lock);
}

static void complete(struct uverbs_qp *qp, const struct transfer *transfer)
{
	struct uverbs_file *file = qp->file;
	const struct ib_uverbs_wc completion = { .wr_id = transfer->request.wr_id,
						 .status = qp->progress.status,
						 .opcode = transfer->completion_opcode,
						 .byte_len = (uint32_t)transfer->local.length,
						 .qp_num = qp->shared->qpn };
	bool is_signaled = qp->signals_all || transfer->request.send_flags & IBV_SEND_SIGNALED;

	ring_pop(file->region, &qp->send_ring);
	qp->progress = (struct send_progress){ 0 };
	if (!is_signaled && !completion.status)
		return;
	if (!completion_add(file->fabric, file->region, qp->send_cq->shared, &completion, false)) {
		if (qp->shared->attributes.qp_state != IBV_QPS_ERR)
			events_raise(file->fabric, file->region, &qp->shared->events,
				     IBV_EVENT_QP_FATAL);
		fail(qp, true);
	} else if (completion.status && completion.status != IBV_WC_WR_FLUSH_ERR) {
		fail(qp, false);
	}
}

static enum ibv_qp_state state_of(const struct uverbs_qp *qp)
{
	return __atomic_load_n(&qp->shared->attributes.qp_state, __ATOMIC_ACQUIRE);
}

static bool is_flushing(const struct uverbs_qp *qp)
{
	return state_of(qp) == IBV_QPS_ERR || state_of(qp) == IBV_QPS_SQE;
}

/* Takes the oldest send as far as it can go at @now. False if it has to wait. */
static bool advance(struct uverbs_qp *qp, const struct rxe_send_wqe *entry, uint64_t now,
		    bool *yields)
{
	struct send_progress *progress = &qp->progress;
	struct transfer transfer;
	enum ibv_wc_status mistake = transfer_prepare(&transfer, qp, entry);

	transfer.now = now;
	/* Counting from when it was due lets a sender catch up after a late timer. */
	transfer.ready_at = MIN(progress->due ? progress->due : entry->iova, now);
	if (progress->stage != SEND_ENDED) {
		if (is_flushing(qp))
			end(qp, IBV_WC_WR_FLUSH_ERR);
		else if (mistake)
			end(qp, mistake);
		else if (transfer.does & IS_LOCAL)
			end(qp, do_local(qp, &transfer.request));
	}
	if (progress->stage == SEND_READY)
		depart(qp, &transfer);
	if (progress->stage == SEND_ON_ITS_WAY && progress->due <= now)
		*yields |= arrive(qp, &transfer);
	if (!is_flushing(qp) && (progress->stage != SEND_ENDED || progress->due > now))
		return false;
	if (progress->stage == SEND_ENDED)
		complete(qp, &transfer);
	return true;
}

static bool may_advance(const struct uverbs_qp *qp, uint64_t now)
{
	if (ring_consumer(qp->file->region, &qp->send_ring) == qp->next_unseen)
		return false;
	return is_flushing(qp) || (state_of(qp) == IBV_QPS_RTS && qp->progress.due <= now);
}

static void flush_late_receives(struct uverbs_qp *qp)
{
	struct uverbs_file *file = qp->file;

	region_lock(file->fabric, &file->region->lock);
	completion_flush_receives(file->fabric, file->region, qp->shared);
	mutex_unlock(&file->region->lock);
}

bool requester_run(struct uverbs_qp *qp, uint64_t now)
{
	struct region *region = qp->file->region;
	bool yields = false;

	while (may_advance(qp, now)) {
		uint32_t oldest = ring_consumer(region, &qp->send_ring);

		if (!advance(qp, ring_entry(region, &qp->send_ring, oldest), now, &yields))
			break;
	}
	if (state_of(qp) == IBV_QPS_ERR && !qp->srq) {
		flush_late_receives(qp);
		timers_set(qp, now + FLUSH_INTERVAL);
	} else if (state_of(qp) == IBV_QPS_RTS && qp->progress.due) {
		timers_set(qp, qp->progress.due);
	} else {
		timers_cancel(qp);
	}
	return yields;
}

void requester_discard(struct uverbs_qp *qp)
{
	ring_empty(qp->file->region, &qp->send_ring);
	qp->next_unseen = ring_consumer(qp->file->region, &qp->send_ring);
	qp->progress = (struct send_progress){ 0 };
}

/* The provider has put the sends in the ring. An entry's iova is free for the time of its post. */
int uverbs_post_send(struct uverbs_call *call)
{
	struct uverbs_qp *qp = object_find(call->file, OBJECT_QP, call->in.post_send.qp_handle);
	struct region *region = call->file->region;
	uint64_t now = fabric_now();
	uint32_t producer;

	if (!qp || call->in.post_send.wr_count)
		return EINVAL;
	if (state_of(qp) < IBV_QPS_RTS) {
		requester_discard(qp);
		return EINVAL;
	}
	producer = ring_producer(region, &qp->send_ring);
	while (qp->next_unseen != producer) {
		struct rxe_send_wqe *entry = ring_entry(region, &qp->send_ring, qp->next_unseen);

		entry->iova = now;
		qp->next_unseen = ring_next(&qp->send_ring, qp->next_unseen);
	}
	region->cpu = sched_getcpu();
	region->posted_at = now;
	call->yields = requester_run(qp, now);
	return 0;
}
