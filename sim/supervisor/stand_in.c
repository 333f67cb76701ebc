// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/supervisor/stand_in.h"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "codec/bits.h"

void stand_in_signals(sigset_t *signals)
{
	/* The shell must see the whole job stop. */
	sigfillset(signals);
	sigdelset(signals, SIGTSTP);
	sigdelset(signals, SIGTTIN);
	sigdelset(signals, SIGTTOU);
}

static _Noreturn void end_like(int status)
{
	sigset_t fatal;

	if (WIFSIGNALED(status)) {
		prctl(PR_SET_DUMPABLE, 0);
		signal(WTERMSIG(status), SIG_DFL);
		sigemptyset(&fatal);
		sigaddset(&fatal, WTERMSIG(status));
		sigprocmask(SIG_UNBLOCK, &fatal, NULL);
		raise(WTERMSIG(status));
	}
	_exit(WEXITSTATUS(status));
}

/* If the supervisor is gone, the kernel has killed the program. */
static int receive_report(int reports)
{
	int value;

	if (read(reports, &value, sizeof(value)) != sizeof(value))
		end_like(W_EXITCODE(0, SIGKILL));
	return value;
}

static void forward_signal(int signals, pid_t program)
{
	struct signalfd_siginfo info;

	/* What the terminal sends, or the program to its group, reaches the program by itself. */
	if (read(signals, &info, sizeof(info)) > 0 && info.ssi_signo != SIGCHLD &&
	    info.ssi_code != SI_KERNEL && info.ssi_pid != (uint32_t)program)
		kill(program, (int)info.ssi_signo);
}

void stand_in_run(int reports)
{
	struct pollfd fds[] = { { .fd = STDIN_FILENO, .events = POLLIN }, { .events = POLLIN } };
	pid_t program = receive_report(reports);
	sigset_t signals;

	dup2(reports, fds[0].fd);
	closefrom(fds[0].fd + 1);
	stand_in_signals(&signals);
	fds[1].fd = signalfd(-1, &signals, 0);
	while (!fds[0].revents) {
		if (poll(fds, ML_COUNT(fds), -1) > 0 && fds[1].revents)
			forward_signal(fds[1].fd, program);
	}
	end_like(receive_report(fds[0].fd));
}
