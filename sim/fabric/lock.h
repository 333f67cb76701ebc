/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Orders changes to a fabric. Reading takes no lock, so a stopped client cannot stall a reader. */
#ifndef MADLAB_SIM_FABRIC_LOCK_H
#define MADLAB_SIM_FABRIC_LOCK_H

#include "sim/fabric/fabric.h"

/* These nest. A lock whose holder is dead or stopped is taken over, and the links are rederived. */
void fabric_lock(struct fabric *fabric);
void fabric_unlock(struct fabric *fabric);

#endif
