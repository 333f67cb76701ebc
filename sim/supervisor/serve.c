// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/supervisor/serve.h"

#include <poll.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

#include "sim/fabric/sys.h"
#include "sim/supervisor/calls.h"
#include "sim/supervisor/filter.h"

void serve_forwarded_signals(sigset_t *signals)
{
	/* The shell must see the whole job stop. */
	sigfillset(signals);
	sigdelset(signals, SIGTSTP);
	sigdelset(signals, SIGTTIN);
	sigdelset(signals, SIGTTOU);
}

static void answer_one(int listener)
{
	struct seccomp_notif_resp *response;
	struct seccomp_notif *request;

	if (seccomp_notify_alloc(&request, &response) < 0)
		_exit(EXIT_FAILURE);
	if (seccomp_notify_receive(listener, request) == 0) {
		long value = calls_answer(&(struct caller){ listener, request });

		response->id = request->id;
		if (value == CALL_CONTINUE)
			response->flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
		else if (value < 0)
			response->error = (int)value;
		else
			response->val = value;
		if (value != CALL_ANSWERED)
			seccomp_notify_respond(listener, response);
	}
	seccomp_notify_free(request, response);
}

static _Noreturn void end_like(int status)
{
	sigset_t none;

	if (WIFSIGNALED(status)) {
		prctl(PR_SET_DUMPABLE, 0);
		signal(WTERMSIG(status), SIG_DFL);
		sigemptyset(&none);
		sigprocmask(SIG_SETMASK, &none, NULL);
		raise(WTERMSIG(status));
	}
	_exit(WEXITSTATUS(status));
}

/* Returns false once @child has ended, in a new process that serves what it has left behind. */
static bool stand_in(int signals, pid_t child)
{
	struct signalfd_siginfo info;
	int status;
	pid_t ended;

	if (read(signals, &info, sizeof(info)) < 0)
		return true;
	/* What the terminal sends reaches the child by itself. */
	if (info.ssi_signo != SIGCHLD && info.ssi_code != SI_KERNEL &&
	    info.ssi_pid != (uint32_t)child && info.ssi_pid != (uint32_t)getpid())
		kill(child, (int)info.ssi_signo);
	do
		ended = waitpid(-1, &status, WNOHANG);
	while (ended > 0 && ended != child);
	if (ended != child)
		return true;
	if (fork() != 0)
		end_like(status);
	setsid();
	return false;
}

/* It holds no pipe, terminal or directory of the program's, so that nobody waits for it. */
static int keep_only(int channel)
{
	int listener;

	dup2(channel, STDIN_FILENO);
	closefrom(STDIN_FILENO + 1);
	listener = filter_receive_listener(STDIN_FILENO);
	return chdir("/") == 0 ? listener : -1;
}

void serve_filter(int channel, pid_t child)
{
	struct pollfd listener_and_signals[] = { { .fd = keep_only(channel), .events = POLLIN },
						 { .fd = -1, .events = POLLIN } };
	struct pollfd *listener = &listener_and_signals[0], *signals = &listener_and_signals[1];
	sigset_t forwarded;

	serve_forwarded_signals(&forwarded);
	if (child)
		signals->fd = signalfd(-1, &forwarded, 0);
	else
		signal(SIGPIPE, SIG_IGN);
	while (listener->fd >= 0 || signals->fd >= 0) {
		if (poll(listener_and_signals, ML_COUNT(listener_and_signals), -1) < 0)
			continue;
		if (listener->revents & POLLIN)
			answer_one(listener->fd);
		else if (listener->revents)
			listener->fd = -1;
		if (signals->revents && !stand_in(signals->fd, child))
			signals->fd = -1;
	}
	_exit(EXIT_SUCCESS);
}
