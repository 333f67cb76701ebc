// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Deferring signals. The kernel is given a wrapper in place of each of the program's handlers. */
#include "sim/preload/signals.h"

#include <pthread.h>
#include <sys/mman.h>
#include <ucontext.h>

#define KERNEL_SIGSET_SIZE (_NSIG / 8)
#define MAX_KEPT 4096
#define KEPT_SIZE (MAX_KEPT * sizeof(siginfo_t))

typedef void info_handler_fn(int number, siginfo_t *info, void *context);

/* What the program last installed. The wrapper that the kernel holds tells which handler counts. */
static struct {
	sighandler_t plain;
	info_handler_fn *with_info;
	int flags;
} installed[NSIG];

THREAD_LOCAL struct thread_signals thread_signals;

static THREAD_LOCAL struct {
	siginfo_t *kept; /* mapped while there are any, as a handler cannot call malloc() */
	unsigned int kept_count;
	sigset_t blocked; /* so that more of the same wait in the kernel */
	struct timespec sleep;
} deferral;

static void block_all(sigset_t *old_mask)
{
	sigset_t all;

	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, old_mask);
}

static void send_to_this_thread(const siginfo_t *info)
{
	syscall(SYS_rt_tgsigqueueinfo, getpid(), gettid(), info->si_signo, info);
}

/* The interrupted code caused such a signal, and cannot go on until it is handled. */
static bool is_fault(const siginfo_t *info)
{
	switch (info->si_signo) {
	case SIGBUS:
	case SIGFPE:
	case SIGILL:
	case SIGSEGV:
	case SIGSYS:
	case SIGTRAP:
		return info->si_code > 0;
	case SIGABRT:
		return info->si_code == SI_TKILL;
	default:
		return false;
	}
}

/* SA_RESETHAND has removed the wrapper, though the program's handler has yet to run. */
static void reinstall(int number, info_handler_fn *wrapper)
{
	struct sigaction action;

	if (NEXT(sigaction)(number, NULL, &action) < 0 || action.sa_handler != SIG_DFL)
		return;
	action.sa_sigaction = wrapper;
	NEXT(sigaction)(number, &action, NULL);
}

/* Valgrind ignores the mask that defer() sets, and would deliver a re-sent signal at once. */
static void keep_for_later(const siginfo_t *info)
{
	if (!deferral.kept) {
		void *memory = mmap(NULL, KEPT_SIZE, PROT_READ | PROT_WRITE,
				    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

		if (memory != MAP_FAILED)
			deferral.kept = memory;
	}
	if (deferral.kept && deferral.kept_count < MAX_KEPT)
		deferral.kept[deferral.kept_count++] = *info;
	else
		send_to_this_thread(info);
}

static void send_kept(void)
{
	if (!deferral.kept)
		return;
	for (unsigned int i = 0; i < deferral.kept_count; i++)
		send_to_this_thread(&deferral.kept[i]);
	munmap(deferral.kept, KEPT_SIZE);
	deferral.kept = NULL;
	deferral.kept_count = 0;
}

/* False if the handler is to run at once. */
static bool defer(const siginfo_t *info, ucontext_t *interrupted, info_handler_fn *wrapper)
{
	int number = info->si_signo;
	int saved = errno;

	if (!thread_signals.depth || is_fault(info))
		return false;

	/* No other signal may disturb this. The kernel resets the mask after the wrapper. */
	block_all(NULL);
	if (installed[number].flags & SA_RESETHAND)
		reinstall(number, wrapper);
	keep_for_later(info);
	if (!sigismember(&interrupted->uc_sigmask, number))
		sigaddset(&deferral.blocked, number);
	for (int blocked = 1; blocked < NSIG; blocked++) {
		if (sigismember(&deferral.blocked, blocked))
			sigaddset(&interrupted->uc_sigmask, blocked);
	}
	deferral.sleep = (struct timespec){ 0 };
	thread_signals.deferred = true;
	errno = saved;
	return true;
}

static void count_interruption(int number)
{
	if (!(installed[number].flags & SA_RESTART))
		thread_signals.interruptions++;
}

static void wrap_plain(int number, siginfo_t *info, void *context)
{
	if (defer(info, context, wrap_plain))
		return;
	count_interruption(number);
	installed[number].plain(number);
}

static void wrap_with_info(int number, siginfo_t *info, void *context)
{
	if (defer(info, context, wrap_with_info))
		return;
	count_interruption(number);
	installed[number].with_info(number, info, context);
}

/* The kernel delivers them, so each handler gets the mask, stack and context that it asked for. */
void signals_deliver(void)
{
	int saved = errno;
	sigset_t mask;

	block_all(&mask);
	send_kept();
	for (int number = 1; number < NSIG; number++) {
		if (sigismember(&deferral.blocked, number))
			sigdelset(&mask, number);
	}
	sigemptyset(&deferral.blocked);
	thread_signals.deferred = false;
	pthread_sigmask(SIG_SETMASK, &mask, NULL);
	errno = saved;
}

/* libc's ppoll() would copy the timeout, out of the reach of defer(). */
int signals_ppoll(struct pollfd *fds, nfds_t count, struct timespec timeout, const sigset_t *mask)
{
	int cancel_type, ready;

	deferral.sleep = timeout;
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	if (thread_signals.deferred)
		deferral.sleep = (struct timespec){ 0 };

	// NOLINTNEXTLINE(cert-pos47-c): this is how libc makes a system call a cancellation point
	pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, &cancel_type);
	ready = (int)syscall(SYS_ppoll, fds, count, &deferral.sleep, mask, KERNEL_SIGSET_SIZE);
	pthread_setcanceltype(cancel_type, NULL);
	return ready;
}

static bool needs_wrapper(const struct sigaction *action)
{
	return action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN &&
	       action->sa_sigaction != wrap_plain && action->sa_sigaction != wrap_with_info;
}

static struct sigaction wrapped(int number, struct sigaction action)
{
	installed[number].flags = action.sa_flags;
	if (action.sa_flags & SA_SIGINFO) {
		installed[number].with_info = action.sa_sigaction;
		action.sa_sigaction = wrap_with_info;
	} else {
		installed[number].plain = action.sa_handler;
		action.sa_sigaction = wrap_plain;
	}
	action.sa_flags |= SA_SIGINFO;
	return action;
}

/* SIG_DFL leaves the table alone: a child of vfork() sets it, and shares its parent's table. */
EXPORT int sigaction(int number, const struct sigaction *action, struct sigaction *old)
{
	info_handler_fn *old_with_info;
	sighandler_t old_plain;
	struct sigaction wrapper;

	if (number <= 0 || number >= NSIG)
		return NEXT(sigaction)(number, action, old);
	old_plain = installed[number].plain;
	old_with_info = installed[number].with_info;
	if (action && needs_wrapper(action)) {
		wrapper = wrapped(number, *action);
		action = &wrapper;
	}
	if (NEXT(sigaction)(number, action, old) < 0)
		return -1;
	if (old && old->sa_sigaction == wrap_with_info) {
		old->sa_sigaction = old_with_info;
	} else if (old && old->sa_sigaction == wrap_plain) {
		old->sa_handler = old_plain;
		old->sa_flags &= ~SA_SIGINFO;
	}
	return 0;
}
EXPORT_ALIAS(__sigaction, sigaction);

/* The library's fork handlers hold its locks for the length of the call. */
EXPORT pid_t fork(void)
{
	pid_t child;

	signals_defer();
	child = NEXT(fork)();
	if (child == 0)
		deferral.kept_count = 0;
	signals_resume();
	return child;
}
