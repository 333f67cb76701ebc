/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * Bare system calls. libc's wrappers are cancellation points, and the preload library replaces
 * them; code that runs inside another program's write() can have neither.
 */
#ifndef MADLAB_SIM_FABRIC_SYS_H
#define MADLAB_SIM_FABRIC_SYS_H

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <sys/syscall.h>
#include <unistd.h>

static inline int sys_open(const char *path, int flags)
{
	return (int)syscall(SYS_openat, AT_FDCWD, path, flags, 0600);
}

/* Keeps errno, so that it can clean up after a failure. */
static inline void sys_close(int fd)
{
	int saved = errno;

	if (fd >= 0)
		syscall(SYS_close, fd);
	errno = saved;
}

static inline ssize_t sys_read(int fd, void *buffer, size_t size)
{
	return syscall(SYS_read, fd, buffer, size);
}

static inline ssize_t sys_pread(int fd, void *buffer, size_t size, off_t offset)
{
	return syscall(SYS_pread64, fd, buffer, size, offset);
}

static inline ssize_t sys_write(int fd, const void *buffer, size_t size)
{
	return syscall(SYS_write, fd, buffer, size);
}

/* Returns 0, or -1 with errno. */
static inline int sys_write_all(int fd, const void *buffer, size_t size)
{
	for (size_t done = 0; done < size;) {
		ssize_t written = sys_write(fd, (const char *)buffer + done, size - done);

		if (written < 0 && errno != EINTR)
			return -1;
		if (written > 0)
			done += (size_t)written;
	}
	return 0;
}

static inline int sys_fcntl(int fd, int command, long argument)
{
	return (int)syscall(SYS_fcntl, fd, command, argument);
}

static inline void sys_unlink(const char *path)
{
	syscall(SYS_unlinkat, AT_FDCWD, path, 0);
}

/* An open-file-description lock lasts until the last copy of @fd closes, however that happens. */
static inline int sys_hold(int fd, bool wait)
{
	struct flock lock = { .l_type = F_WRLCK };

	return sys_fcntl(fd, wait ? F_OFD_SETLKW : F_OFD_SETLK, (long)&lock);
}

static inline bool sys_is_held(int fd)
{
	struct flock lock = { .l_type = F_WRLCK };

	return sys_fcntl(fd, F_OFD_GETLK, (long)&lock) == 0 && lock.l_type != F_UNLCK;
}

/* Sets errno and returns -1, as a system call would. */
static inline int fail_with(int number)
{
	errno = number;
	return -1;
}

#endif
