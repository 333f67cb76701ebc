// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/host/export.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "sim/fabric/sys.h"

struct sysfs_writer {
	char path[PATH_MAX]; /* grows and shrinks in place; on failure it names the file */
	size_t root_length;  /* what follows in @path is the name within the tree */
	const char *scratch;
	bool omits_unreadable;
};

static bool file_holds(const char *path, const char *text, size_t length)
{
	int fd = sys_open(path, O_RDONLY | O_CLOEXEC);
	char old[SYSFS_TEXT_MAX + 1];
	bool same = fd >= 0 && sys_read(fd, old, sizeof(old)) == (ssize_t)length &&
		    memcmp(old, text, length) == 0;

	sys_close(fd);
	return same;
}

static int replace_file(const struct sysfs_writer *writer, const char *text, size_t length,
			mode_t mode)
{
	char draft[PATH_MAX];
	int fd, cause;
	bool written;

	snprintf(draft, sizeof(draft), "%s/.draft-XXXXXX", writer->scratch);
	fd = mkostemp(draft, O_CLOEXEC);
	if (fd < 0)
		return -1;
	written = fchmod(fd, mode) == 0 && sys_pwrite_all(fd, text, length, 0);
	if (close(fd) == 0 && written && rename(draft, writer->path) == 0)
		return 0;
	cause = errno;
	unlink(draft);
	errno = cause;
	return -1;
}

static int write_file(const struct sysfs_writer *writer, const struct sysfs_entry *entry)
{
	char text[SYSFS_TEXT_MAX];
	int length = sysfs_is(entry, SYSFS_ATTRIBUTE) ? sysfs_read(entry, text) : 0;

	if (length == SYSFS_UNREADABLE && writer->omits_unreadable)
		return unlink(writer->path) == 0 || errno == ENOENT ? 0 : -1;
	if (length == SYSFS_UNREADABLE)
		length = 0;
	if (file_holds(writer->path, text, (size_t)length))
		return 0;
	return replace_file(writer, text, (size_t)length, entry->item->store ? 0644 : 0444);
}

static int write_link(const struct sysfs_writer *writer, const struct sysfs_entry *entry)
{
	char name[SYSFS_TEXT_MAX], text[SYSFS_TEXT_MAX], old[SYSFS_TEXT_MAX];

	/* Every link is below /sys, which an export calls by another name. */
	snprintf(name, sizeof(name), "/sys%s", writer->path + writer->root_length);
	sysfs_read_link(entry, name, text);
	if (sys_read_link(writer->path, old, sizeof(old))) {
		if (strcmp(old, text) == 0)
			return 0;
		unlink(writer->path);
	} else if (errno == EINVAL) {
		return fail_with(EEXIST);
	}
	/* Another process may be making the same link. */
	return symlink(text, writer->path) == 0 || errno == EEXIST ? 0 : -1;
}

static int write_tree(struct sysfs_writer *writer, const struct sysfs_entry *entry, bool whole)
{
	struct sysfs_listing listing = sysfs_list(entry);
	size_t length = strlen(writer->path);
	struct sysfs_entry child;

	if (sysfs_is(entry, SYSFS_LINK))
		return write_link(writer, entry);
	if (!sysfs_is_directory(entry))
		return write_file(writer, entry);
	if (length + SYSFS_NAME_MAX >= PATH_MAX)
		return fail_with(ENAMETOOLONG);
	if (mkdir(writer->path, 0755) < 0 && errno != EEXIST)
		return -1;
	writer->path[length] = '/';
	while (whole && sysfs_next(&listing, &child, writer->path + length + 1)) {
		if (write_tree(writer, &child, true) < 0)
			return -1;
	}
	return 0;
}

static int write_or_fail(struct sysfs_writer *writer, const struct sysfs_entry *entry, bool whole,
			 struct ml_error *error)
{
	if (write_tree(writer, entry, whole) < 0)
		return ml_fail(error, "cannot write %s: %s", writer->path, strerror(errno));
	return 0;
}

/* Makes the directories of @path that follow its first @known bytes. */
static void make_parents(char *path, size_t known)
{
	for (char *slash = strchr(path + known, '/'); slash; slash = strchr(slash + 1, '/')) {
		*slash = '\0';
		mkdir(path, 0755);
		*slash = '/';
	}
}

/* Where the simulated @path is in the mirror that the programs of @host share. */
static int mirror_path(const struct host *host, const char *path, char real[PATH_MAX],
		       struct ml_error *error)
{
	const struct host_device *first = &host->devices[0];

	if (snprintf(real, PATH_MAX, "%s" SYSFS_MIRROR_PREFIX "%u-%s%s", host->fabric->directory,
		     first->node->index, first->name, path) < PATH_MAX)
		return 0;
	return ml_fail(error, "cannot write in %s: %s", host->fabric->directory,
		       strerror(ENAMETOOLONG));
}

/* Brings @entry, which is at @path, up to date in the mirror; if @whole, all below it too. */
static int mirror(const struct host *host, const struct sysfs_entry *entry, const char *path,
		  bool whole, char real[PATH_MAX], struct ml_error *error)
{
	struct sysfs_writer writer = { .scratch = host->fabric->directory };
	size_t root_length;

	if (mirror_path(host, path, real, error) < 0)
		return -1;
	root_length = strlen(real) - strlen(path);
	writer.root_length = root_length + strlen("/sys");
	stpcpy(writer.path, real);
	if (!sys_exists(real))
		make_parents(writer.path, root_length);
	else if (!whole && sysfs_is_directory(entry))
		return 0;
	return write_or_fail(&writer, entry, whole, error);
}

int sysfs_mirror(const struct host *host, const struct sysfs_place *place, char real[PATH_MAX],
		 struct ml_error *error)
{
	return mirror(host, &place->entry, place->path, false, real, error);
}

/* Processes may do this at the same time: each file appears whole, and the mark comes last. */
int sysfs_mirror_whole(const struct host *host, struct ml_error *error)
{
	const struct sysfs_entry top = { .item = &sysfs_root, .host = host };
	char mark[PATH_MAX], root[PATH_MAX];

	if (mirror_path(host, "/whole", mark, error) < 0)
		return -1;
	if (sys_exists(mark))
		return 0;
	if (mirror(host, &top, "", true, root, error) < 0)
		return -1;
	mkdir(mark, 0700);
	return 0;
}

bool sysfs_unmirror(const char *directory, char *name)
{
	size_t length = strlen(directory);
	const char *rest;

	if (directory[0] != '/' || strncmp(name, directory, length) != 0 ||
	    strncmp(name + length, SYSFS_MIRROR_PREFIX, strlen(SYSFS_MIRROR_PREFIX)) != 0)
		return false;
	rest = strchr(name + length + 1, '/');
	if (!rest)
		return false;
	memmove(name, rest, strlen(rest) + 1);
	return true;
}

int sysfs_export(struct fabric *fabric, struct node *node, const char *directory,
		 struct ml_error *error)
{
	struct sysfs_writer writer = {
		.root_length = strlen(directory),
		.scratch = directory,
		.omits_unreadable = true,
	};
	struct sysfs_place sys;
	struct host host;

	host_init(&host, fabric, node);
	sysfs_resolve(&host, "/sys", true, &sys);
	snprintf(writer.path, PATH_MAX, "%s", directory);
	return write_or_fail(&writer, &sys.entry, true, error);
}
