/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Receive queues: shared ones, and those that one QP has to itself. */
#ifndef MADLAB_SIM_VERBS_SRQ_H
#define MADLAB_SIM_VERBS_SRQ_H

#include "sim/verbs/file.h"

/* NULL if there is no room. */
struct receive_queue *srq_create_queue(struct uverbs_file *file, const struct uverbs_object *pd,
				       uint32_t max_wr, uint32_t max_sge);
void srq_destroy_queue(struct uverbs_file *file, struct receive_queue *queue);

#endif
