// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * Umad descriptors from before exec are taken up at the start, so that poll() knows them and the
 * program cannot disturb what is behind them. Any that this misses is found at its first read.
 */
#include <dirent.h>
#include <poll.h>
#include <stdlib.h>

#include "sim/preload/device.h"
#include "sim/preload/intercept.h"

#define PROBED_DESCRIPTORS 32
#define EPOLL_LINK "anon_inode:[eventpoll]"

/* One system call spares nearly every process the search. */
static bool may_have_private_descriptors(void)
{
	struct pollfd probes[PROBED_DESCRIPTORS];
	struct timespec no_wait = { 0 };
	long closed;

	for (int i = 0; i < PROBED_DESCRIPTORS; i++)
		probes[i] = (struct pollfd){ .fd = FIRST_SPARE_DESCRIPTOR + i };
	/* With no events asked for, the count is of those that report POLLNVAL. */
	closed = syscall(SYS_ppoll, probes, PROBED_DESCRIPTORS, &no_wait, NULL, 0);
	return closed != PROBED_DESCRIPTORS;
}

static bool is_epoll(DIR *descriptors, const char *name)
{
	char target[sizeof(EPOLL_LINK) + 1] = "";

	return readlinkat(dirfd(descriptors), name, target, sizeof(EPOLL_LINK)) > 0 &&
	       strcmp(target, EPOLL_LINK) == 0;
}

__attribute__((constructor)) static void adopt_inherited(void)
{
	int saved = errno;
	DIR *descriptors = may_have_private_descriptors() ? opendir("/proc/self/fd") : NULL;
	const struct dirent *entry;

	while (descriptors && (entry = readdir(descriptors))) {
		int fd = (int)strtol(entry->d_name, NULL, 10);

		if (is_epoll(descriptors, entry->d_name) && !descriptor_device(fd))
			device_adopt(fd);
	}
	if (descriptors)
		closedir(descriptors);
	errno = saved;
}
