// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The state machine of a QP, and the attributes that each transition takes (IBA 11.2.4.2). */
#include "sim/verbs/address.h"
#include "sim/verbs/command.h"
#include "sim/verbs/completion.h"
#include "sim/verbs/events.h"
#include "sim/verbs/requester.h"

#define LAST_TIMER_CODE 31
#define MOST_RETRIES 7

/* Sets of attributes, for each type of QP. */
struct attribute_sets {
	uint32_t ud, uc, rc;
};

struct transition {
	enum ibv_qp_state from, to;
	struct attribute_sets required, optional;
};

#define PARTITION (IBV_QP_PKEY_INDEX | IBV_QP_PORT)
#define CONNECTION (IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN | IBV_QP_RQ_PSN)
#define RETRYING (IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT | IBV_QP_RNR_RETRY | IBV_QP_MAX_QP_RD_ATOMIC)
#define RESPONDING (IBV_QP_MAX_DEST_RD_ATOMIC | IBV_QP_MIN_RNR_TIMER)
#define MIGRATION (IBV_QP_ALT_PATH | IBV_QP_PATH_MIG_STATE)

#define INITIAL                                                           \
	{                                                                 \
		PARTITION | IBV_QP_QKEY, PARTITION | IBV_QP_ACCESS_FLAGS, \
			PARTITION | IBV_QP_ACCESS_FLAGS                   \
	}
#define SENDING                                                                                   \
	{                                                                                         \
		IBV_QP_CUR_STATE | IBV_QP_QKEY,                                                   \
			IBV_QP_CUR_STATE | IBV_QP_ACCESS_FLAGS | MIGRATION,                       \
			IBV_QP_CUR_STATE | IBV_QP_ACCESS_FLAGS | MIGRATION | IBV_QP_MIN_RNR_TIMER \
	}

/* Besides these, any state leads to Reset, and any but Reset to Error, with no attributes. */
static const struct transition transitions[] = {
	{ IBV_QPS_RESET, IBV_QPS_INIT, .required = INITIAL },
	{ IBV_QPS_INIT, IBV_QPS_INIT, .optional = INITIAL },
	{ IBV_QPS_INIT, IBV_QPS_RTR, .required = { 0, CONNECTION, CONNECTION | RESPONDING },
	  .optional = { IBV_QP_PKEY_INDEX | IBV_QP_QKEY,
			IBV_QP_PKEY_INDEX | IBV_QP_ACCESS_FLAGS | IBV_QP_ALT_PATH,
			IBV_QP_PKEY_INDEX | IBV_QP_ACCESS_FLAGS | IBV_QP_ALT_PATH } },
	{ IBV_QPS_RTR, IBV_QPS_RTS,
	  .required = { IBV_QP_SQ_PSN, IBV_QP_SQ_PSN, IBV_QP_SQ_PSN | RETRYING },
	  .optional = SENDING },
	{ IBV_QPS_RTS, IBV_QPS_RTS, .optional = SENDING },
	{ IBV_QPS_RTS, IBV_QPS_SQD,
	  .optional = { IBV_QP_EN_SQD_ASYNC_NOTIFY, IBV_QP_EN_SQD_ASYNC_NOTIFY,
			IBV_QP_EN_SQD_ASYNC_NOTIFY } },
	{ IBV_QPS_SQD, IBV_QPS_RTS, .optional = SENDING },
	{ IBV_QPS_SQD, IBV_QPS_SQD,
	  .optional = { IBV_QP_PKEY_INDEX | IBV_QP_QKEY,
			IBV_QP_PKEY_INDEX | IBV_QP_AV | IBV_QP_ACCESS_FLAGS | MIGRATION,
			PARTITION | IBV_QP_AV | IBV_QP_ACCESS_FLAGS | MIGRATION | RETRYING |
				RESPONDING } },
	{ IBV_QPS_SQE, IBV_QPS_RTS,
	  .optional = { IBV_QP_CUR_STATE | IBV_QP_QKEY, IBV_QP_CUR_STATE | IBV_QP_ACCESS_FLAGS,
			0 } },
};

#define MEMBER(bit, name)                                                  \
	{                                                                  \
		bit, offsetof(struct ib_uverbs_modify_qp, name),           \
			sizeof(((struct ib_uverbs_modify_qp *)NULL)->name) \
	}

static const struct {
	uint32_t bit;
	size_t offset, size;
} members[] = {
	MEMBER(IBV_QP_ACCESS_FLAGS, qp_access_flags),
	MEMBER(IBV_QP_PKEY_INDEX, pkey_index),
	MEMBER(IBV_QP_PORT, port_num),
	MEMBER(IBV_QP_QKEY, qkey),
	MEMBER(IBV_QP_AV, dest),
	MEMBER(IBV_QP_PATH_MTU, path_mtu),
	MEMBER(IBV_QP_TIMEOUT, timeout),
	MEMBER(IBV_QP_RETRY_CNT, retry_cnt),
	MEMBER(IBV_QP_RNR_RETRY, rnr_retry),
	MEMBER(IBV_QP_RQ_PSN, rq_psn),
	MEMBER(IBV_QP_MAX_QP_RD_ATOMIC, max_rd_atomic),
	MEMBER(IBV_QP_ALT_PATH, alt_dest),
	MEMBER(IBV_QP_ALT_PATH, alt_pkey_index),
	MEMBER(IBV_QP_ALT_PATH, alt_port_num),
	MEMBER(IBV_QP_ALT_PATH, alt_timeout),
	MEMBER(IBV_QP_MIN_RNR_TIMER, min_rnr_timer),
	MEMBER(IBV_QP_SQ_PSN, sq_psn),
	MEMBER(IBV_QP_MAX_DEST_RD_ATOMIC, max_dest_rd_atomic),
	MEMBER(IBV_QP_PATH_MIG_STATE, path_mig_state),
	MEMBER(IBV_QP_DEST_QPN, dest_qp_num),
};

