// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/preload/attribute.h"

#include <stdatomic.h>
#include <sys/mman.h>

#include "sim/preload/signals.h"

#define MEMFD_PREFIX "/memfd:"

static atomic_bool memfd_opened;

static int read_value(const struct sysfs_entry *entry, char text[SYSFS_TEXT_MAX])
{
	int length;

	signals_defer();
	length = sysfs_read(entry, text);
	signals_resume();
	return length;
}

bool attribute_is_readable(const struct path *path)
{
	char text[SYSFS_TEXT_MAX];

	return read_value(&path->place.entry, text) != SYSFS_UNREADABLE;
}

int attribute_make_memfd(const char *name, const char *text, int length, unsigned int flags)
{
	int fd = memfd_create(name, flags);

	memfd_opened = true;
	if (fd >= 0 && sys_pwrite_all(fd, text, (size_t)length, 0))
		return fd;
	sys_close(fd);
	return -1;
}

void attribute_replace(int fd, int fresh)
{
	if (fresh < 0)
		return;
	NEXT(lseek)(fresh, NEXT(lseek)(fd, 0, SEEK_CUR), SEEK_SET);
	NEXT(dup3)(fresh, fd, NEXT(fcntl)(fd, F_GETFD) & FD_CLOEXEC ? O_CLOEXEC : 0);
	sys_close(fresh);
}

/* An attribute that cannot be read is a memfd that is open for writing alone. */
int attribute_open(const struct path *path, int flags)
{
	char link[PATH_LINK_SIZE];
	int fd;

	if (attribute_is_readable(path))
		return NEXT(open)(path->real, flags & ~O_CREAT);
	fd = attribute_make_memfd(path->place.path, "", 0, flags & O_CLOEXEC ? MFD_CLOEXEC : 0);
	if (fd >= 0)
		attribute_replace(fd, sys_open(path_link(fd, link), O_WRONLY | O_CLOEXEC));
	return fd;
}

const char *attribute_memfd_name(int fd, char buffer[PATH_MAX])
{
	if (fd < 0 || !path_of_descriptor(fd, buffer))
		return NULL;
	return after_prefix(without_deleted_suffix(buffer), MEMFD_PREFIX);
}

void attribute_correct_errno(int fd)
{
	char buffer[PATH_MAX];
	const char *name = attribute_memfd_name(fd, buffer);

	errno = name && after_prefix(name, "/sys/") ? EINVAL : EBADF;
}

/* The attribute that @fd reads, or some other name, or NULL. */
static const char *name_behind(int fd, char buffer[PATH_MAX])
{
	if (!path_of_descriptor(fd, buffer))
		return NULL;
	if (path_unmirror(without_deleted_suffix(buffer)))
		return buffer;
	return after_prefix(buffer, MEMFD_PREFIX "/sys/") ? buffer + strlen(MEMFD_PREFIX) : NULL;
}

void attribute_refresh(int fd)
{
	char buffer[PATH_MAX];
	int saved = errno;
	const char *name;
	struct path path;

	if (fd < 0 || (!memfd_opened && !path_tree_entered()))
		return;
	name = name_behind(fd, buffer);
	if (name) {
		path_resolve(&path, AT_FDCWD, name, PATH_ALONE);
		if (path_is(&path, SYSFS_ATTRIBUTE))
			attribute_replace(fd, attribute_open(&path, O_RDONLY | O_CLOEXEC));
	}
	errno = saved;
}
