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

#define MAX_TREE_STREAMS 256

/* An open directory of the tree. A shared one lists the machine's entries first. */
struct tree_stream {
	DIR *stream; /* NULL if the slot is free */
	unsigned int dots_listed;
	struct sysfs_listing listing;
	struct dirent entry;
};

static struct tree_stream streams[MAX_TREE_STREAMS];
static unsigned int slots_used; /* above every slot that was ever taken */

static struct tree_stream *find_stream(const DIR *stream)
{
	for (unsigned int i = 0; i < __atomic_load_n(&slots_used, __ATOMIC_RELAXED); i++) {
		if (__atomic_load_n(&streams[i].stream, __ATOMIC_RELAXED) == stream)
			return stream ? &streams[i] : NULL;
	}
	return NULL;
}

static void start_listing(struct tree_stream *listed, const struct sysfs_entry *directory)
{
	listed->listing = sysfs_list(directory);
	listed->dots_listed = 0;
}

static struct tree_stream *take_slot(DIR *stream)
{
	for (unsigned int i = 0; i < MAX_TREE_STREAMS; i++) {
		unsigned int used = i;
		DIR *none = NULL;

		__atomic_compare_exchange_n(&slots_used, &used, i + 1, false, __ATOMIC_RELAXED,
					    __ATOMIC_RELAXED);
		if (__atomic_compare_exchange_n(&streams[i].stream, &none, stream, false,
						__ATOMIC_ACQUIRE, __ATOMIC_RELAXED))
			return &streams[i];
	}
	return NULL;
}

/* Takes a newly opened @stream, and what its name led to. */
static DIR *adopt_stream(DIR *stream, struct sysfs_entry *directory)
{
	struct tree_stream *listed;

	if (!stream || !sysfs_is_directory(directory) || directory->item == &sysfs_root)
		return stream;
	directory->host = attached_host_quietly();
	if (!directory->host)
		return stream;
	listed = take_slot(stream);
	if (!listed) {
		NEXT(closedir)(stream);
		errno = EMFILE;
		return NULL;
	}
	start_listing(listed, directory);
	return stream;
}

EXPORT DIR *opendir(const char *name)
{
	struct path path;
	DIR *stream = NEXT(opendir)(path_resolve(&path, AT_FDCWD, name, PATH_ALONE));

	return adopt_stream(stream, &path.place.entry);
}

EXPORT DIR *fdopendir(int fd)
{
	struct path path;

	path_find(&path, fd, ".");
	return adopt_stream(NEXT(fdopendir)(fd), &path.place.entry);
}

static struct dirent *next_of_tree(struct tree_stream *listed)
{
	struct dirent *entry = &listed->entry;
	struct sysfs_entry child;

	entry->d_ino = 1;
	entry->d_reclen = offsetof(struct dirent, d_name) + SYSFS_NAME_MAX;
	if (listed->dots_listed < 2 && sysfs_is(&listed->listing.directory, SYSFS_DIRECTORY)) {
		stpcpy(entry->d_name, listed->dots_listed++ ? ".." : ".");
		entry->d_type = DT_DIR;
		return entry;
	}
	if (!sysfs_next(&listed->listing, &child, entry->d_name))
		return NULL;
	entry->d_type = sysfs_dirent_type(&child);
	return entry;
}

EXPORT struct dirent *readdir(DIR *stream)
{
	struct tree_stream *listed = find_stream(stream);
	const struct sysfs_entry *directory;
	struct dirent *entry;

	if (!listed)
		return NEXT(readdir)(stream);
	directory = &listed->listing.directory;
	while (sysfs_is(directory, SYSFS_SHARED) && (entry = NEXT(readdir)(stream))) {
		if (!sysfs_covers(directory, entry->d_name))
			return entry;
	}
	return next_of_tree(listed);
}
EXPORT_ALIAS(readdir64, readdir);

EXPORT int readdir_r(DIR *stream, struct dirent *entry, struct dirent **result)
{
	const struct dirent *next;
	int saved = errno, error;

	errno = 0;
	next = readdir(stream);
	error = errno;
	errno = saved;
	*result = next ? entry : NULL;
	if (!next)
		return error;
	memcpy(entry, next, offsetof(struct dirent, d_name) + strlen(next->d_name) + 1);
	return 0;
}
EXPORT_ALIAS(readdir64_r, readdir_r);

EXPORT void rewinddir(DIR *stream)
{
	struct tree_stream *listed = find_stream(stream);

	if (listed)
		start_listing(listed, &listed->listing.directory);
	NEXT(rewinddir)(stream);
}

EXPORT int closedir(DIR *stream)
{
	struct tree_stream *listed = find_stream(stream);

	if (listed)
		__atomic_store_n(&listed->stream, NULL, __ATOMIC_RELEASE);
	return NEXT(closedir)(stream);
}

typedef int filter_fn(const struct dirent *entry);
typedef int compare_fn(const struct dirent **a, const struct dirent **b);

struct scan {
	struct dirent **entries;
	int count, room;
	bool failed;
};

static void scan_add(struct scan *scan, const struct dirent *entry, filter_fn *filter)
{
	struct dirent *copy;

	if (scan->failed || (filter && !filter(entry)))
		return;
	if (scan->count == scan->room) {
		int room = 2 * scan->room + 16;
		struct dirent **entries =
			reallocarray(scan->entries, room, sizeof(struct dirent *));

		scan->failed = !entries;
		if (!entries)
			return;
		scan->entries = entries;
		scan->room = room;
	}
	copy = malloc(entry->d_reclen);
	scan->failed = !copy;
	if (copy)
		scan->entries[scan->count++] = memcpy(copy, entry, entry->d_reclen);
}

/* A directory that is wholly simulated is listed from memory. */
static int scan_directory(struct scan *scan, const struct path *path, filter_fn *filter)
{
	struct tree_stream listed;
	const struct dirent *entry;
	DIR *stream;

	if (path_is(path, SYSFS_DIRECTORY)) {
		start_listing(&listed, &path->place.entry);
		while ((entry = next_of_tree(&listed)))
			scan_add(scan, entry, filter);
		return 0;
	}
	stream = opendir(path->place.path);
	if (!stream)
		return -1;
	while ((entry = readdir(stream)))
		scan_add(scan, entry, filter);
	return closedir(stream);
}

EXPORT int scandirat(int directory, const char *name, struct dirent ***entries, filter_fn *filter,
		     compare_fn *compare)
{
	struct scan scan = { 0 };
	struct path path;

	path_find(&path, directory, name);
	if (!sysfs_is_directory(&path.place.entry))
		return NEXT(scandirat)(directory, path_resolve(&path, directory, name, 0), entries,
				       filter, compare);
	if (scan_directory(&scan, &path, filter) < 0 || scan.failed) {
		while (scan.count)
			free(scan.entries[--scan.count]);
		free(scan.entries);
		return -1;
	}
	/* Tools default to the first device, which is to be the chosen node. */
	if (compare && scan.count && strcmp(path.place.path, SYSFS_PREFIX) != 0)
		qsort(scan.entries, scan.count, sizeof(struct dirent *), (comparison_fn_t)compare);
	*entries = scan.entries;
	return scan.count;
}
EXPORT_ALIAS(scandirat64, scandirat);

EXPORT int scandir(const char *name, struct dirent ***entries, filter_fn *filter,
		   compare_fn *compare)
{
	return scandirat(AT_FDCWD, name, entries, filter, compare);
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
	if (!(flags & GLOB_ALTDIRFUNC) && path_may_be_in_tree(pattern)) {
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
