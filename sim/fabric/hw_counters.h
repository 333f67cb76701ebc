/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The counters that Linux's mlx5 driver keeps for a port. No MAD carries them. */
#ifndef MADLAB_SIM_FABRIC_HW_COUNTERS_H
#define MADLAB_SIM_FABRIC_HW_COUNTERS_H

#include "codec/value.h"
#include "sim/fabric/fabric.h"

/* A raw key for one of them is this and its name. */
#define HW_COUNTERS_PREFIX "hw_counters."

/* Its fields, in the driver's order, are counters to counter_get() and its relatives. */
extern const struct ml_layout hw_counters_layout;

/* How many of the first fields a port of @device has. */
unsigned int hw_counters_count(const struct ml_device *device);

int hw_counters_find(const char *name, struct ml_path *path, struct ml_error *error);

#endif
