// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The calls that list directories. */
#include <dirent.h>
#include <glob.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sim/preload/attach.h"
#include "sim/preload/intercept.h"
#include "sim/preload/path.h"

/* An open directory whose real entries are followed by simulated ones. */
struct extended_stream {
	DIR *stream;
	struct sysfs_listing listing;
};

static THREAD_LOCAL struct extended_stream parent;  /* /sys/class or /dev */
static THREAD_LOCAL struct extended_stream devices; /* only "." and ".." come from the mirror */
static THREAD_LOCAL struct dirent last_entry;

/* Tools default to the first device, which is to be the chosen node: the order is the host's. */
static bool lists_devices(const struct sysfs_entry *directory)
{
	return directory->item->children->named_by_device;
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
	struct path path;
	DIR *stream = NEXT(opendir)(path_resolve_listing(&path, name));
	const struct host *host = stream && is_parent(name) ? attached_host_quietly() : NULL;

	if (host && sysfs_lookup(host, name, &path.entry))
		parent = (struct extended_stream){ stream, sysfs_list(&path.entry) };
	else if (stream && path.entry.item && lists_devices(&path.entry))
		devices = (struct extended_stream){ stream, sysfs_list(&path.entry) };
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

	do
		entry = NEXT(readdir)(stream);
	while (entry && stream == devices.stream && entry->d_name[0] != '.');
	if (!entry && stream == devices.stream)
		return next_entry(&devices.listing);
	if (!entry && stream == parent.stream)
		return next_added_entry(stream);
	return entry;
}
EXPORT_ALIAS(readdir64, readdir);

EXPORT void rewinddir(DIR *stream)
{
	if (stream == parent.stream)
		parent.listing = sysfs_list(&parent.listing.directory);
	if (stream == devices.stream)
		devices.listing = sysfs_list(&devices.listing.directory);
	NEXT(rewinddir)(stream);
}

EXPORT int closedir(DIR *stream)
{
	if (stream == parent.stream)
		parent.stream = NULL;
	if (stream == devices.stream)
		devices.stream = NULL;
	return NEXT(closedir)(stream);
}

typedef int filter_fn(const struct dirent *entry);
typedef int compare_fn(const struct dirent **a, const struct dirent **b);

struct scan {
	struct dirent **entries;
	int count;
	bool failed;
};

static void scan_add(struct scan *scan, const struct dirent *entry, filter_fn *filter)
{
	struct dirent **entries, *copy;

	if (filter && !filter(entry))
		return;
	entries = reallocarray(scan->entries, scan->count + 1UL, sizeof(struct dirent *));
	if (entries)
		scan->entries = entries;
	copy = entries ? malloc(sizeof(*copy)) : NULL;
	if (copy)
		entries[scan->count++] = memcpy(copy, entry, sizeof(*copy));
	else
		scan->failed = true;
}

/* A simulated directory is listed from memory: mirroring a port's P_Keys would take far longer. */
EXPORT int scandir(const char *name, struct dirent ***entries, filter_fn *filter,
		   compare_fn *compare)
{
	struct sysfs_listing listing;
	struct sysfs_entry directory;
	const struct dirent *entry;
	struct scan scan = { 0 };

	if (!path_find(name, SYSFS_DIRECTORY, &directory))
		return NEXT(scandir)(REAL_PATH(name), entries, filter, compare);
	scan_add(&scan, &(struct dirent){ .d_ino = 1, .d_type = DT_DIR, .d_name = "." }, filter);
	scan_add(&scan, &(struct dirent){ .d_ino = 1, .d_type = DT_DIR, .d_name = ".." }, filter);
	listing = sysfs_list(&directory);
	while ((entry = next_entry(&listing)))
		scan_add(&scan, entry, filter);
	if (scan.failed) {
		while (scan.count)
			free(scan.entries[--scan.count]);
		free(scan.entries);
		return fail_with(ENOMEM);
	}
	if (compare && scan.count && !lists_devices(&directory))
		qsort(scan.entries, scan.count, sizeof(struct dirent *), (comparison_fn_t)compare);
	*entries = scan.entries;
	return scan.count;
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
