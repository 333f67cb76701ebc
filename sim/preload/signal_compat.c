// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The older ways to install a handler. libc's own would not go through our sigaction(). */
#include <signal.h>

#include "sim/preload/intercept.h"

/* Set by siginterrupt(), for later calls of signal(). */
static bool interrupts[NSIG];

static sighandler_t install(int number, sighandler_t handler, int flags)
{
	struct sigaction action = { .sa_handler = handler, .sa_flags = flags };
	struct sigaction old;

	if (handler == SIG_ERR) {
		errno = EINVAL;
		return SIG_ERR;
	}
	if (sigaction(number, &action, &old) < 0)
		return SIG_ERR;
	return old.sa_handler;
}

EXPORT sighandler_t signal(int number, sighandler_t handler)
{
	bool interrupting = number > 0 && number < NSIG && interrupts[number];

	return install(number, handler, interrupting ? 0 : SA_RESTART);
}
EXPORT_ALIAS(bsd_signal, signal);
EXPORT_ALIAS(ssignal, signal);

/* This is also signal() in a program built for strict ISO C. */
EXPORT sighandler_t sysv_signal(int number, sighandler_t handler)
{
	return install(number, handler, SA_RESETHAND | SA_NODEFER);
}
EXPORT_ALIAS(__sysv_signal, sysv_signal);

EXPORT int siginterrupt(int number, int interrupt)
{
	struct sigaction action;

	if (sigaction(number, NULL, &action) < 0)
		return -1;
	interrupts[number] = interrupt;
	if (interrupt)
		action.sa_flags &= ~SA_RESTART;
	else
		action.sa_flags |= SA_RESTART;
	return sigaction(number, &action, NULL);
}

EXPORT sighandler_t sigset(int number, sighandler_t handler)
{
	struct sigaction action = { .sa_handler = handler };
	bool hold = handler == SIG_HOLD;
	struct sigaction old;
	sigset_t set, old_mask;

	if (sigaction(number, hold ? NULL : &action, &old) < 0)
		return SIG_ERR;
	sigemptyset(&set);
	sigaddset(&set, number);
	sigprocmask(hold ? SIG_BLOCK : SIG_UNBLOCK, &set, &old_mask);
	return sigismember(&old_mask, number) ? SIG_HOLD : old.sa_handler;
}
