// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/verbs/completion.h"

#include "sim/verbs/events.h"

bool completion_add(struct fabric *fabric, struct region *region, struct shared_cq *cq,
		    const struct ib_uverbs_wc *completion, bool solicited)
{
	bool had_overrun, added, fires;

	region_lock(fabric, &cq->lock);
	had_overrun = cq->has_overrun;
	added = !had_overrun && ring_push(region, &cq->ring, completion, sizeof(*completion));
	fires = cq->arming == CQ_ARMED ||
		(cq->arming == CQ_ARMED_FOR_SOLICITED && (solicited || completion->status));
	if (fires)
		__atomic_store_n(&cq->has_fired, true, __ATOMIC_RELEASE);
	cq->has_overrun = !added;
	mutex_unlock(&cq->lock);
	if (fires)
		events_alert_owner(fabric, region, &region->has_completion_events);
	if (!added && !had_overrun)
		events_raise(fabric, region, &cq->events, IBV_EVENT_CQ_ERR);
	return added;
}

void completion_flush_receives(struct fabric *fabric, struct region *region, struct shared_qp *qp)
{
	const struct receive_queue *queue = region_at(region, qp->receive_queue);
	struct ib_uverbs_wc completion = { .status = IBV_WC_WR_FLUSH_ERR,
					   .opcode = IBV_WC_RECV,
					   .qp_num = qp->qpn };

	if (qp->has_srq)
		return;
	for (uint32_t left = ring_count(region, &queue->ring); left; left--) {
		const struct rxe_recv_wqe *receive = ring_head(region, &queue->ring);

		if (!receive)
			break;
		completion.wr_id = receive->wr_id;
		ring_pop(region, &queue->ring);
		completion_add(fabric, region, region_at(region, qp->receive_cq), &completion,
			       false);
	}
}

void completion_fail_qp(struct fabric *fabric, struct region *region, struct shared_qp *qp)
{
	if (qp->attributes.qp_state == IBV_QPS_ERR)
		return;
	__atomic_store_n(&qp->attributes.qp_state, IBV_QPS_ERR, __ATOMIC_RELEASE);
	completion_flush_receives(fabric, region, qp);
	if (qp->has_srq)
		events_raise(fabric, region, &qp->events, IBV_EVENT_QP_LAST_WQE_REACHED);
}
