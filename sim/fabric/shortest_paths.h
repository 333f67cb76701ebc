/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * The built-in manager's routes between switches, over the links that it saw in its last sweep.
 * The ways to a switch are worked out when a packet first heads there, so a start costs nothing.
 */
#ifndef MADLAB_SIM_FABRIC_SHORTEST_PATHS_H
#define MADLAB_SIM_FABRIC_SHORTEST_PATHS_H

#include "sim/fabric/fabric.h"

/* The port by which @from forwards towards another switch, or NO_ROUTE. */
unsigned int shortest_path_exit(struct fabric *fabric, const struct node *from,
				const struct node *to);

#endif
