/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What the built-in manager does to a fabric: LIDs, port states and routes. */
#ifndef MADLAB_SIM_FABRIC_SUBNET_H
#define MADLAB_SIM_FABRIC_SUBNET_H

#include "sim/fabric/fabric.h"

/* Places the manager and sweeps for the first time. */
int subnet_bring_up(struct fabric *fabric, struct ml_error *error);

/* These tell the manager of a change, under the lock. The first two make a sweep due. */
void subnet_note_link(struct fabric *fabric, const struct port *port);
void subnet_note_lid(struct fabric *fabric);

/* For any other change that a sweep would undo: the next one visits every port. */
void subnet_note_unknown(struct fabric *fabric);

/* Catches up with links that came or went and LIDs that changed, if there is still a manager. */
void subnet_sweep(struct fabric *fabric);

/* Leaves the subnet as it is to a real manager, for good. */
void subnet_step_aside(struct fabric *fabric);

#endif
