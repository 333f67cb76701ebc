// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Creating, querying and destroying queue pairs. */
#include <sys/param.h>

#include "sim/verbs/command.h"
#include "sim/verbs/directory.h"
#include "sim/verbs/events.h"
#include "sim/verbs/srq.h"
#include "sim/verbs/timers.h"

static uint32_t max_inline(const struct uverbs_file *file)
{
	uint32_t own = uverbs_device(file)->max_inline;

	return own ? own : uverbs_limit(file, ML_USUAL_INLINE);
}

static int check_request(const struct uverbs_file *file, const struct ib_uverbs_ex_create_qp *in)
{
	uint32_t max_wr = uverbs_limit(file, ML_MAX_QP_WR),
		 max_sge = uverbs_limit(file, ML_MAX_SGE);

	if (in->qp_type != IBV_QPT_RC && in->qp_type != IBV_QPT_UC && in->qp_type != IBV_QPT_UD)
		return EOPNOTSUPP;
	if (in->comp_mask || in->create_flags)
		return EOPNOTSUPP;
	if (in->max_send_wr > max_wr || in->max_send_sge > max_sge ||
	    in->max_inline_data > max_inline(file))
		return EINVAL;
	if (!in->is_srq && (in->max_recv_wr > max_wr || in->max_recv_sge > max_sge))
		return EINVAL;
	return 0;
}

static void free_qp(struct uverbs_qp *qp)
{
	struct uverbs_file *file = qp->file;

	if (qp->range)
		directory_remove_qp(qp);
	timers_cancel(qp);
	if (qp->srq)
		qp->srq->object.users--;
	else if (qp->shared && qp->shared->receive_queue)
		srq_destroy_queue(file, region_at(file->region, qp->shared->receive_queue));
	if (qp->shared)
		region_free(&file->space, qp->shared, sizeof(*qp->shared));
	ring_destroy(file->region, &file->space, &qp->send_ring);
	qp->send_cq->object.users--;
	qp->receive_cq->object.users--;
	object_destroy(file, &qp->object);
}

/* Inline data and the scatter list share their room, and the larger decides how much there is. */
static bool create_send_queue(struct uverbs_qp *qp, const struct ib_uverbs_ex_create_qp *in)
{
	struct uverbs_file *file = qp->file;
	uint32_t max_sge = MAX(in->max_send_sge, 1);
	uint32_t room = MAX(max_sge * (uint32_t)sizeof(struct rxe_sge), in->max_inline_data);

	if (!ring_create(file->region, &file->space, &qp->send_ring, in->max_send_wr,
			 sizeof(struct rxe_send_wqe) + room))
		return false;
	qp->capacity.max_send_wr = ring_capacity(&qp->send_ring);
	qp->capacity.max_send_sge = max_sge;
	qp->capacity.max_inline_data = MIN(room, max_inline(file));
	return true;
}

static bool create_shared(struct uverbs_qp *qp, const struct ib_uverbs_ex_create_qp *in)
{
	struct uverbs_file *file = qp->file;
	struct receive_queue *queue;

	qp->shared = region_alloc(file->region, &file->space, sizeof(*qp->shared));
	if (!qp->shared)
		return false;
	queue = qp->srq ? qp->srq->shared
			: srq_create_queue(file, qp->object.pd, in->max_recv_wr, in->max_recv_sge);
	if (!queue)
		return false;
	if (!qp->srq) {
		qp->capacity.max_recv_wr = ring_capacity(&queue->ring);
		qp->capacity.max_recv_sge = queue->max_sge;
	}
	qp->shared->receive_queue = region_offset(file->region, queue);
	qp->shared->receive_cq = region_offset(file->region, qp->receive_cq->shared);
	qp->shared->type = in->qp_type;
	qp->shared->pd = qp->object.pd->handle;
	qp->shared->has_srq = qp->srq;
	return true;
}

static void describe_new(struct uverbs_call *call, const struct uverbs_qp *qp)
{
	const struct receive_queue *queue = region_at(qp->file->region, qp->shared->receive_queue);

	call->out.create_qp = (struct ib_uverbs_create_qp_resp){
		.qp_handle = qp->object.handle,
		.qpn = qp->shared->qpn,
		.max_send_wr = qp->capacity.max_send_wr,
		.max_recv_wr = qp->capacity.max_recv_wr,
		.max_send_sge = qp->capacity.max_send_sge,
		.max_recv_sge = qp->capacity.max_recv_sge,
		.max_inline_data = qp->capacity.max_inline_data,
	};
	call->driver_out.qp.sq_mi = ring_mapping(&qp->send_ring);
	if (!qp->srq)
		call->driver_out.qp.rq_mi = ring_mapping(&queue->ring);
}

