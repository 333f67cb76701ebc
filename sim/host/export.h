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
 * The mirror is such a copy in the fabric's directory, with /dev, which a host's programs share.
 * This brings @place up to date there, and stores its name in @real. A device file, and an
 * attribute that cannot be read, is an empty file.
 */
int sysfs_mirror(const struct host *host, const struct sysfs_place *place, char real[PATH_MAX],
		 struct ml_error *error);

/* Makes every file of @host's mirror, unless a process has done so before. */
int sysfs_mirror_whole(const struct host *host, struct ml_error *error);

/* How the name of each host's mirror starts, in the fabric's directory. */
#define SYSFS_MIRROR_PREFIX "/host-"

/* Turns a name in a mirror of the fabric in @directory into the simulated one. False for others. */
bool sysfs_unmirror(const char *directory, char *name);

#endif
