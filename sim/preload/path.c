// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/preload/path.h"

#include <stdio.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "sim/host/export.h"
#include "sim/preload/attach.h"
#include "sim/preload/intercept.h"
#include "sim/preload/signals.h"

#define MIRROR_PREFIX "/host-"
#define DELETED_SUFFIX " (deleted)"

/* For the kernel to answer ENOENT. */
#define NOWHERE "/proc/self/madlab"

/* Until the process holds a directory in the mirror, a relative path needs no closer look. */
static bool mirror_entered;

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

static void note_mirror_entered(void)
{
	__atomic_store_n(&mirror_entered, true, __ATOMIC_RELAXED);
}

static bool may_be_in_mirror(void)
{
	return __atomic_load_n(&mirror_entered, __ATOMIC_RELAXED);
}

__attribute__((constructor)) static void check_inherited_directory(void)
{
	char name[PATH_MAX];
	int saved = errno;

	if (name_of_descriptor(AT_FDCWD, name) && path_unmirror(name))
		note_mirror_entered();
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
	static bool made;
	struct sysfs_entry top;
	char mark[PATH_MAX + 8];

	if (__atomic_load_n(&made, __ATOMIC_RELAXED))
		return 0;
	snprintf(mark, sizeof(mark), "%s/whole", root);
	sysfs_lookup(host, "/", &top);
	if (NEXT(access)(mark, F_OK) < 0) {
		if (sysfs_write(&top, root, attached_directory(), error) < 0)
			return -1;
		mkdir(mark, 0700);
	}
	__atomic_store_n(&made, true, __ATOMIC_RELAXED);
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

/* A program that names one attribute is spared the hundreds of others. */
static int mirror_attribute(struct path *path, size_t root_length, struct ml_error *error)
{
	if (NEXT(access)(path->buffer, F_OK) < 0)
		make_parents(path->buffer, root_length);
	return sysfs_write(&path->entry, path->buffer, attached_directory(), error);
}

/* Turns the simulated name in path->buffer into that of its mirror. */
static const char *reflect(struct path *path, const struct host *host)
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
		result = mirror_attribute(path, root_length, &error);
	else
		result = make_mirror(host, root, &error);
	if (result < 0) {
		complain_once(error.message);
		return NOWHERE;
	}
	note_mirror_entered();
	return path->buffer;
}

static const char *resolve_closely(struct path *path, int directory, const char *name)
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
	return path_is_device(path) ? ANY_DEVICE : reflect(path, host);
}

const char *path_resolve(struct path *path, int directory, const char *name)
{
	path->real = name;
	path->simulated = false;
	path->entry.item = NULL;
	if (name && name[0] &&
	    (strstr(name, "infiniband") || (name[0] != '/' && may_be_in_mirror()))) {
		int saved = errno;

		signals_defer();
		path->real = resolve_closely(path, directory, name);
		signals_resume();
		errno = saved;
	}
	return path->real;
}

static void reopen_attribute(int fd, char name[PATH_MAX])
{
	char *suffix = strstr(name, DELETED_SUFFIX);
	struct path path;
	int fresh;

	if (suffix)
		*suffix = '\0';
	path_resolve(&path, AT_FDCWD, name);
	if (!path.entry.item || path.entry.item->type != SYSFS_ATTRIBUTE)
		return;
	fresh = NEXT(open)(path.real, O_RDONLY | O_CLOEXEC);
	if (fresh < 0)
		return;
	NEXT(dup3)(fresh, fd, NEXT(fcntl)(fd, F_GETFD) & FD_CLOEXEC ? O_CLOEXEC : 0);
	NEXT(close)(fresh);
}

void path_refresh_descriptor(int fd)
{
	char name[PATH_MAX];
	int saved = errno;

	if (may_be_in_mirror() && fd >= 0 && name_of_descriptor(fd, name) && path_unmirror(name))
		reopen_attribute(fd, name);
	errno = saved;
}
