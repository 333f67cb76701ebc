/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Works through the send queue of a QP, in order. */
#ifndef MADLAB_SIM_VERBS_REQUESTER_H
#define MADLAB_SIM_VERBS_REQUESTER_H

#include "sim/verbs/file.h"

/* Does all that is due at @now, and sets a timer for the rest. True if the caller should yield. */
bool requester_run(struct uverbs_qp *qp, uint64_t now);

/* Drops all sends, with no completions. */
void requester_discard(struct uverbs_qp *qp);

#endif
