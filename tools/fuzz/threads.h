/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What the threads of a process are doing, as /proc shows it. */
#ifndef MADLAB_TOOLS_FUZZ_THREADS_H
#define MADLAB_TOOLS_FUZZ_THREADS_H

#include <stdint.h>
#include <sys/types.h>

#define THREAD_STATUS_MAX 128
#define THREAD_WAITS_MAX 256

/* Where a thread sleeps. */
struct thread_wait {
	pid_t thread;
	uint64_t stack_pointer, program_counter;
};

struct thread_waits {
	struct thread_wait list[THREAD_WAITS_MAX];
	size_t count;
};

/*
 * The first thread that runs, could run or waits for a disk; 0 if all sleep. The state, unlike the
 * time used, does not depend on how busy the machine is.
 */
pid_t threads_find_running(pid_t pid);

/* Lists the threads that sleep. None if the kernel does not tell where. */
void threads_find_waits(pid_t pid, struct thread_waits *waits);

/* What follows @key in a line of the thread's status file, or "". */
const char *thread_read_status(pid_t pid, pid_t thread, const char *key,
			       char line[THREAD_STATUS_MAX]);

#endif
