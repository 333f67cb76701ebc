/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Brackets each use of a started fabric, other than through a umad file. */
#ifndef MADLAB_SIM_UMAD_PROCESS_LOCK_H
#define MADLAB_SIM_UMAD_PROCESS_LOCK_H

#include "sim/fabric/fabric.h"

/* Keeps this process's other threads out, and plays the link changes that are due. */
void process_lock(struct fabric *fabric);

/* Lets the built-in manager react, and sends the traps that were raised. */
void process_unlock(struct fabric *fabric);

#endif
