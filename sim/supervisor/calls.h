/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The system calls that are trapped, and their answers. */
#ifndef MADLAB_SIM_SUPERVISOR_CALLS_H
#define MADLAB_SIM_SUPERVISOR_CALLS_H

#include "sim/supervisor/caller.h"

/* Returns 0 or minus an errno, as libseccomp does. */
int calls_add_rules(scmp_filter_ctx filter);

/* Returns the call's value, minus an errno, CALL_CONTINUE or CALL_ANSWERED. */
long calls_answer(const struct caller *caller);

#endif
