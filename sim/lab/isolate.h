/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Keeps programs that escape the preload library away from real InfiniBand hardware. */
#ifndef MADLAB_SIM_LAB_ISOLATE_H
#define MADLAB_SIM_LAB_ISOLATE_H

#include "base/error.h"

/*
 * On a host with devices, moves this process to a mount namespace without them. Where that is not
 * allowed, it has the kernel refuse their ioctls. Fails if it can do neither.
 */
int isolate_from_hardware(struct ml_error *error);

#endif
