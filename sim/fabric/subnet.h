/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What the built-in manager does to a fabric: LIDs, port states and routes. */
#ifndef MADLAB_SIM_FABRIC_SUBNET_H
#define MADLAB_SIM_FABRIC_SUBNET_H

#include "sim/fabric/fabric.h"

/* Places the manager and sweeps for the first time. */
int subnet_bring_up(struct fabric *fabric, struct ml_error *error);

/* Catches up with links that came or went and LIDs that changed, if there is still a manager. */
void subnet_sweep(struct fabric *fabric);

/* Leaves the subnet as it is to a real manager, for good. */
void subnet_step_aside(struct fabric *fabric);

#endif
