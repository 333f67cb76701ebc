// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Writes SIZE bytes into a child COUNT times, and prints the seconds that a write takes. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"

int main(int argc, char **argv)
{
	struct iovec buffer;
	uint64_t start, count;
	int lifeline[2];
	pid_t child;
	char byte;

	if (argc != 3)
		errx(2, "usage: bench-vm-write SIZE COUNT");
	count = strtoull(argv[2], NULL, 10);
	buffer.iov_len = strtoull(argv[1], NULL, 10);
	buffer.iov_base = mmap(NULL, buffer.iov_len, PROT_READ | PROT_WRITE,
			       MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
	if (buffer.iov_base == MAP_FAILED || pipe(lifeline) < 0)
		err(1, "cannot set up");
	child = fork();
	if (child < 0)
		err(1, "fork");
	if (child == 0) {
		close(lifeline[1]);
		return read(lifeline[0], &byte, sizeof(byte)) != 0;
	}

	start = ml_now(CLOCK_MONOTONIC);
	for (uint64_t i = 0; i < count; i++) {
		if (process_vm_writev(child, &buffer, 1, &buffer, 1, 0) != (ssize_t)buffer.iov_len)
			err(1, "process_vm_writev");
	}
	printf("%.12f\n", (double)(ml_now(CLOCK_MONOTONIC) - start) / ML_NS_PER_S / (double)count);
	close(lifeline[1]);
	return wait(NULL) != child;
}
