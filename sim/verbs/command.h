/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The commands of the write() interface. Each returns 0 or an errno. */
#ifndef MADLAB_SIM_VERBS_COMMAND_H
#define MADLAB_SIM_VERBS_COMMAND_H

#include "sim/verbs/file.h"

/* A copy of the request, and a zeroed response that is copied out if the command succeeds. */
struct uverbs_call {
	struct uverbs_file *file;
	union {
		struct ib_uverbs_query_port query_port;
		struct ib_uverbs_ex_query_device query_device_ex;
		struct ib_uverbs_dealloc_pd dealloc_pd;
		struct ib_uverbs_reg_mr reg_mr;
		struct ib_uverbs_dereg_mr dereg_mr;
		struct ib_uverbs_alloc_mw alloc_mw;
		struct ib_uverbs_dealloc_mw dealloc_mw;
		struct ib_uverbs_create_ah create_ah;
		struct ib_uverbs_destroy_ah destroy_ah;
		struct ib_uverbs_create_cq create_cq;
		struct ib_uverbs_ex_create_cq create_cq_ex;
		struct ib_uverbs_resize_cq resize_cq;
		struct ib_uverbs_req_notify_cq req_notify_cq;
		struct ib_uverbs_destroy_cq destroy_cq;
		struct ib_uverbs_create_srq create_srq;
		struct ib_uverbs_create_xsrq create_xsrq;
		struct ib_uverbs_modify_srq modify_srq;
		struct ib_uverbs_query_srq query_srq;
		struct ib_uverbs_destroy_srq destroy_srq;
		struct ib_uverbs_create_qp create_qp;
		struct ib_uverbs_ex_create_qp create_qp_ex;
		struct ib_uverbs_query_qp query_qp;
		struct ib_uverbs_modify_qp modify_qp;
		struct ib_uverbs_destroy_qp destroy_qp;
		struct ib_uverbs_post_send post_send;
	} in;
	struct rxe_modify_srq_cmd driver_in;
	union {
		struct ib_uverbs_ex_query_device_resp query_device_ex; /* the largest */
		struct ib_uverbs_query_device_resp query_device;
		struct ib_uverbs_get_context_resp get_context;
		struct ib_uverbs_query_port_resp query_port;
		struct ib_uverbs_alloc_pd_resp alloc_pd;
		struct ib_uverbs_reg_mr_resp reg_mr;
		struct ib_uverbs_alloc_mw_resp alloc_mw;
		struct ib_uverbs_create_ah_resp create_ah;
		struct ib_uverbs_create_comp_channel_resp create_comp_channel;
		struct ib_uverbs_create_cq_resp create_cq;
		struct ib_uverbs_ex_create_cq_resp create_cq_ex;
		struct ib_uverbs_resize_cq_resp resize_cq;
		struct ib_uverbs_destroy_cq_resp destroy_cq;
		struct ib_uverbs_create_srq_resp create_srq;
		struct ib_uverbs_query_srq_resp query_srq;
		struct ib_uverbs_destroy_srq_resp destroy_srq;
		struct ib_uverbs_create_qp_resp create_qp;
		struct ib_uverbs_ex_create_qp_resp create_qp_ex;
		struct ib_uverbs_query_qp_resp query_qp;
		struct ib_uverbs_destroy_qp_resp destroy_qp;
		struct ib_uverbs_post_send_resp post_send;
	} out;
	union {
		struct rxe_create_qp_resp qp; /* the largest */
		struct rxe_create_ah_resp ah;
		struct rxe_create_cq_resp cq;
		struct rxe_create_srq_resp srq;
	} driver_out;
	size_t out_size; /* how much of @out the program gets */

	/* What is left to do once the process lock is released. */
	bool starts_worker, yields;
};

typedef int uverbs_command(struct uverbs_call *call);

/* file.c */
uverbs_command uverbs_get_context;
int uverbs_map_region(struct uverbs_file *file);

/* query.c */
uverbs_command uverbs_query_device, uverbs_query_device_ex, uverbs_query_port;

/* memory.c */
uverbs_command uverbs_alloc_pd, uverbs_dealloc_pd, uverbs_reg_mr, uverbs_dereg_mr, uverbs_alloc_mw,
	uverbs_dealloc_mw;

/* address.c */
uverbs_command uverbs_create_ah, uverbs_destroy_ah;

/* cq.c */
uverbs_command uverbs_create_comp_channel, uverbs_create_cq, uverbs_create_cq_ex, uverbs_resize_cq,
	uverbs_req_notify_cq, uverbs_destroy_cq;

/* srq.c */
uverbs_command uverbs_create_srq, uverbs_create_xsrq, uverbs_modify_srq, uverbs_query_srq,
	uverbs_destroy_srq;

/* qp.c, qp_modify.c and requester.c */
uverbs_command uverbs_create_qp, uverbs_create_qp_ex, uverbs_query_qp, uverbs_destroy_qp,
	uverbs_modify_qp, uverbs_post_send;

#endif
