/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* /dev/infiniband/issmN: holding it open sets IsSM, and death lets go. */
#ifndef MADLAB_SIM_UMAD_ISSM_H
#define MADLAB_SIM_UMAD_ISSM_H

#include "sim/fabric/fabric.h"

/* Returns a descriptor, or -1 with errno. Without O_NONBLOCK it waits for the holder to close. */
int issm_open(struct fabric *fabric, struct port *port, int flags);

/* Clears IsSM if nobody holds the device. Call it in a transaction, after a close. */
void issm_refresh(struct fabric *fabric, struct port *port);

#endif
