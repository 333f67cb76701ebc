/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * The fabric as it started: a copy of its memory, in a file beside it. An object has the same
 * reference in both, and is restored in place, since clients go on reading it.
 */
#ifndef MADLAB_SIM_FABRIC_BASELINE_H
#define MADLAB_SIM_FABRIC_BASELINE_H

#include "sim/fabric/fabric.h"

/* NULL if @object of @fabric was made after the start. */
static inline const void *baseline_copy_of(const struct fabric *baseline,
					   const struct fabric *fabric, const void *object)
{
	ref_t ref = fabric_ref(fabric, object);

	return ref < baseline->mapped ? fabric_object(baseline, ref) : NULL;
}

/* Takes the lock itself. The rest need it. */
int baseline_save(struct fabric *fabric, struct ml_error *error);

/*
 * Restores all but faults and what belongs to clients. If a real manager is master, every link is
 * left in Init, for it to bring up.
 */
int baseline_restore(struct fabric *fabric, struct ml_error *error);

/* Finishes a baseline_restore() whose caller died. */
void baseline_repair(struct fabric *fabric);

/* The port of a program that has made itself the subnet's master, or NULL. */
struct port *fabric_real_master(const struct fabric *fabric);

#endif
