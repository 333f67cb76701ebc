/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Adds completions to the CQs of any process, and puts its QPs in the error state. */
#ifndef MADLAB_SIM_VERBS_COMPLETION_H
#define MADLAB_SIM_VERBS_COMPLETION_H

#include "sim/verbs/ring.h"

/* False if the CQ has overrun. */
bool completion_add(struct fabric *fabric, struct region *region, struct shared_cq *cq,
		    const struct ib_uverbs_wc *completion, bool solicited);

/* These need the lock of the region. The owner flushes the sends. */
void completion_fail_qp(struct fabric *fabric, struct region *region, struct shared_qp *qp);
void completion_flush_receives(struct fabric *fabric, struct region *region, struct shared_qp *qp);

#endif
