/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* --sm: the real opensm, with its options, cache and log in the fabric's directory. */
#ifndef MADLAB_SIM_LAB_OPENSM_H
#define MADLAB_SIM_LAB_OPENSM_H

#include "sim/fabric/fabric.h"

#define OPENSM_FOLDER "opensm"

/* Before the cold start: writes its options, and a cache from which it gives ports their LIDs. */
int opensm_prepare(const struct fabric *fabric, struct ml_error *error);

/*
 * Starts it on the default node, and waits for the subnet. @arguments, which may be NULL, are split
 * as by a shell. Unless @lasting, it dies with us.
 */
int opensm_start(struct fabric *fabric, const char *arguments, bool lasting,
		 struct ml_error *error);

/* Has the one that opensm_start() started, if it still runs, make a heavy sweep. */
void opensm_ask_for_sweep(const char *directory);

/* Ends the one that opensm_start() started for the fabric in @directory, if it still runs. */
void opensm_stop(const char *directory);

#endif
