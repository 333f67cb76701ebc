// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/preload/path.h"

#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#include "sim/host/export.h"
#include "sim/preload/attach.h"
#include "sim/preload/intercept.h"
#include "sim/preload/signals.h"

/* For the kernel to answer ENOENT, and ENOTDIR. */
#define NOWHERE "/proc/self/madlab"
#define BELOW_A_FILE ANY_DEVICE "/madlab"

/* Until the process holds a directory of the tree, few relative paths need a closer look. */
static atomic_bool tree_entered;

/* To a program such as `rm -r` the mirror is plain files: it must not be led into the real /dev. */
static atomic_bool walks_fabric_folder;

bool path_tree_entered(void)
{
	return tree_entered;
}

bool path_unmirror(char *name)
{
	return sysfs_unmirror(attached_directory(), name);
}

const char *path_link(int fd, char link[PATH_LINK_SIZE])
{
	snprintf(link, PATH_LINK_SIZE, "/proc/self/fd/%d", fd);
	return link;
}

bool path_of_descriptor(int fd, char name[PATH_MAX])
{
	char link[PATH_LINK_SIZE];

	if (fd == AT_FDCWD)
		return syscall(SYS_getcwd, name, PATH_MAX) > 0 && name[0] == '/';
	return sys_read_link(path_link(fd, link), name, PATH_MAX) && name[0] == '/';
}

static bool starts_with_part(const char *name, const char *part)
{
	const char *rest = after_prefix(name, part);

	return rest && (!*rest || *rest == '/');
}

__attribute__((constructor)) static void check_inherited_directory(void)
{
	char name[PATH_MAX];
	int saved = errno;

	if (path_of_descriptor(AT_FDCWD, name) &&
	    (path_unmirror(name) || starts_with_part(name, "/sys") || strcmp(name, "/dev") == 0))
		tree_entered = true;
	errno = saved;
}

bool path_may_be_in_tree(const char *name)
{
	const char *first;

	if (!name || !name[0])
		return false;
	first = name + strspn(name, "/");
	return (name[0] != '/' && tree_entered) || starts_with_part(first, "sys") ||
	       starts_with_part(first, "dev") || strstr(name, "infiniband");
}

/* Whether @name is a shared directory that the machine has. */
static bool is_machines_own(const char *name, struct sysfs_place *place)
{
	bool is_shared;

	sysfs_resolve(NULL, name, true, place);
	is_shared = sysfs_is(&place->entry, SYSFS_SHARED);
	place->entry.item = NULL;
	return is_shared && NEXT(access)(name, F_OK) == 0;
}

/* Makes @name absolute in path->buffer, as the tree would have it. */
static bool join(struct path *path, int directory, const char *name, bool *from_mirror)
{
	size_t length;

	if (!path_of_descriptor(directory, path->buffer))
		return false;
	*from_mirror = path_unmirror(path->buffer);
	if (*from_mirror && (!tree_entered || is_machines_own(path->buffer, &path->place)))
		walks_fabric_folder = true;
	if (*from_mirror && walks_fabric_folder)
		return false;
	length = strlen(path->buffer);
	return (size_t)snprintf(path->buffer + length, PATH_MAX - length, "/%s", name) <
	       PATH_MAX - length;
}

/* A program that reads only the machine's own part of /sys is spared opening the fabric. */
static void find_place(struct sysfs_place *place, const char *name, bool follow)
{
	const struct host *host = attached_host_if_open();

	sysfs_resolve(host, name, follow, place);
	if (!place->needs_host)
		return;
	host = place->rerouted ? attached_host() : attached_host_quietly();
	if (host) {
		sysfs_resolve(host, name, follow, place);
	} else if (place->rerouted) {
		place->entry.item = NULL;
		place->error = ENOENT;
	}
}

static bool locate(struct path *path, int directory, const char *name, int flags)
{
	bool from_mirror = false;

	if (name[0] != '/' && !join(path, directory, name, &from_mirror))
		return false;
	find_place(&path->place, name[0] == '/' ? name : path->buffer, !(flags & PATH_NOFOLLOW));
	if (from_mirror && path->place.path[1])
		path->place.rerouted = true;
	return true;
}

static int make_whole_mirror(const struct host *host, struct ml_error *error)
{
	static atomic_bool made;

	if (!made && sysfs_mirror_whole(host, error) < 0)
		return -1;
	made = true;
	return 0;
}

/* A program that names one attribute, or lists one directory, is spared the hundreds of others. */
static const char *in_mirror(struct path *path, const struct host *host, int flags)
{
	bool needs_all = sysfs_is_directory(&path->place.entry) && !(flags & PATH_ALONE);
	struct ml_error error;

	if ((needs_all && make_whole_mirror(host, &error) < 0) ||
	    sysfs_mirror(host, &path->place, path->buffer, &error) < 0) {
		complain_once(error.message);
		return NOWHERE;
	}
	tree_entered = true;
	return path->buffer;
}

/* A shared directory is the machine's own, unless the machine has none. */
static const char *resolve_shared(struct path *path, const char *real, int flags)
{
	const struct host *host;

	if (!path->place.path[1])
		return real;
	tree_entered = true;
	if (NEXT(access)(path->place.path, F_OK) == 0)
		return real;
	host = attached_host_quietly();
	return host ? in_mirror(path, host, flags) : real;
}

static const char *resolve_in_tree(struct path *path, int directory, const char *name, int flags)
{
	const struct sysfs_place *place = &path->place;

	if (!locate(path, directory, name, flags))
		return name;
	if (path_is(path, SYSFS_SHARED))
		return resolve_shared(path, place->rerouted ? place->path : name, flags);
	if (!place->entry.item && !place->error)
		return place->rerouted ? place->path : name;
	path->simulated = true;
	if (place->error)
		return place->error == ENOTDIR ? BELOW_A_FILE : NOWHERE;
	return path_is(path, SYSFS_CHARDEV) ? ANY_DEVICE
					    : in_mirror(path, place->entry.host, flags);
}

const char *path_resolve(struct path *path, int directory, const char *name, int flags)
{
	path->real = name;
	path->simulated = false;
	path->place.entry.item = NULL;
	if (path_may_be_in_tree(name)) {
		int saved = errno;

		signals_defer();
		path->real = resolve_in_tree(path, directory, name, flags);
		signals_resume();
		errno = saved;
	}
	return path->real;
}

void path_find(struct path *path, int directory, const char *name)
{
	int saved = errno;

	path->place.entry.item = NULL;
	if (path_may_be_in_tree(name))
		locate(path, directory, name, 0);
	errno = saved;
}
