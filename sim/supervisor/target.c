// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/supervisor/target.h"

#include <stdio.h>

#include "sim/fabric/sys.h"
#include "sim/host/export.h"

/* Most paths are settled without a look at the caller's environment. */
static void resolve(struct sysfs_place *place, const struct caller *caller, const char *path,
		    bool follow)
{
	const struct host *host;
	struct ml_error error;

	sysfs_resolve(NULL, path, follow, place);
	if (!place->needs_host && !sysfs_is(&place->entry, SYSFS_SHARED))
		return;
	host = caller_host(caller, &error);
	if (host) {
		sysfs_resolve(host, path, follow, place);
		return;
	}
	place->entry.item = NULL;
	if (place->rerouted) {
		caller_complain(caller, error.message);
		place->error = ENOENT;
	}
}

static bool is_machines_own(const struct sysfs_place *place)
{
	return sysfs_is(&place->entry, SYSFS_SHARED) && access(place->path, F_OK) == 0;
}

/*
 * The path of the caller's @fd, as the tree has it. To a program such as `rm -r` that walks down
 * from the fabric's folder, the mirror is plain files: it must not be led into the real /dev.
 */
static bool name_descriptor(struct call_target *target, const struct caller *caller, int fd,
			    char path[PATH_MAX])
{
	const struct host *host;
	struct ml_error error;

	target->is_mirrored = false;
	if (!caller_descriptor_path(caller, fd, path))
		return false;
	host = strstr(path, SYSFS_MIRROR_PREFIX) ? caller_host(caller, &error) : NULL;
	if (!host || !sysfs_unmirror(host->fabric->directory, path))
		return true;
	target->is_mirrored = true;
	sysfs_resolve(NULL, without_deleted_suffix(path), true, &target->place);
	return !is_machines_own(&target->place);
}

long call_target_find(struct call_target *target, const struct caller *caller, int directory,
		      const char *name, bool follow)
{
	struct sysfs_place *place = &target->place;
	char path[2 * PATH_MAX] = "";

	target->is_mirrored = false;
	if (!name[0] || (name[0] != '/' && !name_descriptor(target, caller, directory, path)))
		return CALL_CONTINUE;
	stpcpy(stpcpy(strchr(path, '\0'), "/"), name);
	resolve(place, caller, path, follow);
	if (place->error)
		return -place->error;
	if (place->rerouted || (target->is_mirrored && place->path[1]))
		return 0;
	return place->entry.item && !is_machines_own(place) ? 0 : CALL_CONTINUE;
}

bool call_target_of_descriptor(struct call_target *target, const struct caller *caller, int fd)
{
	char path[PATH_MAX];

	if (fd < 0 || !name_descriptor(target, caller, fd, path))
		return false;
	resolve(&target->place, caller, path, true);
	return target->place.entry.item && target->place.entry.item != &sysfs_root;
}

const char *call_target_real(struct call_target *target, const struct caller *caller)
{
	const struct sysfs_place *place = &target->place;
	struct ml_error error;

	if (!place->entry.item || is_machines_own(place))
		return place->path;
	if (sysfs_is(&place->entry, SYSFS_CHARDEV))
		return "/dev/null";
	if (sysfs_mirror(place->entry.host, place, target->real, &error) < 0) {
		caller_complain(caller, error.message);
		return NULL;
	}
	return target->real;
}
