// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/fuzz/hang.h"

#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tools/fuzz/probe.h"

#define LOOKS 10
#define SAMPLES 24
#define PAUSE_US 1000
#define MOST_PAUSES 1000

/* The value of a line of /proc/PID/task/TID/status, or "". */
static const char *read_status(const char *path, const char *key, char line[128])
{
	FILE *file = fopen(path, "re");
	bool found = false;

	while (file && !found && fgets(line, 128, file))
		found = strncmp(line, key, strlen(key)) == 0;
	if (file)
		fclose(file);
	return found ? line + strlen(key) : "";
}

/* The state, unlike the time used, does not depend on how busy the machine is. 0 if all sleep. */
static pid_t running_thread(pid_t pid)
{
	char pattern[64], line[128];
	pid_t thread = 0;
	glob_t paths;

	snprintf(pattern, sizeof(pattern), "/proc/%d/task/*/status", pid);
	if (glob(pattern, 0, NULL, &paths) != 0)
		return 0;
	for (size_t i = 0; i < paths.gl_pathc && !thread; i++) {
		if (read_status(paths.gl_pathv[i], "State:\t", line)[0] == 'R')
			thread = (pid_t)strtol(read_status(paths.gl_pathv[i], "Pid:", line), NULL,
					       10);
	}
	globfree(&paths);
	return thread;
}

/* The signal is pending until the handler starts, and blocked until it ends. */
static bool take_sample(pid_t pid, pid_t thread)
{
	char path[64], line[128];

	snprintf(path, sizeof(path), "/proc/%d/task/%d/status", pid, thread);
	tgkill(pid, thread, PROBE_SAMPLE_SIGNAL);
	for (int i = 0; i < MOST_PAUSES; i++) {
		unsigned long long busy;

		usleep(PAUSE_US);
		busy = strtoull(read_status(path, "SigPnd:", line), NULL, 16);
		busy |= strtoull(read_status(path, "SigBlk:", line), NULL, 16);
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
		pid_t thread = running_thread(pid);

		running += thread != 0;
		spinner = thread ?: spinner;
		usleep(PAUSE_US);
	}
	/* The signal ends a wait, so a second sample would show something else. */
	if (running <= LOOKS / 2) {
		take_sample(pid, pid);
		return false;
	}
	for (int i = 0; i < SAMPLES && take_sample(pid, spinner); i++)
		;
	return true;
}
