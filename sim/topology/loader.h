/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What the readers and generators of fabrics share. */
#ifndef MADLAB_SIM_TOPOLOGY_LOADER_H
#define MADLAB_SIM_TOPOLOGY_LOADER_H

#include "sim/topology/index.h"
#include "sim/topology/load.h"

struct loader {
	struct fabric *fabric;
	const char *source;
	const struct topology_log *log;
	struct ml_error *error;
	unsigned long warnings;
};

/* A @line of 0 is the source as a whole. */
void loader_warn(struct loader *loader, unsigned int line, const char *format, ...)
	__attribute__((format(printf, 3, 4)));
int loader_fail(const struct loader *loader, unsigned int line, const char *format, ...)
	__attribute__((format(printf, 3, 4)));

/* Warns of shared LIDs, of nodes that the default node cannot reach, and of warnings left out. */
int loader_finish(struct loader *loader);

/* The name that ibnetdiscover gives a node, such as "H-0002c90300000100". */
#define GUID_NAME_SIZE 19
const char *guid_name(char name[GUID_NAME_SIZE], uint8_t node_type, uint64_t guid);

/* Moves a node's made-up GUIDs aside if @taken has its own, as a twin of a simulation may. */
void avoid_guids(struct node *node, const struct index *taken);

/* The catalogue's device of that id and type, else the generic one. */
const struct ml_device *device_identify(uint8_t node_type, uint32_t oui, uint16_t id,
					unsigned int port_count);

/* A device's set of speeds or widths, cut back or extended so that its best is @best. */
unsigned int set_with_best(unsigned int set, unsigned int best);

/* Overrides a number of an SMP attribute, unless it has that value. False if there is no room. */
bool override_field(struct fabric *fabric, struct port *port, const struct ml_layout *layout,
		    struct ml_bits field, uint64_t value);

#endif
