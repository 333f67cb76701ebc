/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What the fuzzer and the library that it preloads into a program say to each other. */
#ifndef MADLAB_TOOLS_FUZZ_PROBE_H
#define MADLAB_TOOLS_FUZZ_PROBE_H

#include <stdbool.h>
#include <stdint.h>

/* The process with this id reads a time limit in ms from the socket, makes a run, and answers. */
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

#endif
