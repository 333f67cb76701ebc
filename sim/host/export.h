/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Writes a host's tree as real files. Call these outside process_lock(). */
#ifndef MADLAB_SIM_HOST_EXPORT_H
#define MADLAB_SIM_HOST_EXPORT_H

#include "sim/host/tree.h"

/*
 * `ctl sysfs`: makes @directory stand for /sys on the host of @node, with class/infiniband* in it.
 * Calling it again updates each file in one step, so a reader never sees half a value.
 */
int sysfs_export(struct fabric *fabric, struct node *node, const char *directory,
		 struct ml_error *error);

#define SYSFS_ALL_LEVELS UINT_MAX

/* Brings @entry, and @levels below it, up to date at @path. Files are made in @scratch first. */
int sysfs_write(const struct sysfs_entry *entry, const char *path, unsigned int levels,
		const char *scratch, struct ml_error *error);

#endif
