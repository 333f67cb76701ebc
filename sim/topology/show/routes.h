/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The entries of a fabric file's `routes` section: what lies over the built-in manager's routes. */
#ifndef MADLAB_SIM_TOPOLOGY_SHOW_ROUTES_H
#define MADLAB_SIM_TOPOLOGY_SHOW_ROUTES_H

#include <stdio.h>

#include "sim/fabric/route.h"

struct routes_writer {
	const struct fabric *fabric;
	bool is_owned[ML_LID_MAX_UNICAST + 1]; /* a LID that no port has needs no word of "none" */
	/* For each port, a rising list of the LIDs that leave by it, which ends with 0. */
	uint16_t first[NO_ROUTE + 1], next[ML_LID_MAX_UNICAST + 1];
};

void routes_writer_init(struct routes_writer *writer, const struct fabric *fabric);

/* Takes the table of @node. False if it has nothing to write. */
bool routes_writer_take(struct routes_writer *writer, const struct node *node);

/* Writes a line for each port of the table that was taken. */
void routes_writer_write(const struct routes_writer *writer, FILE *out);

#endif
