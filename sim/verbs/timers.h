/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What the worker thread does for verbs: it resumes the sends that wait, and reports events. */
#ifndef MADLAB_SIM_VERBS_TIMERS_H
#define MADLAB_SIM_VERBS_TIMERS_H

#include "sim/verbs/file.h"

/* Call this one without the process lock. False if no thread can be had. */
bool timers_start(struct fabric *fabric);

void timers_add_file(struct uverbs_file *file);

/* Returns whether other files remain. */
bool timers_remove_file(struct uverbs_file *file);

/* Has the worker call requester_run() at the fabric_now() @moment, and not before. */
void timers_set(struct uverbs_qp *qp, uint64_t moment);
void timers_cancel(struct uverbs_qp *qp);

#endif
