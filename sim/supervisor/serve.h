/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The supervisor's loop. */
#ifndef MADLAB_SIM_SUPERVISOR_SERVE_H
#define MADLAB_SIM_SUPERVISOR_SERVE_H

#include <signal.h>

/* The signals that a supervisor which is the program's parent must have blocked from its start. */
void serve_forwarded_signals(sigset_t *signals);

/*
 * Takes a listener from @channel, and answers calls until no process has the filter. If @child is
 * not 0, this process stands in for it: it passes signals on, and ends as the child does.
 */
_Noreturn void serve_filter(int channel, pid_t child);

#endif
