/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * Where fabrics live: ${MADLAB_RUNTIME_DIR:-/dev/shm}/madlab-UID. Each has a directory NAME@XXXXXX,
 * which its maker keeps locked. A link NAME to it makes it last; one with neither is abandoned.
 */
#ifndef MADLAB_SIM_LAB_RUNTIME_H
#define MADLAB_SIM_LAB_RUNTIME_H

#include <dirent.h>

#include "sim/fabric/fabric.h"

struct fabric_home {
	char path[PATH_MAX];
	int lock;
};

/* Makes a locked, empty directory, and removes abandoned ones. @name is NULL for a private fabric.
 */
int runtime_create(struct fabric_home *home, const char *name, struct ml_error *error);

/*
 * /dev/shm is small in a container, and opensm's files are large. This makes OPENSM_FOLDER of the
 * fabric in @directory a link to a new folder in $TMPDIR, which goes when the fabric does. False if
 * it cannot, or if the user has chosen where fabrics are kept.
 */
bool runtime_put_opensm_on_disk(const char *directory);

/* Makes the fabric last, under the name that it was created with. */
int runtime_publish(const struct fabric_home *home, struct ml_error *error);

bool runtime_is_published(const struct fabric_home *home);

/* Finds a lasting fabric. It takes no lock. */
int runtime_find(struct fabric_home *home, const char *name, struct ml_error *error);

/* Ends the fabric, for its clients too, and removes every trace of it. */
void runtime_remove(struct fabric_home *home);

/* The lasting fabrics by name, as from scandir(). */
int runtime_list(struct dirent ***names, struct ml_error *error);

/* Opens the lasting fabric @name, or if that is NULL the one that this process runs under. */
struct fabric *runtime_open(const char *name, struct ml_error *error);

/* The directory of the fabric that this process runs under, or NULL. */
const char *runtime_enclosing(void);

/* The schema of that fabric, for as long as the process lasts. Else the built-in one. */
const struct ml_schema *runtime_enclosing_schema(void);

#endif
