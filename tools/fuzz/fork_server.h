/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The program under test, stopped by the probe in it, which forks it for each run. */
#ifndef MADLAB_TOOLS_FUZZ_FORK_SERVER_H
#define MADLAB_TOOLS_FUZZ_FORK_SERVER_H

#include <sys/types.h>

#include "base/error.h"
#include "tools/fuzz/probe.h"

struct fork_server {
	pid_t pid; /* 0 if it is not running */
	int socket;
	uint64_t started_at;
};

enum fork_server_start {
	FORK_SERVER_READY,
	FORK_SERVER_REFUSED, /* at this point, the program holds what a fork would share or lose */
	FORK_SERVER_SILENT,  /* it ended, or did not get there in time */
	FORK_SERVER_FAILED,  /* errno says why there is no process */
};

/* @prepare is called between fork and exec. The server ends with the thread that starts it. */
enum fork_server_start fork_server_start(struct fork_server *server, char *const *command,
					 enum fork_point point,
					 int (*prepare)(void *context, struct ml_error *error),
					 void *context);
void fork_server_stop(struct fork_server *server);

/* These are false if the server has ended. It kills a run that takes @limit_ms. */
bool fork_server_begin_run(const struct fork_server *server, uint32_t limit_ms);
bool fork_server_await_run(const struct fork_server *server, struct probe_result *result);

/* True once fork_server_await_run() would return at once. Waits for that up to @wait_ms. */
bool fork_server_has_answered(const struct fork_server *server, int wait_ms);

#endif
