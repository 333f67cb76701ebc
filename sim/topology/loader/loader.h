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

/* The catalogue's device of that id and type, else the generic one. */
const struct ml_device *device_identify(uint8_t node_type, uint32_t oui, uint16_t id,
					unsigned int port_count);

/* A device's set of speeds or widths, cut back or extended so that its best is @best. */
unsigned int set_with_best(unsigned int set, unsigned int best);

/* Overrides a number of an SMP attribute, unless it has that value. False if there is no room. */
bool override_field(struct fabric *fabric, struct port *port, const struct ml_layout *layout,
		    struct ml_bits field, uint64_t value);

#endif
