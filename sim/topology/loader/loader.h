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
	struct node_origin *origins; /* optional: ML_SUBNET_MAX_NODES of them, zeroed, by index */
};

/* Which of a node's values a file chose, and which it left to a default. */
struct node_origin {
	bool guid_is_stated;
	bool device_is_open;
	bool port_count_is_stated;
};

/* Warns of shared LIDs, of nodes that the default node cannot reach, and of warnings left out. */
int loader_finish(struct loader *loader);

/*
 * Gives @node a copy of its model with that firmware. @copies, which starts zeroed, lets nodes
 * share them. Fails if the text is too long or there is no room.
 */
int node_set_firmware(struct fabric *fabric, struct node *node, const char *firmware,
		      struct ml_index *copies, struct ml_error *error);

/* The firmware that node_set_firmware() gave, or NULL. */
const char *node_own_firmware(const struct fabric *fabric, const struct node *node);

/* Changes the made-up GUIDs of @node if @taken has them, as a copy of a simulation may. */
void node_avoid_guids(struct node *node, const struct ml_index *taken);

#endif
