// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Runs a command, and appends its wall time in seconds and its peak memory in KiB to a file. */
#include <err.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"

int main(int argc, char **argv)
{
	uint64_t start = ml_now(CLOCK_MONOTONIC);
	double elapsed;
	struct rusage usage;
	FILE *samples;
	int status;
	pid_t pid;

	if (argc < 3)
		errx(2, "usage: bench-measure FILE COMMAND...");
	if (posix_spawnp(&pid, argv[2], NULL, NULL, argv + 2, environ))
		errx(1, "cannot run %s", argv[2]);
	if (wait4(pid, &status, 0, &usage) < 0)
		err(1, "wait4");
	elapsed = (double)(ml_now(CLOCK_MONOTONIC) - start) / ML_NS_PER_S;

	samples = fopen(argv[1], "a");
	if (!samples || fprintf(samples, "%.6f %ld\n", elapsed, usage.ru_maxrss) < 0 ||
	    fclose(samples))
		err(1, "%s", argv[1]);
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
