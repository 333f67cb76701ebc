/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* /dev/infiniband/issmN: holding it open sets IsSM, and death lets go. */
#ifndef MADLAB_SIM_UMAD_ISSM_H
#define MADLAB_SIM_UMAD_ISSM_H

#include "sim/fabric/fabric.h"

/* Never waits. EAGAIN if the device is open, or the holder of the fabric's lock is stopped. */
int issm_open(struct fabric *fabric, struct port *port, int flags);

/* Clears IsSM if nobody holds the device. Never waits. Call it under process_lock(). */
void issm_refresh(struct fabric *fabric, struct port *port);

/* The same after a close, when it is worth a wait for the fabric's lock. */
void issm_closed(struct fabric *fabric, struct port *port);

#endif
