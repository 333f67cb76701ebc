// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/host/export.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "sim/fabric/sys.h"

static bool file_holds(const char *path, const char *text)
{
	char old[SYSFS_TEXT_MAX + 1];

	return sys_read_text(path, old, sizeof(old)) && strcmp(old, text) == 0;
}

static int replace_file(const char *path, const char *scratch, const char *text, size_t length)
{
	char draft[PATH_MAX];
	int fd, cause;
	bool written;

	snprintf(draft, sizeof(draft), "%s/.draft-XXXXXX", scratch);
	fd = mkostemp(draft, O_CLOEXEC);
	if (fd < 0)
		return -1;
	written = fchmod(fd, 0444) == 0 && sys_pwrite_all(fd, text, length, 0);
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

	return file_holds(path, text) ? 0 : replace_file(path, scratch, text, length);
}

/* @path grows and shrinks in place. On failure it names the file. */
static int write_tree(const struct sysfs_entry *entry, char path[PATH_MAX], unsigned int levels,
		      const char *scratch)
{
	struct sysfs_listing listing = sysfs_list(entry);
	size_t length = strlen(path);
	struct sysfs_entry child;

	if (entry->item->type != SYSFS_DIRECTORY)
		return write_file(entry, path, scratch);
	if (length + SYSFS_NAME_MAX >= PATH_MAX)
		return fail_with(ENAMETOOLONG);
	if (mkdir(path, 0755) < 0 && errno != EEXIST)
		return -1;
	path[length] = '/';
	while (levels && sysfs_next(&listing, &child, path + length + 1)) {
		if (write_tree(&child, path, levels - 1, scratch) < 0)
			return -1;
	}
	return 0;
}

int sysfs_write(const struct sysfs_entry *entry, const char *path, unsigned int levels,
		const char *scratch, struct ml_error *error)
{
	char place[PATH_MAX];

	snprintf(place, sizeof(place), "%s", path);
	if (write_tree(entry, place, levels, scratch) < 0)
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
	return sysfs_write(&sys, directory, SYSFS_ALL_LEVELS, directory, error);
}