static uint32_t set_for(const struct attribute_sets *sets, enum ibv_qp_type type)
{
	if (type == IBV_QPT_UD)
		return sets->ud;
	return type == IBV_QPT_UC ? sets->uc : sets->rc;
}

static bool is_allowed(const struct shared_qp *qp, enum ibv_qp_state to, uint32_t given)
{
	enum ibv_qp_state from = qp->attributes.qp_state;

	given &= ~(uint32_t)IBV_QP_STATE;
	if (to == IBV_QPS_RESET || (to == IBV_QPS_ERR && from != IBV_QPS_RESET))
		return !given;
	for (size_t i = 0; i < ML_COUNT(transitions); i++) {
		uint32_t required = set_for(&transitions[i].required, qp->type);
		uint32_t optional = set_for(&transitions[i].optional, qp->type);

		if (transitions[i].from == from && transitions[i].to == to)
			return (given & ~optional) == required;
	}
	return false;
}

static void merge(struct ib_uverbs_modify_qp *set, const struct ib_uverbs_modify_qp *given)
{
	for (size_t i = 0; i < ML_COUNT(members); i++) {
		if (given->attr_mask & members[i].bit)
			memcpy((char *)set + members[i].offset,
			       (const char *)given + members[i].offset, members[i].size);
	}
	set->rq_psn &= PSN_MASK;
	set->sq_psn &= PSN_MASK;
}

static int check_values(const struct uverbs_file *file, const struct ib_uverbs_modify_qp *set,
			uint32_t given)
{
	uint32_t max_rd_atomic = uverbs_limit(file, ML_MAX_RD_ATOMIC);
	struct host_port port;

	if (!uverbs_port(file, set->port_num, &port) ||
	    set->pkey_index >= host_port_pkey_count(&port))
		return EINVAL;
	if (set->timeout > LAST_TIMER_CODE || set->min_rnr_timer > LAST_TIMER_CODE ||
	    set->retry_cnt > MOST_RETRIES || set->rnr_retry > MOST_RETRIES)
		return EINVAL;
	if (set->max_rd_atomic > max_rd_atomic || set->max_dest_rd_atomic > max_rd_atomic ||
	    set->dest_qp_num > QPN_MASK)
		return EINVAL;
	if (given & IBV_QP_PATH_MTU &&
	    (set->path_mtu < IBV_MTU_256 || set->path_mtu > IBV_MTU_4096 ||
	     set->path_mtu > port_get(port.port, PortInfo_MTUCap)))
		return EINVAL;
	if (given & IBV_QP_ALT_PATH && address_check(file, &set->alt_dest))
		return EINVAL;
	if (!(given & IBV_QP_AV))
		return 0;
	return set->dest.port_num == set->port_num ? address_check(file, &set->dest) : EINVAL;
}

static void reset(struct uverbs_qp *qp)
{
	struct region *region = qp->file->region;
	const struct receive_queue *queue = region_at(region, qp->shared->receive_queue);

	memset(&qp->shared->attributes, 0, sizeof(qp->shared->attributes));
	qp->shared->is_established = false;
	if (!qp->srq)
		ring_empty(region, &queue->ring);
	requester_discard(qp);
}

static int modify(struct uverbs_qp *qp, const struct ib_uverbs_modify_qp *given)
{
	struct uverbs_file *file = qp->file;
	struct ib_uverbs_modify_qp set = qp->shared->attributes;
	int error;

	if (given->attr_mask & IBV_QP_CUR_STATE && given->cur_qp_state != set.qp_state)
		return EINVAL;
	if (given->attr_mask & IBV_QP_STATE)
		set.qp_state = given->qp_state;
	if (!is_allowed(qp->shared, set.qp_state, given->attr_mask))
		return EINVAL;
	if (set.qp_state == IBV_QPS_RESET) {
		reset(qp);
		return 0;
	}
	if (set.qp_state == IBV_QPS_ERR) {
		completion_fail_qp(file->fabric, file->region, qp->shared);
		return 0;
	}
	merge(&set, given);
	error = check_values(file, &set, given->attr_mask);
	if (error)
		return error;
	qp->shared->attributes = set;
	/* A message is delivered whole or not at all, so there is nothing to drain. */
	if (given->attr_mask & IBV_QP_EN_SQD_ASYNC_NOTIFY && given->en_sqd_async_notify)
		events_raise(file->fabric, file->region, &qp->shared->events, IBV_EVENT_SQ_DRAINED);
	return 0;
}

int uverbs_modify_qp(struct uverbs_call *call)
{
	struct uverbs_file *file = call->file;
	struct uverbs_qp *qp = object_find(file, OBJECT_QP, call->in.modify_qp.qp_handle);
	int error;

	if (!qp)
		return EINVAL;
	region_lock(file->fabric, &file->region->lock);
	error = modify(qp, &call->in.modify_qp);
	mutex_unlock(&file->region->lock);
	if (!error)
		requester_run(qp, fabric_now());
	return error;
}
