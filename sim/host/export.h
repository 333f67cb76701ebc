/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Writes a host's tree as real files. Call these outside process_lock(). */
#ifndef MADLAB_SIM_HOST_EXPORT_H
#define MADLAB_SIM_HOST_EXPORT_H

#include "sim/host/tree.h"

/*
 * `ctl sysfs`: makes @directory stand for /sys on the host of @node. Calling it again updates each
 * file in one step, so a reader never sees half a value. What cannot be read is left out.
 */
int sysfs_export(struct fabric *fabric, struct node *node, const char *directory,
		 struct ml_error *error);

/*
 * Brings @place up to date under @root, which stands for /, and all below it if @whole. A device
 * file, and an attribute that cannot be read, is an empty file. Files are made in @scratch first.
 */
int sysfs_mirror(const struct sysfs_place *place, const char *root, bool whole, const char *scratch,
		 struct ml_error *error);

/* Makes every file of @host's mirror at @root, unless a process has done so before. */
int sysfs_mirror_whole(const struct host *host, const char *root, struct ml_error *error);

/* How the name of each host's mirror starts, in the fabric's directory. */
#define SYSFS_MIRROR_PREFIX "/host-"

/* The @root under which the programs of @host share a mirror. Returns what snprintf() does. */
size_t sysfs_mirror_root(const struct host *host, char root[PATH_MAX]);

/* Turns a name in a mirror of the fabric in @directory into the simulated one. False for others. */
bool sysfs_unmirror(const char *directory, char *name);

#endif
