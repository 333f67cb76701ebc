/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * The fabric's lock orders all changes to a started fabric; reading needs none. Whoever begins a
 * change takes it; what it then calls does not. It does not nest. Taking it from a dead holder
 * finishes the change of link, or the reset, that the holder had begun.
 */
#ifndef MADLAB_SIM_FABRIC_LOCK_H
#define MADLAB_SIM_FABRIC_LOCK_H

#include "sim/fabric/fabric.h"

/* False if the holder is stopped: answer Busy, or lose the MAD. */
__attribute__((warn_unused_result)) bool fabric_timedlock(struct fabric *fabric);

/* The same for a command: the error names the stopped process. */
int fabric_lock_or_fail(struct fabric *fabric, struct ml_error *error);

/* Never waits: for work that a reader comes across, and can leave to the next one. */
__attribute__((warn_unused_result)) bool fabric_trylock(struct fabric *fabric);

void fabric_unlock(struct fabric *fabric);

#endif
