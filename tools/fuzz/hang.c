// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/fuzz/hang.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "tools/fuzz/probe.h"
#include "tools/fuzz/threads.h"

#define LOOKS 10
#define SAMPLES 24
#define PAUSE_US 1000
#define MOST_PAUSES 1000

/* The signal is pending until the handler starts, and blocked until it ends. */
bool hang_sample(pid_t pid, pid_t thread)
{
	char line[THREAD_STATUS_MAX];

	tgkill(pid, thread, PROBE_SAMPLE_SIGNAL);
	for (int i = 0; i < MOST_PAUSES; i++) {
		unsigned long long busy;

		usleep(PAUSE_US);
		busy = strtoull(thread_read_status(pid, thread, "SigPnd:", line), NULL, 16);
		busy |= strtoull(thread_read_status(pid, thread, "SigBlk:", line), NULL, 16);
		if (!(busy >> (PROBE_SAMPLE_SIGNAL - 1) & 1))
			return true;
	}
	return false;
}

bool hang_inspect(pid_t pid)
{
	pid_t spinner = pid;
	int running = 0;

	for (int i = 0; i < LOOKS; i++) {
		pid_t thread = threads_find_running(pid);

		running += thread != 0;
		spinner = thread ?: spinner;
		usleep(PAUSE_US);
	}
	/* The signal ends a wait, so a second sample would show something else. */
	if (running <= LOOKS / 2) {
		hang_sample(pid, pid);
		return false;
	}
	for (int i = 0; i < SAMPLES && hang_sample(pid, spinner); i++)
		;
	return true;
}
