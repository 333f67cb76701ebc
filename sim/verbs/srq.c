// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/verbs/srq.h"

#include <sys/param.h>

#include "sim/verbs/command.h"
#include "sim/verbs/events.h"

void srq_destroy_queue(struct uverbs_file *file, struct receive_queue *queue)
{
	ring_destroy(file->region, &file->space, &queue->ring);
	region_free(&file->space, queue, sizeof(*queue));
}

struct receive_queue *srq_create_queue(struct uverbs_file *file, const struct uverbs_object *pd,
				       uint32_t max_wr, uint32_t max_sge)
{
	struct receive_queue *queue = region_alloc(file->region, &file->space, sizeof(*queue));

	if (!queue)
		return NULL;
	queue->pd = pd->handle;
	queue->max_sge = max_sge;
	if (ring_create(file->region, &file->space, &queue->ring, max_wr,
			sizeof(struct rxe_recv_wqe) + max_sge * sizeof(struct rxe_sge)))
		return queue;
	srq_destroy_queue(file, queue);
	return NULL;
}

static bool is_valid_size(const struct uverbs_file *file, uint32_t max_wr)
{
	return max_wr <= uverbs_limit(file, ML_MAX_QP_WR);
}

/* The limit is armed by ibv_modify_srq() alone. */
static int create(struct uverbs_call *call, const struct ib_uverbs_create_srq *in)
{
	struct uverbs_file *file = call->file;
	struct uverbs_object *pd = object_find(file, OBJECT_PD, in->pd_handle);
	struct uverbs_srq *srq;

	if (!pd || !is_valid_size(file, in->max_wr) || in->max_sge > uverbs_limit(file, ML_MAX_SGE))
		return EINVAL;
	srq = object_create(file, OBJECT_SRQ, sizeof(*srq), pd);
	if (!srq)
		return ENOMEM;
	srq->shared = srq_create_queue(file, pd, in->max_wr, MAX(in->max_sge, 1));
	if (!srq->shared) {
		object_destroy(file, &srq->object);
		return ENOMEM;
	}
	srq->object.user_handle = in->user_handle;
	call->out.create_srq.srq_handle = srq->object.handle;
	call->out.create_srq.max_wr = ring_capacity(&srq->shared->ring);
	call->out.create_srq.max_sge = srq->shared->max_sge;
	call->driver_out.srq.mi = ring_mapping(&srq->shared->ring);
	call->driver_out.srq.srq_num = srq->object.handle;
	return 0;
}

int uverbs_create_srq(struct uverbs_call *call)
{
	return create(call, &call->in.create_srq);
}

int uverbs_create_xsrq(struct uverbs_call *call)
{
	const struct ib_uverbs_create_xsrq *in = &call->in.create_xsrq;
	const struct ib_uverbs_create_srq basic = { .user_handle = in->user_handle,
						    .pd_handle = in->pd_handle,
						    .max_wr = in->max_wr,
						    .max_sge = in->max_sge };

	return in->srq_type == IBV_SRQT_BASIC ? create(call, &basic) : EOPNOTSUPP;
}

static int modify(struct uverbs_call *call, struct receive_queue *queue)
{
	const struct ib_uverbs_modify_srq *in = &call->in.modify_srq;
	void *mapping_out = (void *)(uintptr_t)call->driver_in.mmap_info_addr;
	struct uverbs_file *file = call->file;
	bool resizes = in->attr_mask & IBV_SRQ_MAX_WR, arms = in->attr_mask & IBV_SRQ_LIMIT;
	uint32_t limit = arms ? in->srq_limit : queue->limit;

	if (limit > (resizes ? in->max_wr : ring_capacity(&queue->ring)))
		return EINVAL;
	if (resizes) {
		struct mminfo mapping;
		int error;

		if (!mapping_out || !is_valid_size(file, in->max_wr))
			return EINVAL;
		error = ring_resize(file->region, &file->space, &queue->ring, in->max_wr);
		if (error)
			return error;
		mapping = ring_mapping(&queue->ring);
		memcpy(mapping_out, &mapping, sizeof(mapping));
	}
	queue->limit = limit;
	return 0;
}

int uverbs_modify_srq(struct uverbs_call *call)
{
	struct uverbs_file *file = call->file;
	struct uverbs_srq *srq = object_find(file, OBJECT_SRQ, call->in.modify_srq.srq_handle);
	int error;

	if (!srq)
		return EINVAL;
	region_lock(file->fabric, &file->region->lock);
	error = modify(call, srq->shared);
	mutex_unlock(&file->region->lock);
	return error;
}

int uverbs_query_srq(struct uverbs_call *call)
{
	struct uverbs_srq *srq = object_find(call->file, OBJECT_SRQ, call->in.query_srq.srq_handle);

	if (!srq)
		return EINVAL;
	call->out.query_srq.max_wr = ring_capacity(&srq->shared->ring);
	call->out.query_srq.max_sge = srq->shared->max_sge;
	call->out.query_srq.srq_limit = srq->shared->limit;
	return 0;
}

int uverbs_destroy_srq(struct uverbs_call *call)
{
	struct uverbs_file *file = call->file;
	struct uverbs_srq *srq = object_find(file, OBJECT_SRQ, call->in.destroy_srq.srq_handle);

	if (!srq)
		return EINVAL;
	if (srq->object.users)
		return EBUSY;
	call->out.destroy_srq.events_reported = events_withdraw_async(file, &srq->object);
	srq_destroy_queue(file, srq->shared);
	object_destroy(file, &srq->object);
	return 0;
}
