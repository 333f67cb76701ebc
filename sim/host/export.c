// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/host/export.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static bool file_holds(const char *path, const char *text, size_t length)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	char old[SYSFS_TEXT_MAX];
	bool same;

	if (fd < 0)
		return false;
	same = read(fd, old, sizeof(old)) == (ssize_t)length && memcmp(old, text, length) == 0;
	close(fd);
	return same;
}

static int replace_file(const char *path, const char *scratch, const char *text, size_t length)
{
	char draft[PATH_MAX];
	int fd, cause;
	bool written;

	snprintf(draft, sizeof(draft), "%s/.draft-%d", scratch, gettid());
	fd = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0444);
	if (fd < 0)
		return -1;
	errno = ENOSPC; /* what a short write means */
	written = write(fd, text, length) == (ssize_t)length;
	if (close(fd) == 0 && written && rename(draft, path) == 0)
		return 0;
	cause = errno;
	unlink(draft);
	errno = cause;
	return -1;
}

/* A device file is an empty placeholder. */
static int write_file(const struct sysfs_entry *entry, const char *path, const char *scratch)
{
	char text[SYSFS_TEXT_MAX] = "";
	size_t length = entry->item->type == SYSFS_ATTRIBUTE ? sysfs_read(entry, text) : 0;

	return file_holds(path, text, length) ? 0 : replace_file(path, scratch, text, length);
}

/* @path grows and shrinks in place. On failure it names the file. */
static int write_tree(const struct sysfs_entry *entry, char path[PATH_MAX], const char *scratch)
{
	struct sysfs_listing listing = sysfs_list(entry);
	size_t length = strlen(path);
	struct sysfs_entry child;

	if (entry->item->type != SYSFS_DIRECTORY)
		return write_file(entry, path, scratch);
	if (length + SYSFS_NAME_MAX >= PATH_MAX) {
		errno = ENAMETOOLONG;
		return -1;
	}
	if (mkdir(path, 0755) < 0 && errno != EEXIST)
		return -1;
	path[length] = '/';
	while (sysfs_next(&listing, &child, path + length + 1)) {
		if (write_tree(&child, path, scratch) < 0)
			return -1;
	}
	return 0;
}

int sysfs_write(const struct sysfs_entry *entry, const char *path, const char *scratch,
		struct ml_error *error)
{
	char place[PATH_MAX];

	snprintf(place, sizeof(place), "%s", path);
	if (write_tree(entry, place, scratch) < 0)
		return ml_fail(error, "cannot write %s: %s", place, strerror(errno));
	return 0;
}

int sysfs_export(struct fabric *fabric, struct node *node, const char *directory,
		 struct ml_error *error)
{
	struct sysfs_entry sys;
	struct host host;

	host_init(&host, fabric, node);
	sysfs_lookup(&host, "/sys", &sys);
	return sysfs_write(&sys, directory, directory, error);
}
