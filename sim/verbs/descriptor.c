// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/verbs/descriptor.h"

#include <stdio.h>
#include <sys/stat.h>

#include "sim/fabric/sys.h"

bool descriptor_name_take(int fd, struct descriptor_name *name)
{
	struct stat status;

	if (syscall(SYS_fstat, fd, &status) < 0)
		return false;
	*name = (struct descriptor_name){ fd, status.st_dev, status.st_ino };
	return true;
}

static int open_in_proc(pid_t pid, int fd, int flags)
{
	char path[64];

	if (pid)
		snprintf(path, sizeof(path), "/proc/%d/fd/%d", pid, fd);
	else
		snprintf(path, sizeof(path), "/proc/thread-self/fd/%d", fd);
	return sys_open(path, flags | O_CLOEXEC);
}

/* O_PATH comes first, since opening some other file might have effects. */
int descriptor_name_open(pid_t pid, const struct descriptor_name *name)
{
	int path = open_in_proc(pid, name->fd, O_PATH), fd;
	struct descriptor_name found;

	if (path < 0)
		return -1;
	if (descriptor_name_take(path, &found) && found.device == name->device &&
	    found.inode == name->inode)
		fd = open_in_proc(0, path, O_RDWR | O_NONBLOCK);
	else
		fd = fail_with(EBADF);
	sys_close(path);
	return fd;
}

uint64_t descriptor_pid_namespace(void)
{
	int fd = sys_open("/proc/self/ns/pid", O_PATH | O_CLOEXEC);
	struct descriptor_name name = { 0 };

	descriptor_name_take(fd, &name);
	sys_close(fd);
	return name.inode;
}
