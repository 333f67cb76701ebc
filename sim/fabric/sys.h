/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * Bare system calls. libc's wrappers are cancellation points, and the preload library replaces
 * them; code that runs inside another program's write() can have neither.
 */
#ifndef MADLAB_SIM_FABRIC_SYS_H
#define MADLAB_SIM_FABRIC_SYS_H

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <string.h>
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

/* For a regular file, where a short write means that there is no room. */
static inline bool sys_pwrite_all(int fd, const void *buffer, size_t size, off_t offset)
{
	ssize_t written = syscall(SYS_pwrite64, fd, buffer, size, offset);

	if (written >= 0 && (size_t)written < size)
		errno = ENOSPC;
	return (size_t)written == size;
}

static inline int sys_fcntl(int fd, int command, long argument)
{
	return (int)syscall(SYS_fcntl, fd, command, argument);
}

static inline void sys_unlink(const char *path)
{
	syscall(SYS_unlinkat, AT_FDCWD, path, 0);
}

/* An open-file-description lock, which lasts until the last copy of @fd is closed. */
static inline int sys_lock_byte(int fd, off_t byte)
{
	struct flock lock = { .l_type = F_WRLCK, .l_start = byte, .l_len = 1 };

	return sys_fcntl(fd, F_OFD_SETLK, (long)&lock);
}

/* 1 if another open file has the lock, 0 if none has, or -1 with errno. */
static inline int sys_test_byte(int fd, off_t byte)
{
	struct flock lock = { .l_type = F_WRLCK, .l_start = byte, .l_len = 1 };

	if (sys_fcntl(fd, F_OFD_GETLK, (long)&lock) < 0)
		return -1;
	return lock.l_type != F_UNLCK;
}

/* Makes a string of the start of a file. False, and an empty string, if it cannot be read. */
static inline bool sys_read_text(const char *path, char *text, size_t room)
{
	int fd = sys_open(path, O_RDONLY | O_CLOEXEC);
	ssize_t length = fd < 0 ? -1 : sys_read(fd, text, room - 1);

	sys_close(fd);
	text[length < 0 ? 0 : length] = '\0';
	return length >= 0;
}

/* The same for the target of a symbolic link. */
static inline bool sys_read_link(const char *link, char *target, size_t room)
{
	long length = syscall(SYS_readlinkat, AT_FDCWD, link, target, room - 1);

	target[length < 0 ? 0 : length] = '\0';
	return length > 0;
}

/* Cuts off what /proc adds to the name of a file that has been removed. Returns @name. */
static inline char *without_deleted_suffix(char *name)
{
	char *suffix = strstr(name, " (deleted)");

	if (suffix)
		*suffix = '\0';
	return name;
}

static inline bool sys_exists(const char *path)
{
	return syscall(SYS_faccessat, AT_FDCWD, path, F_OK) == 0;
}

/* Zero all but @fd to start. Unlike a DIR, it needs no malloc(). */
struct sys_directory {
	int fd;
	ssize_t size, at;
	_Alignas(struct dirent64) char buffer[4096];
};

/* The next name. NULL at the end, and then @size is negative if that was an error. */
static inline const char *sys_next_name(struct sys_directory *directory)
{
	const struct dirent64 *entry;

	if (directory->at == directory->size) {
		directory->at = 0;
		directory->size =
			getdents64(directory->fd, directory->buffer, sizeof(directory->buffer));
	}
	if (directory->size <= 0)
		return NULL;
	entry = (const struct dirent64 *)(directory->buffer + directory->at);
	directory->at += entry->d_reclen;
	return entry->d_name;
}

/* Sets errno and returns -1, as a system call would. */
static inline int fail_with(int number)
{
	errno = number;
	return -1;
}

#endif
