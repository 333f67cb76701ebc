// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/fuzz/fork_server.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/span.h"
#include "sim/lab/child.h"
#include "tools/common/message.h"

#define START_LIMIT_MS 30000

/* NULL if memory ran out. */
static char *const *behind_shell(char *const *command)
{
	static char *const shell[] = { "/bin/sh", "-c", "exec \"$@\"", "sh" };
	char path[PATH_MAX], **words;
	size_t count = 0;

	while (command[count])
		count++;
	words = calloc(ML_COUNT(shell) + count + 1, sizeof(*words));
	if (!words)
		return NULL;
	memcpy(mempcpy(words, shell, sizeof(shell)), command, count * sizeof(*words));
	/* The shell would not look in the sbin folders. */
	if (child_find(command[0], path))
		words[ML_COUNT(shell)] = strdup(path);
	return words;
}

/* Returns only on failure. */
static void become_server(char *const *command, enum fork_point point, int socket,
			  struct ml_error *error)
{
	char order[64];

	snprintf(order, sizeof(order), "%d %d %u", getpid(), point, probe_descriptors(true));
	if (point == FORK_BEFORE_EXEC)
		command = behind_shell(command);
	/* With LD_BIND_NOW, symbols are bound once, and not in every run. */
	if (!command || dup2(socket, PROBE_SOCKET) < 0 || fcntl(PROBE_SOCKET, F_SETFD, 0) < 0 ||
	    setenv(PROBE_SERVER_VARIABLE, order, true) < 0 || setenv("LD_BIND_NOW", "1", false) < 0)
		ml_fail(error, "%s", strerror(errno));
	else
		child_exec(command, error);
}

static enum fork_server_start await_greeting(struct fork_server *server)
{
	bool is_ready = false;
	bool has_greeted = fork_server_has_answered(server, START_LIMIT_MS) &&
			   recv(server->socket, &is_ready, sizeof(is_ready), 0) > 0;

	if (is_ready)
		return FORK_SERVER_READY;
	fork_server_stop(server);
	return has_greeted ? FORK_SERVER_REFUSED : FORK_SERVER_SILENT;
}

enum fork_server_start fork_server_start(struct fork_server *server, char *const *command,
					 enum fork_point point,
					 int (*prepare)(void *context, struct ml_error *error),
					 void *context)
{
	struct ml_error error;
	int ends[2];
	pid_t pid;

	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) < 0)
		return FORK_SERVER_FAILED;
	pid = fork();
	if (pid == 0) {
		if (prepare(context, &error) == 0)
			become_server(command, point, ends[1], &error);
		_exit(report(&error));
	}
	close(ends[1]);
	if (pid < 0) {
		close(ends[0]);
		return FORK_SERVER_FAILED;
	}
	*server = (struct fork_server){ pid, ends[0], ml_now(CLOCK_MONOTONIC) };
	return await_greeting(server);
}

void fork_server_stop(struct fork_server *server)
{
	if (!server->pid)
		return;
	close(server->socket);
	/* Until the server is reaped, its id cannot pass to another process or group. */
	kill(-server->pid, SIGKILL);
	kill(server->pid, SIGKILL);
	waitpid(server->pid, NULL, 0);
	server->pid = 0;
}

bool fork_server_begin_run(const struct fork_server *server, uint32_t limit_ms)
{
	return send(server->socket, &limit_ms, sizeof(limit_ms), MSG_NOSIGNAL) > 0;
}

bool fork_server_await_run(const struct fork_server *server, struct probe_result *result)
{
	return recv(server->socket, result, sizeof(*result), 0) == sizeof(*result);
}

bool fork_server_has_answered(const struct fork_server *server, int wait_ms)
{
	return poll(&(struct pollfd){ .fd = server->socket, .events = POLLIN }, 1, wait_ms) > 0;
}
