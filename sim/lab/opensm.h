/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* --sm: the real opensm, with its options, cache and log in the fabric's directory. */
#ifndef MADLAB_SIM_LAB_OPENSM_H
#define MADLAB_SIM_LAB_OPENSM_H

#include "sim/fabric/fabric.h"

#define OPENSM_FOLDER "opensm"

/* Starts it on the default node, and waits for the subnet. Unless @lasting, it dies with us. */
int opensm_start(struct fabric *fabric, bool lasting, struct ml_error *error);

/* Ends the one that opensm_start() started for the fabric in @directory, if it still runs. */
void opensm_stop(const char *directory);

#endif
