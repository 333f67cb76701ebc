/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Starting a program with a library preloaded, and waiting for it. */
#ifndef MADLAB_SIM_LAB_CHILD_H
#define MADLAB_SIM_LAB_CHILD_H

#include <signal.h>

#include "sim/fabric/fabric.h"
#include "sim/preload/environment.h"

struct capture_queue;

/*
 * Makes every program that this process starts from now on run on @node: sets the environment, and
 * hides real InfiniBand devices or fails. The process must not have started a thread.
 */
int child_prepare(const struct fabric *fabric, const struct node *node, struct ml_error *error);

/* Finds a file of madlab's private library folder, named by its path in the build folder. */
int child_find_library(const char *library, char found[PATH_MAX], struct ml_error *error);

/* Adds one of madlab's libraries, named by its path in the build folder, to LD_PRELOAD. */
int child_preload(const char *library, bool first, struct ml_error *error);

/* Finds a program in PATH, and then in the sbin folders, where the tools live. */
bool child_find(const char *name, char path[PATH_MAX]);

/* Replaces this process. On failure it returns the status that a shell would: 126 or 127. */
int child_exec(char *const *argv, struct ml_error *error);

/*
 * Runs a program to its end, passing signals on, and returns its exit status, or 128 plus the
 * signal that killed it. Signals then stay blocked, so that the caller can clean up. @capture,
 * which may be NULL, is confirmed once the program has started. @report is told why it cannot.
 */
int child_run(char *const *argv, struct capture_queue *capture,
	      int (*report)(const struct ml_error *error));

/* Returns @status, unless Ctrl-C killed the child: a calling shell must see us die of it too. */
int child_finish(int status);

#endif
