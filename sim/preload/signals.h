/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * Linux runs a signal's handler after a system call, never in the middle of one, so a handler may
 * use a device, fork, exit or jump away. The calls that this library answers keep that rule: a
 * signal that arrives between signals_defer() and signals_resume() is delivered by the latter.
 * Neither makes a system call unless a signal came.
 */
#ifndef MADLAB_SIM_PRELOAD_SIGNALS_H
#define MADLAB_SIM_PRELOAD_SIGNALS_H

#include <poll.h>
#include <signal.h>

#include "sim/preload/intercept.h"

struct thread_signals {
	volatile unsigned int depth; /* of signals_defer() calls */
	volatile sig_atomic_t deferred;
	volatile unsigned int interruptions; /* counts the handlers run that lack SA_RESTART */
};

extern THREAD_LOCAL struct thread_signals thread_signals;

void signals_deliver(void);

/* These nest. */
static inline void signals_defer(void)
{
	thread_signals.depth++;
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
}

/* Keeps errno. It does not return if a handler jumps away. */
static inline void signals_resume(void)
{
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	thread_signals.depth--;
	if (thread_signals.deferred && thread_signals.depth == 0)
		signals_deliver();
}

/* ppoll() that does not sleep once a signal is deferred, even one that came just before it. */
int signals_ppoll(struct pollfd *fds, nfds_t count, struct timespec timeout, const sigset_t *mask);

#endif
