// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Completion queues and completion channels. */
#include "sim/verbs/command.h"
#include "sim/verbs/events.h"

int uverbs_create_comp_channel(struct uverbs_call *call)
{
	struct descriptor_name channel;

	if (!events_open_pipe(&channel))
		return errno;
	call->out.create_comp_channel.fd = (uint32_t)channel.fd;
	return 0;
}

static bool is_valid_size(const struct uverbs_file *file, uint32_t entries)
{
	return entries && entries <= uverbs_limit(file, ML_MAX_CQE);
}

/* All pipes are on one device. */
static bool find_channel(const struct uverbs_file *file, int fd, struct descriptor_name *channel)
{
	channel->fd = -1;
	return fd < 0 ||
	       (descriptor_name_take(fd, channel) && channel->device == file->async_events.device);
}

static void free_cq(struct uverbs_file *file, struct uverbs_cq *cq)
{
	if (cq->shared) {
		ring_destroy(file->region, &file->space, &cq->shared->ring);
		region_free(&file->space, cq->shared, sizeof(*cq->shared));
	}
	object_destroy(file, &cq->object);
}

static int create(struct uverbs_call *call, const struct ib_uverbs_ex_create_cq *in)
{
	struct uverbs_file *file = call->file;
	struct descriptor_name channel = { 0 };
	struct uverbs_cq *cq;

	if (!is_valid_size(file, in->cqe) || in->comp_vector || in->comp_mask)
		return EINVAL;
	if (in->flags)
		return EOPNOTSUPP;
	if (!find_channel(file, in->comp_channel, &channel))
		return EBADF;
	cq = object_create(file, OBJECT_CQ, sizeof(*cq), NULL);
	if (!cq)
		return ENOMEM;
	cq->shared = region_alloc(file->region, &file->space, sizeof(*cq->shared));
	if (!cq->shared || !ring_create(file->region, &file->space, &cq->shared->ring, in->cqe,
					sizeof(struct ib_uverbs_wc))) {
		free_cq(file, cq);
		return ENOMEM;
	}
	cq->object.user_handle = in->user_handle;
	cq->channel = channel;
	call->out.create_cq.cq_handle = cq->object.handle;
	call->out.create_cq.cqe = ring_capacity(&cq->shared->ring);
	call->driver_out.cq.mi = ring_mapping(&cq->shared->ring);
	return 0;
}

int uverbs_create_cq(struct uverbs_call *call)
{
	const struct ib_uverbs_create_cq *in = &call->in.create_cq;
	const struct ib_uverbs_ex_create_cq extended = { .user_handle = in->user_handle,
							 .cqe = in->cqe,
							 .comp_vector = in->comp_vector,
							 .comp_channel = in->comp_channel };

	return create(call, &extended);
}

int uverbs_create_cq_ex(struct uverbs_call *call)
{
	call->out.create_cq_ex.response_length = sizeof(call->out.create_cq_ex);
	return create(call, &call->in.create_cq_ex);
}

int uverbs_resize_cq(struct uverbs_call *call)
{
	struct uverbs_file *file = call->file;
	struct uverbs_cq *cq = object_find(file, OBJECT_CQ, call->in.resize_cq.cq_handle);
	int error;

	if (!cq || !is_valid_size(file, call->in.resize_cq.cqe))
		return EINVAL;
	region_lock(file->fabric, &cq->shared->lock);
	error = ring_resize(file->region, &file->space, &cq->shared->ring, call->in.resize_cq.cqe);
	mutex_unlock(&cq->shared->lock);
	call->out.resize_cq.cqe = ring_capacity(&cq->shared->ring);
	call->driver_out.cq.mi = ring_mapping(&cq->shared->ring);
	return error;
}

int uverbs_req_notify_cq(struct uverbs_call *call)
{
	const struct ib_uverbs_req_notify_cq *in = &call->in.req_notify_cq;
	struct uverbs_cq *cq = object_find(call->file, OBJECT_CQ, in->cq_handle);

	if (!cq)
		return EINVAL;
	events_deliver_completion(call->file, cq);
	region_lock(call->file->fabric, &cq->shared->lock);
	if (cq->shared->arming != CQ_ARMED)
		cq->shared->arming = in->solicited_only ? CQ_ARMED_FOR_SOLICITED : CQ_ARMED;
	mutex_unlock(&cq->shared->lock);
	return 0;
}

int uverbs_destroy_cq(struct uverbs_call *call)
{
	struct uverbs_cq *cq = object_find(call->file, OBJECT_CQ, call->in.destroy_cq.cq_handle);

	if (!cq)
		return EINVAL;
	if (cq->object.users)
		return EBUSY;
	call->out.destroy_cq.comp_events_reported = events_withdraw_completions(cq);
	call->out.destroy_cq.async_events_reported = events_withdraw_async(call->file, &cq->object);
	free_cq(call->file, cq);
	return 0;
}
