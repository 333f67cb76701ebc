// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/supervisor/serve.h"

#include <poll.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

#include "sim/fabric/sys.h"
#include "sim/supervisor/calls.h"
#include "sim/supervisor/filter.h"

enum {
	POLL_LISTENER,
	POLL_REPORTS,
	POLL_CHILDREN,
	POLL_COUNT,
};

static void answer_one(int listener)
{
	struct seccomp_notif_resp *response;
	struct seccomp_notif *request;

	if (seccomp_notify_alloc(&request, &response) < 0)
		_exit(EXIT_FAILURE);
	if (seccomp_notify_receive(listener, request) == 0) {
		struct caller caller = { listener, request, response };

		caller_respond(&caller, calls_answer(&caller));
	}
	seccomp_notify_free(request, response);
}

/* It reaps orphans too. False once it has reported the end of @child. */
static bool reap_children(int signals, pid_t child, int reports)
{
	struct signalfd_siginfo info;
	bool is_running = true;
	pid_t ended;
	int status;

	sys_read(signals, &info, sizeof(info));
	while ((ended = waitpid(-1, &status, WNOHANG | __WALL)) > 0) {
		if (ended == child) {
			sys_write(reports, &status, sizeof(status));
			is_running = false;
		}
	}
	return is_running;
}

static int watch_children(void)
{
	sigset_t signals;

	sigemptyset(&signals);
	sigaddset(&signals, SIGCHLD);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	return signalfd(-1, &signals, 0);
}

/* It holds no pipe, terminal or directory of the program's, so that nobody waits for it. */
static void detach(struct pollfd fds[POLL_COUNT], int channel, int reports)
{
	setsid();
	signal(SIGPIPE, SIG_IGN);
	if (chdir("/") < 0)
		_exit(EXIT_FAILURE);
	channel = dup2(channel, 0);
	if (reports >= 0)
		reports = dup2(reports, 1);
	closefrom(MAX(channel, reports) + 1);
	fds[POLL_LISTENER].fd = filter_receive_listener(channel);
	fds[POLL_REPORTS].fd = reports;
	fds[POLL_CHILDREN].fd = watch_children();
	for (int i = 0; i < POLL_COUNT; i++)
		fds[i].events = POLLIN;
}

void serve_filter(int channel, pid_t child, int reports)
{
	struct pollfd fds[POLL_COUNT];
	struct pollfd *listener = &fds[POLL_LISTENER], *stand_in = &fds[POLL_REPORTS];

	detach(fds, channel, reports);
	while (listener->fd >= 0 || stand_in->fd >= 0) {
		if (poll(fds, POLL_COUNT, -1) < 0)
			continue;
		if (listener->revents & POLLIN)
			answer_one(listener->fd);
		else if (listener->revents)
			listener->fd = -1;
		/* The stand-in cannot pass SIGKILL on. */
		if (stand_in->revents) {
			kill(child, SIGKILL);
			stand_in->fd = -1;
		}
		if (fds[POLL_CHILDREN].revents &&
		    !reap_children(fds[POLL_CHILDREN].fd, child, stand_in->fd))
			stand_in->fd = -1;
	}
	_exit(EXIT_SUCCESS);
}