static int create(struct uverbs_call *call, const struct ib_uverbs_ex_create_qp *in)
{
	struct uverbs_file *file = call->file;
	struct uverbs_object *pd = object_find(file, OBJECT_PD, in->pd_handle);
	struct uverbs_cq *send_cq = object_find(file, OBJECT_CQ, in->send_cq_handle);
	struct uverbs_cq *receive_cq = object_find(file, OBJECT_CQ, in->recv_cq_handle);
	struct uverbs_srq *srq = in->is_srq ? object_find(file, OBJECT_SRQ, in->srq_handle) : NULL;
	int error = check_request(file, in);
	struct uverbs_qp *qp;

	if (error)
		return error;
	if (!pd || !send_cq || !receive_cq || (in->is_srq && !srq))
		return EINVAL;
	qp = object_create(file, OBJECT_QP, sizeof(*qp), pd);
	if (!qp)
		return ENOMEM;
	qp->object.user_handle = in->user_handle;
	qp->file = file;
	qp->signals_all = in->sq_sig_all;
	qp->send_cq = send_cq;
	qp->receive_cq = receive_cq;
	qp->srq = srq;
	send_cq->object.users++;
	receive_cq->object.users++;
	if (srq)
		srq->object.users++;
	if (!create_send_queue(qp, in) || !create_shared(qp, in) || !directory_add_qp(qp)) {
		free_qp(qp);
		return ENOMEM;
	}
	describe_new(call, qp);
	return 0;
}

/* After the address of its response, the request is the start of the extended one. */
int uverbs_create_qp(struct uverbs_call *call)
{
	struct ib_uverbs_ex_create_qp extended = { 0 };

	memcpy(&extended, (char *)&call->in + offsetof(struct ib_uverbs_create_qp, user_handle),
	       offsetof(struct ib_uverbs_ex_create_qp, comp_mask));
	return create(call, &extended);
}

int uverbs_create_qp_ex(struct uverbs_call *call)
{
	call->out.create_qp_ex.response_length = sizeof(call->out.create_qp_ex);
	return create(call, &call->in.create_qp_ex);
}

int uverbs_query_qp(struct uverbs_call *call)
{
	const struct uverbs_qp *qp =
		object_find(call->file, OBJECT_QP, call->in.query_qp.qp_handle);
	const struct ib_uverbs_modify_qp *set;

	if (!qp)
		return EINVAL;
	set = &qp->shared->attributes;
	call->out.query_qp = (struct ib_uverbs_query_qp_resp){
		.dest = set->dest,
		.alt_dest = set->alt_dest,
		.max_send_wr = qp->capacity.max_send_wr,
		.max_recv_wr = qp->capacity.max_recv_wr,
		.max_send_sge = qp->capacity.max_send_sge,
		.max_recv_sge = qp->capacity.max_recv_sge,
		.max_inline_data = qp->capacity.max_inline_data,
		.qkey = set->qkey,
		.rq_psn = set->rq_psn,
		.sq_psn = set->sq_psn,
		.dest_qp_num = set->dest_qp_num,
		.qp_access_flags = set->qp_access_flags,
		.pkey_index = set->pkey_index,
		.alt_pkey_index = set->alt_pkey_index,
		.qp_state = set->qp_state,
		.cur_qp_state = set->qp_state,
		.path_mtu = set->path_mtu,
		.path_mig_state = set->path_mig_state,
		.max_rd_atomic = set->max_rd_atomic,
		.max_dest_rd_atomic = set->max_dest_rd_atomic,
		.min_rnr_timer = set->min_rnr_timer,
		.port_num = set->port_num,
		.timeout = set->timeout,
		.retry_cnt = set->retry_cnt,
		.rnr_retry = set->rnr_retry,
		.alt_port_num = set->alt_port_num,
		.alt_timeout = set->alt_timeout,
		.sq_sig_all = qp->signals_all,
	};
	return 0;
}

int uverbs_destroy_qp(struct uverbs_call *call)
{
	struct uverbs_qp *qp = object_find(call->file, OBJECT_QP, call->in.destroy_qp.qp_handle);

	if (!qp)
		return EINVAL;
	call->out.destroy_qp.events_reported = events_withdraw_async(call->file, &qp->object);
	free_qp(qp);
	return 0;
}
