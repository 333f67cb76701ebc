/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The file that a trapped call is about. */
#ifndef MADLAB_SIM_SUPERVISOR_TARGET_H
#define MADLAB_SIM_SUPERVISOR_TARGET_H

#include "sim/supervisor/caller.h"

struct call_target {
	struct sysfs_place place;
	bool is_mirrored; /* the caller holds it, or the start of its path, in the mirror */
	char real[PATH_MAX];
};

/*
 * Walks @name from the caller's @directory. Returns 0 if the supervisor must answer the call,
 * minus an errno if the call fails, or CALL_CONTINUE if the kernel finds the right file.
 */
long call_target_find(struct call_target *target, const struct caller *caller, int directory,
		      const char *name, bool follow);

/* Whether the caller's @fd is in the tree, as a shared directory or otherwise. */
bool call_target_of_descriptor(struct call_target *target, const struct caller *caller, int fd);

/* A real file, brought up to date, that stands for @target. NULL if it cannot be made. */
const char *call_target_real(struct call_target *target, const struct caller *caller);

#endif
