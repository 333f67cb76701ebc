// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The calls that list directories. */
#include <dirent.h>
#include <glob.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sim/preload/attach.h"
#include "sim/preload/direct.h"
#include "sim/preload/intercept.h"
#include "sim/preload/path.h"

/* The directory that libibumad has open; its DIR pointer is the address of this. */
static THREAD_LOCAL struct {
	bool open;
	struct sysfs_listing listing;
} direct;

/* /sys/class or /dev while it is open: the simulated entries follow the real ones. */
static THREAD_LOCAL struct {
	DIR *stream;
	struct sysfs_listing listing;
} parent;

static THREAD_LOCAL struct dirent last_entry;

static bool start_listing(const struct host *host, const char *name, struct sysfs_listing *listing)
{
	struct sysfs_entry entry;

	if (!sysfs_lookup(host, name, &entry) || entry.item->type != SYSFS_DIRECTORY) {
		errno = ENOENT;
		return false;
	}
	*listing = sysfs_list(&entry);
	return true;
}

static struct dirent *next_entry(struct sysfs_listing *listing)
{
	struct sysfs_entry entry;

	if (!sysfs_next(listing, &entry, last_entry.d_name))
		return NULL;
	last_entry.d_ino = 1;
	last_entry.d_reclen = offsetof(struct dirent, d_name) + SYSFS_NAME_MAX;
	last_entry.d_type = entry.item->type == SYSFS_DIRECTORY ? DT_DIR : DT_REG;
	return &last_entry;
}

static bool is_parent(const char *name)
{
	static const char *const parents[] = { "/sys/class", "/sys/class/", "/dev", "/dev/" };

	for (size_t i = 0; i < ML_COUNT(parents); i++) {
		if (strcmp(name, parents[i]) == 0)
			return true;
	}
	return false;
}

EXPORT DIR *opendir(const char *name)
{
	const struct host *host =
		direct.open ? NULL : direct_host(__builtin_return_address(0), name);
	DIR *stream;

	if (host) {
		direct.open = start_listing(host, name, &direct.listing);
		return direct.open ? (DIR *)&direct : NULL;
	}
	stream = NEXT(opendir)(REAL_PATH(name));
	if (!stream || !is_parent(name))
		return stream;
	host = attached_host_quietly();
	if (host && start_listing(host, name, &parent.listing))
		parent.stream = stream;
	return stream;
}

static struct dirent *next_added_entry(DIR *stream)
{
	struct dirent *entry;
	int saved = errno;

	do
		entry = next_entry(&parent.listing);
	while (entry && NEXT(faccessat)(dirfd(stream), entry->d_name, F_OK, 0) == 0);
	errno = saved;
	return entry;
}

EXPORT struct dirent *readdir(DIR *stream)
{
	struct dirent *entry;

	if (stream == (DIR *)&direct)
		return next_entry(&direct.listing);
	entry = NEXT(readdir)(stream);
	if (!entry && stream == parent.stream)
		return next_added_entry(stream);
	return entry;
}
EXPORT_ALIAS(readdir64, readdir);

EXPORT int closedir(DIR *stream)
{
	if (stream == (DIR *)&direct) {
		direct.open = false;
		return 0;
	}
	if (stream == parent.stream)
		parent.stream = NULL;
	return NEXT(closedir)(stream);
}

typedef int filter_fn(const struct dirent *entry);
typedef int compare_fn(const struct dirent **a, const struct dirent **b);

static int discard(struct dirent **entries, int count)
{
	while (count--)
		free(entries[count]);
	free(entries);
	return fail_with(ENOMEM);
}

/* Not sorted: tools default to the first device, which is to be the chosen node. */
static int scan_directly(struct sysfs_listing *listing, struct dirent ***result, filter_fn *filter)
{
	struct dirent **entries = NULL, **grown, *entry;
	int count = 0, room = 0;

	while ((entry = next_entry(listing))) {
		if (filter && !filter(entry))
			continue;
		if (count == room) {
			room = 2 * room + 16;
			grown = reallocarray(entries, (size_t)room, sizeof(struct dirent *));
			if (!grown)
				return discard(entries, count);
			entries = grown;
		}
		entries[count] = malloc(entry->d_reclen);
		if (!entries[count])
			return discard(entries, count);
		memcpy(entries[count++], entry, entry->d_reclen);
	}
	*result = entries;
	return count;
}

EXPORT int scandir(const char *name, struct dirent ***entries, filter_fn *filter,
		   compare_fn *compare)
{
	const struct host *host = direct_host(__builtin_return_address(0), name);
	struct sysfs_listing listing;

	if (!host)
		return NEXT(scandir)(REAL_PATH(name), entries, filter, compare);
	if (!start_listing(host, name, &listing))
		return -1;
	return scan_directly(&listing, entries, filter);
}
EXPORT_ALIAS(scandir64, scandir);

static void *glob_opendir(const char *name)
{
	return opendir(name);
}

static struct dirent *glob_readdir(void *stream)
{
	return readdir(stream);
}

static void glob_closedir(void *stream)
{
	closedir(stream);
}

/* libc's glob() calls its own functions unless it is handed others. */
EXPORT int glob(const char *pattern, int flags, int (*on_error)(const char *, int), glob_t *matches)
{
	if (!(flags & GLOB_ALTDIRFUNC) && strstr(pattern, "infiniband")) {
		flags |= GLOB_ALTDIRFUNC;
		matches->gl_opendir = glob_opendir;
		matches->gl_readdir = glob_readdir;
		matches->gl_closedir = glob_closedir;
		matches->gl_stat = stat;
		matches->gl_lstat = lstat;
	}
	return NEXT(glob)(pattern, flags, on_error, matches);
}
EXPORT_ALIAS(glob64, glob);
