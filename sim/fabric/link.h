/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Cables, link training and the logical port states. Hold the lock. */
#ifndef MADLAB_SIM_FABRIC_LINK_H
#define MADLAB_SIM_FABRIC_LINK_H

#include "sim/fabric/fabric.h"

/* Replaces any cable that either port has. Ports must differ, and neither may be a port 0. */
void link_connect(struct fabric *fabric, struct port *a, struct port *b, struct ml_rates cable);

/* Pulls the cable or puts it back. Before the start, this makes a link that begins down. */
void link_plug(struct fabric *fabric, struct port *port, bool plugged);

/* Changes what the cable carries, and retrains. */
void link_limit(struct fabric *fabric, struct port *port, struct ml_rates cable);

/* Comes before a change to @port that link_retrain() will follow, in case the caller dies. */
void link_will_retrain(struct fabric *fabric, struct port *port);

/* Takes that back, if the port was not changed after all. */
void link_forget_change(struct fabric *fabric);

/* Takes the link down, then up to the best that both ends enable and the cable carries. */
void link_retrain(struct fabric *fabric, struct port *port);

/* Acts on the PortState and PortPhysicalState of a Set. False if they are not legal now. */
bool link_request_state(struct fabric *fabric, struct port *port, unsigned int state,
			unsigned int physical_state);

/* The first training of every link. */
void link_train_all(struct fabric *fabric);

/* Finishes the change that a dead holder of the lock noted, if any, and touches no other link. */
void link_repair(struct fabric *fabric);

#endif
