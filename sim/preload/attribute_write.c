// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/preload/attribute_write.h"

#include <sys/mman.h>

#include "sim/preload/attribute.h"
#include "sim/preload/signals.h"

/* The memfd's name is this and the attribute's path. */
#define WRITER_PREFIX "madlab-write:"

atomic_bool attribute_writer_seen;
static atomic_int highest_writer = STDERR_FILENO;

int attribute_open_for_writing(const struct path *path, int flags)
{
	char name[sizeof(WRITER_PREFIX) + PATH_MAX];
	int fd;

	stpcpy(stpcpy(name, WRITER_PREFIX), path->place.path);
	fd = memfd_create(name, flags & O_CLOEXEC ? MFD_CLOEXEC : 0);
	attribute_writer_seen = true;
	/* A stream is opened from it, and gets the next number. */
	if (fd >= highest_writer)
		highest_writer = fd + 1;
	return fd;
}

/* The attribute that @fd writes, or NULL. F_GET_SEALS rules out most files at little cost. */
static const char *target_of(int fd, char buffer[PATH_MAX])
{
	int saved = errno;
	const char *name =
		sys_fcntl(fd, F_GET_SEALS, 0) < 0 ? NULL : attribute_memfd_name(fd, buffer);

	errno = saved;
	return name ? after_prefix(name, WRITER_PREFIX) : NULL;
}

/* A stream that is open for writing alone cannot be read through its own descriptor. */
static ssize_t take_text(int fd, char text[SYSFS_TEXT_MAX])
{
	char link[PATH_LINK_SIZE];
	int reader = sys_open(path_link(fd, link), O_RDONLY | O_CLOEXEC);
	ssize_t length = reader < 0 ? -1 : sys_read(reader, text, SYSFS_TEXT_MAX);

	sys_close(reader);
	if (length > 0 && (ftruncate(fd, 0) < 0 || syscall(SYS_lseek, fd, 0, SEEK_SET) < 0))
		return -1;
	return length;
}

int attribute_store(int fd)
{
	char buffer[PATH_MAX], text[SYSFS_TEXT_MAX];
	const char *name = target_of(fd, buffer);
	ssize_t length = name ? take_text(fd, text) : 0;
	struct path path;
	int error;

	if (length <= 0)
		return (int)length;
	path_find(&path, AT_FDCWD, name);
	if (!path_is(&path, SYSFS_ATTRIBUTE) || !path.place.entry.item->store)
		return fail_with(ENODEV);
	signals_defer();
	error = sysfs_store(&path.place.entry, ml_span(text, (size_t)length));
	signals_resume();
	return error ? fail_with(error) : 0;
}

static void store_all(void)
{
	for (int fd = 0; fd <= highest_writer; fd++)
		attribute_store(fd);
}

EXPORT int fflush(FILE *stream)
{
	int result = NEXT(fflush)(stream);

	if (!attribute_writer_seen || result != 0)
		return result;
	if (stream)
		return attribute_store(fileno(stream)) < 0 ? EOF : 0;
	store_all();
	return 0;
}

void attribute_flush_stream(FILE *stream)
{
	char buffer[PATH_MAX];

	if (attribute_writer_seen && target_of(fileno(stream), buffer))
		fflush(stream);
}

/* As in `hostname >node_desc`. */
__attribute__((constructor)) static void check_inherited_output(void)
{
	char buffer[PATH_MAX];

	if (target_of(STDOUT_FILENO, buffer))
		attribute_writer_seen = true;
}

/* exit() flushes the streams only after this. */
__attribute__((destructor)) static void store_at_exit(void)
{
	if (attribute_writer_seen) {
		NEXT(fflush)(NULL);
		store_all();
	}
}
