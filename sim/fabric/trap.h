/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Traps wait in the handle until the change that raised them is whole and its reply has left. */
#ifndef MADLAB_SIM_FABRIC_TRAP_H
#define MADLAB_SIM_FABRIC_TRAP_H

#include "sim/fabric/fabric.h"

/* Raises a trap at an end port, once however often it is asked for. @changes is for trap 144. */
void trap_raise(struct fabric *fabric, struct port *end, uint16_t number, uint16_t changes);

/* The same for trap 256, whose details come from the SMP that had the wrong key. */
void trap_raise_bad_key(struct fabric *fabric, struct port *end, uint16_t slid, struct ml_span smp);

/* Builds the oldest waiting trap in @mad, which is zeroed. Returns its port, or NULL if none. */
struct port *trap_take(struct fabric *fabric, struct ml_span mad);

#endif
