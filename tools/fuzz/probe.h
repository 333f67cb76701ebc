/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What the fuzzer and the library that it preloads into a program say to each other. */
#ifndef MADLAB_TOOLS_FUZZ_PROBE_H
#define MADLAB_TOOLS_FUZZ_PROBE_H

#include <fcntl.h>
#include <stdbool.h>
#include <stdint.h>

/* Where the program stops. Each point suits more programs than the last, and is slower. */
enum fork_point {
	FORK_AT_DEVICE, /* as it opens its first device, having read its options and sysfs */
	FORK_AT_MAIN,
	FORK_BEFORE_EXEC, /* a shell stops instead, and each run loads the program */
};

/*
 * Three numbers: the id of the process that is to be the fork server, its fork_point, and the
 * probe_descriptors() that it inherits. It writes a bool to the socket, true if it can serve. Then
 * it reads a time limit in ms, makes a run and answers, again and again.
 */
#define PROBE_SERVER_VARIABLE "MADLAB_FUZZ_SERVER"
#define PROBE_SOCKET 198

/* If it is set, the program keeps its own timeouts. */
#define PROBE_DAEMON_VARIABLE "MADLAB_FUZZ_DAEMON"

/* Starts the report of a fatal signal. Its number and the stack follow. */
#define PROBE_REPORT "madlab: fatal signal "

/* At this signal, the process prints this line and its stack. */
#define PROBE_SAMPLE_SIGNAL (SIGRTMAX - 3)
#define PROBE_SAMPLE "madlab: the stack of the hang\n"

struct probe_result {
	int32_t pid; /* or minus errno, if there is no process */
	int32_t status;
	bool timed_out;
	bool spins; /* the fuzzer sets it, if it inspects a hang */
};

/* A bit for each open descriptor below 32. The simulator keeps its own above those. */
static inline uint32_t probe_descriptors(bool only_kept_by_exec)
{
	uint32_t bits = 0;

	for (int fd = 0; fd < 32; fd++) {
		int flags = fcntl(fd, F_GETFD);

		if (flags >= 0 && !(only_kept_by_exec && (flags & FD_CLOEXEC)))
			bits |= 1U << fd;
	}
	return bits;
}

#endif
