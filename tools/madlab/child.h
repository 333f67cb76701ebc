/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Starting a program with a library preloaded, and waiting for it. */
#ifndef MADLAB_TOOLS_MADLAB_CHILD_H
#define MADLAB_TOOLS_MADLAB_CHILD_H

#include <signal.h>

#include "sim/fabric/fabric.h"

/*
 * Makes every program that this process starts from now on run on @node: sets the environment, and
 * hides real InfiniBand devices or fails. The process must not have started a thread.
 */
int child_prepare(const struct fabric *fabric, const struct node *node, struct ml_error *error);

/* Adds one of madlab's libraries to LD_PRELOAD. */
int child_preload(const char *library, bool first, struct ml_error *error);

/*
 * Replaces this process, searching PATH and then the sbin folders, where the tools live. On
 * failure it prints a message and returns the status that a shell would: 126 or 127.
 */
int child_exec(char *const *argv);

/*
 * Runs a program to its end, passing signals on, and returns its exit status, or 128 plus the
 * signal that killed it. Signals then stay blocked, so that the caller can clean up.
 */
int child_run(char *const *argv);

/* Returns @status, unless Ctrl-C killed the child: a calling shell must see us die of it too. */
int child_finish(int status);

#endif
