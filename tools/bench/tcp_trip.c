// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Has a child echo a byte COUNT times over loopback, and prints the seconds that a trip takes. */
#include <err.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"

static void connect_ends(int ends[2])
{
	struct sockaddr_in address = { .sin_family = AF_INET,
				       .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
	struct sockaddr *name = (struct sockaddr *)&address;
	int listener = socket(AF_INET, SOCK_STREAM, 0), on = 1;
	socklen_t size = sizeof(address);

	ends[0] = socket(AF_INET, SOCK_STREAM, 0);
	if (listener < 0 || ends[0] < 0 || bind(listener, name, size) || listen(listener, 1) ||
	    getsockname(listener, name, &size) || connect(ends[0], name, size))
		err(1, "cannot connect over loopback");
	ends[1] = accept(listener, NULL, NULL);
	if (ends[1] < 0)
		err(1, "accept");
	close(listener);
	for (int i = 0; i < 2; i++)
		setsockopt(ends[i], IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on));
}

int main(int argc, char **argv)
{
	uint64_t start, count;
	char byte = 0;
	int ends[2];
	pid_t child;

	if (argc != 2)
		errx(2, "usage: bench-tcp-trip COUNT");
	count = strtoull(argv[1], NULL, 10);
	connect_ends(ends);
	child = fork();
	if (child < 0)
		err(1, "fork");
	if (child == 0) {
		close(ends[0]);
		while (read(ends[1], &byte, 1) == 1 && write(ends[1], &byte, 1) == 1)
			continue;
		return 0;
	}
	close(ends[1]);

	start = ml_now(CLOCK_MONOTONIC);
	for (uint64_t i = 0; i < count; i++) {
		if (write(ends[0], &byte, 1) != 1 || read(ends[0], &byte, 1) != 1)
			errx(1, "the echo stopped");
	}
	printf("%.12f\n", (double)(ml_now(CLOCK_MONOTONIC) - start) / ML_NS_PER_S / (double)count);
	close(ends[0]);
	return wait(NULL) != child;
}
