/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Starting a program with a library preloaded, and waiting for it. */
#ifndef MADLAB_TOOLS_MADLAB_CHILD_H
#define MADLAB_TOOLS_MADLAB_CHILD_H

#include <signal.h>

#include "sim/fabric/fabric.h"

struct capture_queue;

/*
 * Makes every program that this process starts from now on run on @node: sets the environment, and
 * hides real InfiniBand devices or fails. The process must not have started a thread.
 */
int child_prepare(const struct fabric *fabric, const struct node *node, struct ml_error *error);

/* Adds one of madlab's libraries to LD_PRELOAD. */
int child_preload(const char *library, bool first, struct ml_error *error);

/* Finds a program in PATH, and then in the sbin folders, where the tools live. */
bool child_find(const char *name, char path[PATH_MAX]);

/*
 * Replaces this process. On failure it prints a message and returns the status that a shell would:
 * 126 or 127.
 */
int child_exec(char *const *argv);

/*
 * Runs a program to its end, passing signals on, and returns its exit status, or 128 plus the
 * signal that killed it. Signals then stay blocked, so that the caller can clean up. @capture,
 * which may be NULL, is confirmed once the program has started.
 */
int child_run(char *const *argv, struct capture_queue *capture);

/* Returns @status, unless Ctrl-C killed the child: a calling shell must see us die of it too. */
int child_finish(int status);

#endif
