// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The calls that open a file by name. */
#include <stdio.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "sim/preload/attribute.h"
#include "sim/preload/attribute_write.h"
#include "sim/preload/device.h"
#include "sim/preload/intercept.h"
#include "sim/preload/path.h"
#include "sim/preload/quick.h"

static bool writes(int flags)
{
	return (flags & (O_ACCMODE | O_TRUNC)) != O_RDONLY;
}

static bool is_writable(const struct path *path)
{
	return path_is(path, SYSFS_ATTRIBUTE) && path->place.entry.item->store;
}

/* Even root cannot write most attributes, or make a file in sysfs. */
static bool is_refused(const struct path *path, int flags)
{
	if (!path->simulated || path_is(path, SYSFS_CHARDEV) || is_writable(path))
		return false;
	return flags & O_CREAT || (path->place.entry.item && writes(flags));
}

static int open_from(int directory, const char *name, int flags, mode_t mode)
{
	int copy = flags == O_RDONLY ? quick_open(name) : -1;
	struct path path;

	if (copy >= 0)
		return copy;
	path_resolve(&path, directory, name, flags & O_NOFOLLOW ? PATH_NOFOLLOW : 0);
	if (is_refused(&path, flags))
		return fail_with(EACCES);
	if (path_is(&path, SYSFS_ATTRIBUTE) && !(flags & (O_PATH | O_DIRECTORY)))
		return writes(flags) ? attribute_open_for_writing(&path, flags)
				     : attribute_open(&path, flags);
	if (path_is(&path, SYSFS_CHARDEV) && !(flags & O_DIRECTORY))
		return device_open(&path.place.entry, flags);
	if (directory == AT_FDCWD)
		return NEXT(open)(path.real, flags, mode);
	return NEXT(openat)(directory, path.real, flags, mode);
}

EXPORT int open(const char *name, int flags, ...)
{
	return open_from(AT_FDCWD, name, flags, OPEN_MODE(flags));
}
EXPORT_ALIAS(open64, open);

EXPORT int openat(int directory, const char *name, int flags, ...)
{
	return open_from(directory, name, flags, OPEN_MODE(flags));
}
EXPORT_ALIAS(openat64, openat);

EXPORT int __open_2(const char *name, int flags)
{
	return open_from(AT_FDCWD, name, flags, 0);
}
EXPORT_ALIAS(__open64_2, __open_2);

EXPORT int __openat_2(int directory, const char *name, int flags)
{
	return open_from(directory, name, flags, 0);
}
EXPORT_ALIAS(__openat64_2, __openat_2);

static FILE *open_or_reopen(const char *name, const char *mode, FILE *stream)
{
	return stream ? NEXT(freopen)(name, mode, stream) : NEXT(fopen)(name, mode);
}

static FILE *open_stream_for_writing(const struct path *path, const char *mode, FILE *stream)
{
	int fd = attribute_open_for_writing(path, O_CLOEXEC);
	char name[PATH_LINK_SIZE];

	if (fd < 0)
		return NULL;
	stream = open_or_reopen(path_link(fd, name), mode, stream);
	sys_close(fd);
	return stream;
}

/* No wrapper sees a stream's reads, but the kernel fails those of an epoll file with EINVAL. */
static void make_reads_fail(FILE *stream)
{
	int unreadable = epoll_create1(EPOLL_CLOEXEC);

	attribute_replace(fileno(stream), unreadable);
}

/* A stream's reads and writes stay inside libc, so it cannot be one on a simulated device. */
static FILE *open_stream(const char *name, const char *mode, FILE *stream)
{
	bool reads_only = mode[0] == 'r' && !strchr(mode, '+');
	struct path path;

	path_resolve(&path, AT_FDCWD, name, 0);
	if (path_is(&path, SYSFS_CHARDEV) || is_refused(&path, reads_only ? O_RDONLY : O_CREAT)) {
		errno = path_is(&path, SYSFS_CHARDEV) ? EOPNOTSUPP : EACCES;
		return NULL;
	}
	if (is_writable(&path) && !reads_only)
		return open_stream_for_writing(&path, mode, stream);
	stream = open_or_reopen(path.real, mode, stream);
	if (stream && path_is(&path, SYSFS_ATTRIBUTE) && !attribute_is_readable(&path))
		make_reads_fail(stream);
	return stream;
}

EXPORT FILE *fopen(const char *name, const char *mode)
{
	return open_stream(name, mode, NULL);
}
EXPORT_ALIAS(fopen64, fopen);

EXPORT FILE *freopen(const char *name, const char *mode, FILE *stream)
{
	return open_stream(name, mode, stream);
}
EXPORT_ALIAS(freopen64, freopen);

EXPORT off_t lseek(int fd, off_t offset, int whence)
{
	if (descriptor_device(fd))
		return fail_with(ESPIPE);
	quick_settle(fd);
	if (offset == 0 && whence == SEEK_SET)
		attribute_refresh(fd);
	return NEXT(lseek)(fd, offset, whence);
}
EXPORT_ALIAS(lseek64, lseek);

EXPORT ssize_t pread(int fd, void *buffer, size_t size, off_t offset)
{
	if (descriptor_device(fd))
		return fail_with(ESPIPE);
	quick_settle(fd);
	if (offset == 0)
		attribute_refresh(fd);
	return attribute_after_read(fd, NEXT(pread)(fd, buffer, size, offset));
}
EXPORT_ALIAS(pread64, pread);

EXPORT ssize_t pwrite(int fd, const void *buffer, size_t size, off_t offset)
{
	if (descriptor_device(fd))
		return fail_with(ESPIPE);
	return attribute_after_write(fd, NEXT(pwrite)(fd, buffer, size, offset));
}
EXPORT_ALIAS(pwrite64, pwrite);
