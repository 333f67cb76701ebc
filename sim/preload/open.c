// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The calls that open a file by name. */
#include <stdio.h>
#include <unistd.h>

#include "sim/preload/device.h"
#include "sim/preload/intercept.h"
#include "sim/preload/path.h"

/* Even root cannot write an attribute or make a file in sysfs. */
static bool is_refused(const struct path *path, int flags)
{
	if (!path->simulated || path_is_device(path))
		return false;
	if (flags & O_CREAT)
		return true;
	return path->entry.item && (flags & (O_ACCMODE | O_TRUNC)) != O_RDONLY;
}

static int open_from(int directory, const char *name, int flags, mode_t mode)
{
	int copy = flags == O_RDONLY ? path_open_copy(name) : -1;
	struct path path;

	if (copy >= 0)
		return copy;
	path_resolve(&path, directory, name);
	if (is_refused(&path, flags))
		return fail_with(EACCES);
	if (path_is_device(&path) && !(flags & (O_PATH | O_DIRECTORY)))
		return device_open(&path.entry, flags);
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

/* A stream's reads and writes stay inside libc, so it cannot be one on a simulated device. */
static int resolve_stream(struct path *path, const char *name, const char *mode)
{
	bool reads_only = mode[0] == 'r' && !strchr(mode, '+');

	path_resolve(path, AT_FDCWD, name);
	if (path_is_device(path))
		return fail_with(EOPNOTSUPP);
	if (is_refused(path, reads_only ? O_RDONLY : O_CREAT))
		return fail_with(EACCES);
	return 0;
}

EXPORT FILE *fopen(const char *name, const char *mode)
{
	struct path path;

	if (resolve_stream(&path, name, mode) < 0)
		return NULL;
	return NEXT(fopen)(path.real, mode);
}
EXPORT_ALIAS(fopen64, fopen);

EXPORT FILE *freopen(const char *name, const char *mode, FILE *stream)
{
	struct path path;

	if (resolve_stream(&path, name, mode) < 0)
		return NULL;
	return NEXT(freopen)(path.real, mode, stream);
}
EXPORT_ALIAS(freopen64, freopen);

EXPORT off_t lseek(int fd, off_t offset, int whence)
{
	if (descriptor_device(fd))
		return fail_with(ESPIPE);
	if (offset == 0 && whence == SEEK_SET)
		path_refresh_descriptor(fd);
	return NEXT(lseek)(fd, offset, whence);
}
EXPORT_ALIAS(lseek64, lseek);

EXPORT ssize_t pread(int fd, void *buffer, size_t size, off_t offset)
{
	if (descriptor_device(fd))
		return fail_with(ESPIPE);
	if (offset == 0)
		path_refresh_descriptor(fd);
	return NEXT(pread)(fd, buffer, size, offset);
}
EXPORT_ALIAS(pread64, pread);

EXPORT ssize_t pwrite(int fd, const void *buffer, size_t size, off_t offset)
{
	if (descriptor_device(fd))
		return fail_with(ESPIPE);
	return NEXT(pwrite)(fd, buffer, size, offset);
}
EXPORT_ALIAS(pwrite64, pwrite);
