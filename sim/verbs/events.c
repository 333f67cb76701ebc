// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/verbs/events.h"

#include <sys/ioctl.h>

#include "sim/fabric/sys.h"
#include "sim/umad/worker.h"
#include "sim/verbs/timers.h"

/* One descriptor that is both ends never reads as closed, and needs no hidden one behind it. */
bool events_open_pipe(struct descriptor_name *pipe)
{
	int ends[2], both = -1;

	if (pipe2(ends, O_CLOEXEC) < 0)
		return false;
	sys_close(ends[1]);
	if (descriptor_name_take(ends[0], pipe))
		both = descriptor_name_open(0, pipe);
	sys_close(ends[0]);
	if (both < 0)
		return false;
	sys_fcntl(both, F_SETFL, 0);
	pipe->fd = both;
	return true;
}

void events_alert_owner(struct fabric *fabric, struct region *region, bool *flag)
{
	__atomic_store_n(flag, true, __ATOMIC_SEQ_CST);
	worker_wake_task(fabric, region->process);
}

void events_raise(struct fabric *fabric, struct region *region, uint32_t *events,
		  enum ibv_event_type type)
{
	__atomic_or_fetch(events, 1U << type, __ATOMIC_SEQ_CST);
	events_alert_owner(fabric, region, &region->has_async_events);
}

/* False if the program has closed the pipe, or has let it fill. */
static bool write_event(const struct descriptor_name *pipe, const void *event, size_t size)
{
	int fd = descriptor_name_open(0, pipe);
	bool written = fd >= 0 && sys_write(fd, event, size) > 0;

	sys_close(fd);
	return written;
}

bool events_write_async(const struct uverbs_file *file, uint64_t element, enum ibv_event_type type)
{
	const struct ib_uverbs_async_event_desc event = { .element = element, .event_type = type };

	return write_event(&file->async_events, &event, sizeof(event));
}

void events_deliver_completion(struct uverbs_file *file, struct uverbs_cq *cq)
{
	const struct ib_uverbs_comp_event_desc event = { cq->object.user_handle };

	if (!__atomic_load_n(&cq->shared->has_fired, __ATOMIC_ACQUIRE))
		return;
	region_lock(file->fabric, &cq->shared->lock);
	cq->shared->has_fired = false;
	cq->shared->arming = CQ_UNARMED;
	mutex_unlock(&cq->shared->lock);
	if (cq->channel.fd >= 0 && write_event(&cq->channel, &event, sizeof(event)))
		cq->completion_events_written++;
}

static void deliver_async(const struct uverbs_file *file, struct uverbs_object *object,
			  uint32_t *events)
{
	uint32_t left = __atomic_exchange_n(events, 0, __ATOMIC_SEQ_CST);

	for (; left; left &= left - 1) {
		if (events_write_async(file, object->user_handle, __builtin_ctz(left)))
			object->async_events_written++;
	}
}

static bool take_flag(bool *flag)
{
	return __atomic_load_n(flag, __ATOMIC_RELAXED) &&
	       __atomic_exchange_n(flag, false, __ATOMIC_SEQ_CST);
}

void events_deliver(struct uverbs_file *file)
{
	if (take_flag(&file->region->has_completion_events)) {
		for_each_object(cq, file, OBJECT_CQ)
			events_deliver_completion(file, (struct uverbs_cq *)cq);
	}
	if (!take_flag(&file->region->has_async_events))
		return;
	for_each_object(cq, file, OBJECT_CQ)
		deliver_async(file, cq, &((struct uverbs_cq *)cq)->shared->events);
	for_each_object(srq, file, OBJECT_SRQ)
		deliver_async(file, srq, &((struct uverbs_srq *)srq)->shared->events);
	for_each_object(object, file, OBJECT_QP) {
		struct uverbs_qp *qp = (struct uverbs_qp *)object;

		deliver_async(file, object, &qp->shared->events);
		/* A peer that put it in that state could not flush its sends. */
		if (qp->shared->attributes.qp_state == IBV_QPS_ERR)
			timers_set(qp, fabric_now());
	}
}

/* Takes each event out, and puts the others back. Both kinds begin with the user handle. */
static uint32_t withdraw(const struct descriptor_name *pipe, uint64_t user_handle, size_t size)
{
	int fd = descriptor_name_open(0, pipe), unread = 0;
	struct ib_uverbs_async_event_desc event;
	uint32_t withdrawn = 0;

	if (fd < 0)
		return 0;
	syscall(SYS_ioctl, fd, FIONREAD, &unread);
	for (; unread > 0 && sys_read(fd, &event, size) > 0; unread -= (int)size) {
		if (event.element == user_handle)
			withdrawn++;
		else
			sys_write(fd, &event, size);
	}
	sys_close(fd);
	return withdrawn;
}

uint32_t events_withdraw_async(const struct uverbs_file *file, const struct uverbs_object *object)
{
	if (!object->async_events_written)
		return 0;
	return object->async_events_written - withdraw(&file->async_events, object->user_handle,
						       sizeof(struct ib_uverbs_async_event_desc));
}

uint32_t events_withdraw_completions(const struct uverbs_cq *cq)
{
	if (!cq->completion_events_written)
		return 0;
	return cq->completion_events_written - withdraw(&cq->channel, cq->object.user_handle,
							sizeof(struct ib_uverbs_comp_event_desc));
}
