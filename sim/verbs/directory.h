/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Gives out the QP numbers of each adapter, and finds the process that has one. */
#ifndef MADLAB_SIM_VERBS_DIRECTORY_H
#define MADLAB_SIM_VERBS_DIRECTORY_H

#include "sim/verbs/file.h"

/* Numbers the QP, and lets peers find it. False if there is no room. */
bool directory_add_qp(struct uverbs_qp *qp);

/* Once it returns, no peer uses the QP. */
void directory_remove_qp(struct uverbs_qp *qp);

void directory_give_back_ranges(struct uverbs_file *file);
void directory_free_ranges(struct uverbs_file *file);

/* Takes the lock of the QP's region. NULL if there is no such QP, or the lock is not to be had. */
struct shared_qp *directory_lock_qp(struct fabric *fabric, const struct node *node, uint32_t qpn,
				    struct region **region);

/* Unmaps the regions that directory_lock_qp() has mapped. */
void directory_forget_peers(void);

#endif
