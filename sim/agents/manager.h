/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What the built-in manager knows of its subnet. */
#ifndef MADLAB_SIM_AGENTS_MANAGER_H
#define MADLAB_SIM_AGENTS_MANAGER_H

#include "sim/fabric/fabric.h"

struct subnet {
	struct fabric *fabric;
	struct port *manager;
};

void manager_sm_info(const struct subnet *subnet, struct ml_span image);

/* These return an end port that the manager can reach, or NULL. */
struct port *subnet_port_by_lid(const struct subnet *subnet, uint16_t lid);
struct port *subnet_port_by_guid(const struct subnet *subnet, uint64_t guid);

/* Steps through them in the order of their LIDs. *@cursor starts as 0. */
struct port *subnet_next_port(const struct subnet *subnet, uint32_t *cursor);

#endif
