/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What the readers and generators of fabrics share. */
#ifndef MADLAB_SIM_TOPOLOGY_LOADER_LOADER_H
#define MADLAB_SIM_TOPOLOGY_LOADER_LOADER_H

#include <stdio.h>

#include "base/index.h"
#include "base/log.h"
#include "sim/fabric/fabric.h"

struct loader {
	struct fabric *fabric;
	struct ml_log *log;
};

/* Warns of shared LIDs, of nodes that the default node cannot reach, and of warnings left out. */
int loader_finish(struct loader *loader);

/* Moves a node's made-up GUIDs aside if @taken has its own, as a twin of a simulation may. */
void avoid_guids(struct node *node, const struct ml_index *taken);

#endif
