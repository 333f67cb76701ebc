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
#define DEVICE_DIRECTORY "/dev/infiniband"

/* Stands for a device file in every call but open(): it too is a character device. */
#define ANY_DEVICE "/dev/null"

struct path {
	const char *real;	  /* what to give the kernel */
	bool simulated;		  /* whether or not it exists */
	struct sysfs_entry entry; /* its item is NULL unless it is simulated and exists */
	char buffer[PATH_MAX];
};

/* Fills in @path and returns path->real, which is @name itself for most paths. */
const char *path_resolve(struct path *path, int directory, const char *name);

#define REAL_PATH_AT(directory, name) path_resolve(alloca(sizeof(struct path)), directory, name)
#define REAL_PATH(name) REAL_PATH_AT(AT_FDCWD, name)

/* Turns a name in the mirror back into the simulated one, in place. False for any other. */
bool path_unmirror(char *name);

/* False unless @name is plainly that of a simulated file of @type. Touches no real file. */
bool path_find(const char *name, enum sysfs_type type, struct sysfs_entry *entry);

/* As path_resolve(), but of a directory it mirrors only the entries, not what lies below them. */
const char *path_resolve_listing(struct path *path, const char *name);

/*
 * A memfd with the value of the attribute @name, or -1 if it is none. Tools read hundreds as they
 * start, and this costs less than making their mirrors. fstat() and a rewind swap the mirror in.
 */
int path_open_copy(const char *name);

/* If @fd is an open attribute, makes it hold the present value, as reading from 0 does in sysfs. */
void path_refresh_descriptor(int fd);

static inline bool path_is_device(const struct path *path)
{
	const struct sysfs_item *item = path->entry.item;

	return item && item->type != SYSFS_DIRECTORY && item->type != SYSFS_ATTRIBUTE;
}

#endif
