// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/preload/path.h"

#include <stdatomic.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sim/host/export.h"
#include "sim/preload/attach.h"
#include "sim/preload/intercept.h"
#include "sim/preload/signals.h"

#define MIRROR_PREFIX "/host-"
#define MEMFD_PREFIX "/memfd:"
#define DELETED_SUFFIX " (deleted)"

/* For the kernel to answer ENOENT. */
#define NOWHERE "/proc/self/madlab"

/* Until the process holds a directory in the mirror, a relative path needs no closer look. */
static atomic_bool mirror_entered;
static atomic_bool copy_opened;

/* Once the process has needed an attribute's mirror, copies and partial mirrors save nothing. */
static atomic_bool attribute_mirrored;

static const char *after_prefix(const char *text, const char *prefix)
{
	size_t length = strlen(prefix);

	return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

bool path_unmirror(char *name)
{
	const char *directory = attached_directory();
	const char *rest;

	if (directory[0] != '/')
		return false;
	rest = after_prefix(name, directory);
	if (rest)
		rest = after_prefix(rest, MIRROR_PREFIX);
	if (rest)
		rest = strchr(rest, '/');
	if (!rest)
		return false;
	memmove(name, rest, strlen(rest) + 1);
	return true;
}

static bool name_of_descriptor(int fd, char name[PATH_MAX])
{
	char link[32];
	long length;

	if (fd == AT_FDCWD)
		return syscall(SYS_getcwd, name, PATH_MAX) > 0 && name[0] == '/';
	snprintf(link, sizeof(link), "/proc/self/fd/%d", fd);
	length = syscall(SYS_readlinkat, AT_FDCWD, link, name, PATH_MAX - 1);
	name[length > 0 ? length : 0] = '\0';
	return name[0] == '/';
}

__attribute__((constructor)) static void check_inherited_directory(void)
{
	char name[PATH_MAX];
	int saved = errno;

	if (name_of_descriptor(AT_FDCWD, name) && path_unmirror(name))
		mirror_entered = true;
	errno = saved;
}

/* Appends @name to the absolute path in @whole, without ".", ".." or repeated slashes. */
static bool append_normalized(char whole[PATH_MAX], const char *name)
{
	size_t length = strcmp(whole, "/") == 0 ? 0 : strlen(whole);

	for (name += strspn(name, "/"); *name; name += strspn(name, "/")) {
		size_t part = strcspn(name, "/");

		if (part == 2 && name[0] == '.' && name[1] == '.') {
			const char *slash = memrchr(whole, '/', length);

			length = slash ? (size_t)(slash - whole) : 0;
		} else if (part != 1 || name[0] != '.') {
			if (length + part + 2 > PATH_MAX)
				return false;
			whole[length++] = '/';
			memcpy(whole + length, name, part);
			length += part;
		}
		name += part;
	}
	if (length == 0)
		whole[length++] = '/';
	whole[length] = '\0';
	return true;
}

static bool is_simulated(const char *name)
{
	const char *rest = after_prefix(name, DEVICE_DIRECTORY);

	return after_prefix(name, SYSFS_PREFIX) || (rest && (!*rest || *rest == '/'));
}

/* Processes may do this at the same time: each file appears whole, and the mark comes last. */
static int make_mirror(const struct host *host, const char *root, struct ml_error *error)
{
	static atomic_bool made;
	struct sysfs_entry top;
	char mark[PATH_MAX + 8];

	if (made)
		return 0;
	snprintf(mark, sizeof(mark), "%s/whole", root);
	sysfs_lookup(host, "/", &top);
	if (NEXT(access)(mark, F_OK) < 0) {
		if (sysfs_write(&top, root, SYSFS_ALL_LEVELS, attached_directory(), error) < 0)
			return -1;
		mkdir(mark, 0700);
	}
	made = true;
	return 0;
}

/* Makes the directories of @name that follow its first @known bytes. */
static void make_parents(char *name, size_t known)
{
	for (char *slash = strchr(name + known, '/'); slash; slash = strchr(slash + 1, '/')) {
		*slash = '\0';
		mkdir(name, 0755);
		*slash = '/';
	}
}

/* A program that names one attribute, or lists one directory, is spared the hundreds of others. */
static int mirror_entry(struct path *path, size_t root_length, struct ml_error *error)
{
	if (NEXT(access)(path->buffer, F_OK) < 0)
		make_parents(path->buffer, root_length);
	return sysfs_write(&path->entry, path->buffer, 1, attached_directory(), error);
}

/* Turns the simulated name in path->buffer into that of its mirror. */
static const char *reflect(struct path *path, const struct host *host, bool listing_only)
{
	struct ml_error error;
	char root[PATH_MAX];
	int result;
	size_t length = strlen(path->buffer);
	size_t root_length = (size_t)snprintf(root, sizeof(root), "%s" MIRROR_PREFIX "%u-%s",
					      attached_directory(), host->devices[0].node->index,
					      host->devices[0].name);

	if (root_length + length >= PATH_MAX)
		return NOWHERE;
	memmove(path->buffer + root_length, path->buffer, length + 1);
	memcpy(path->buffer, root, root_length);
	if (path->entry.item->type == SYSFS_ATTRIBUTE)
		attribute_mirrored = true;
	if (path->entry.item->type == SYSFS_ATTRIBUTE || (listing_only && !attribute_mirrored))
		result = mirror_entry(path, root_length, &error);
	else
		result = make_mirror(host, root, &error);
	if (result < 0) {
		complain_once(error.message);
		return NOWHERE;
	}
	mirror_entered = true;
	return path->buffer;
}

static const char *resolve_closely(struct path *path, int directory, const char *name,
				   bool listing_only)
{
	bool from_mirror = false;
	const struct host *host;

	strcpy(path->buffer, "/");
	if (name[0] != '/') {
		if (!name_of_descriptor(directory, path->buffer))
			return name;
		from_mirror = path_unmirror(path->buffer);
	}
	if (!append_normalized(path->buffer, name))
		return name;
	if (!is_simulated(path->buffer)) {
		/* The kernel cannot follow ".." out of a simulated directory. */
		bool climbs_out = is_simulated(name) && strstr(name, "infiniband/..");

		return from_mirror || climbs_out ? path->buffer : name;
	}

	path->simulated = true;
	host = attached_host();
	if (!host || !sysfs_lookup(host, path->buffer, &path->entry)) {
		path->entry.item = NULL;
		return NOWHERE;
	}
	return path_is_device(path) ? ANY_DEVICE : reflect(path, host, listing_only);
}

static const char *resolve(struct path *path, int directory, const char *name, bool listing_only)
{
	path->real = name;
	path->simulated = false;
	path->entry.item = NULL;
	if (name && name[0] && (strstr(name, "infiniband") || (name[0] != '/' && mirror_entered))) {
		int saved = errno;

		signals_defer();
		path->real = resolve_closely(path, directory, name, listing_only);
		signals_resume();
		errno = saved;
	}
	return path->real;
}

const char *path_resolve(struct path *path, int directory, const char *name)
{
	return resolve(path, directory, name, false);
}

const char *path_resolve_listing(struct path *path, const char *name)
{
	return resolve(path, AT_FDCWD, name, true);
}

bool path_find(const char *name, enum sysfs_type type, struct sysfs_entry *entry)
{
	const struct host *host = name && is_simulated(name) ? attached_host() : NULL;

	return host && sysfs_lookup(host, name, entry) && entry->item->type == type;
}

int path_open_copy(const char *name)
{
	char text[SYSFS_TEXT_MAX];
	struct sysfs_entry entry;
	size_t length;
	int fd;

	if (attribute_mirrored || !path_find(name, SYSFS_ATTRIBUTE, &entry))
		return -1;
	signals_defer();
	length = sysfs_read(&entry, text);
	signals_resume();
	copy_opened = true;
	fd = memfd_create(name, 0);
	if (fd >= 0 && sys_pwrite_all(fd, text, length, 0))
		return fd;
	sys_close(fd);
	return -1;
}

static void reopen_attribute(int fd, char *name)
{
	char *suffix = strstr(name, DELETED_SUFFIX);
	struct path path;
	int fresh;

	if (suffix)
		*suffix = '\0';
	path_resolve(&path, AT_FDCWD, name);
	if (!path.entry.item || path.entry.item->type != SYSFS_ATTRIBUTE)
		return;
	fresh = sys_open(path.real, O_RDONLY | O_CLOEXEC);
	if (fresh < 0)
		return;
	NEXT(lseek)(fresh, NEXT(lseek)(fd, 0, SEEK_CUR), SEEK_SET);
	NEXT(dup3)(fresh, fd, NEXT(fcntl)(fd, F_GETFD) & FD_CLOEXEC ? O_CLOEXEC : 0);
	sys_close(fresh);
}

void path_refresh_descriptor(int fd)
{
	char name[PATH_MAX];
	int saved = errno;

	if ((mirror_entered || copy_opened) && fd >= 0 && name_of_descriptor(fd, name)) {
		if (after_prefix(name, MEMFD_PREFIX SYSFS_PREFIX))
			reopen_attribute(fd, name + strlen(MEMFD_PREFIX));
		else if (path_unmirror(name))
			reopen_attribute(fd, name);
	}
	errno = saved;
}
