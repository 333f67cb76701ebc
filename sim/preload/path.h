/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * Simulated paths lead to a mirror: real files in the fabric's directory, made at first use, each
 * brought up to date when it is named. Any call, and any descriptor, then works as usual.
 */
#ifndef MADLAB_SIM_PRELOAD_PATH_H
#define MADLAB_SIM_PRELOAD_PATH_H

#include <alloca.h>
#include <limits.h>

#include "sim/host/tree.h"

#define SYSFS_PREFIX "/sys/class/infiniband"

/* Stands for a device file in every call but open(): it too is a character device. */
#define ANY_DEVICE "/dev/null"

enum path_flags {
	PATH_NOFOLLOW = 1, /* a link at the end is what is meant */
	PATH_ALONE = 2,	   /* of a directory, the mirror need not have what lies in it */
};

struct path {
	const char *real;	  /* what to give the kernel */
	bool simulated;		  /* whether or not it exists; false for a shared directory */
	struct sysfs_place place; /* its entry's item is NULL unless it exists in the tree */
	char buffer[PATH_MAX];
};

/* Fills in @path and returns path->real, which is @name itself for most paths. */
const char *path_resolve(struct path *path, int directory, const char *name, int flags);

#define REAL_PATH_AT(directory, name, flags) \
	path_resolve(alloca(sizeof(struct path)), directory, name, flags)
#define REAL_PATH(name, flags) REAL_PATH_AT(AT_FDCWD, name, flags)

/* False for most names, at little cost. */
bool path_may_be_in_tree(const char *name);

/* Fills in path->place alone, following links. It writes no mirror. */
void path_find(struct path *path, int directory, const char *name);

/* Turns a name in the mirror back into the simulated one, in place. False for any other. */
bool path_unmirror(char *name);

#define PATH_LINK_SIZE 32

/* The name in /proc by which @fd can be opened again. Returns @link. */
const char *path_link(int fd, char link[PATH_LINK_SIZE]);

/* The kernel's name for @fd, which may be AT_FDCWD. False if it has none. */
bool path_of_descriptor(int fd, char name[PATH_MAX]);

/* Whether the process has been given any file of the mirror, or a shared directory. */
bool path_tree_entered(void);

/* What follows @prefix in @text, or NULL if it starts otherwise. */
static inline const char *after_prefix(const char *text, const char *prefix)
{
	size_t length = strlen(prefix);

	return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

static inline bool path_is(const struct path *path, enum sysfs_type type)
{
	return sysfs_is(&path->place.entry, type);
}

#endif
