/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The one clock of all clients, whatever time namespace each is in. */
#ifndef MADLAB_SIM_FABRIC_CLOCK_H
#define MADLAB_SIM_FABRIC_CLOCK_H

#include "base/clock.h"

/* CLOCK_MONOTONIC of the initial time namespace, in nanoseconds. */
uint64_t fabric_now(void);

/* A fabric_now() as this process's CLOCK_MONOTONIC, for an absolute timer. 0 stays 0. */
struct timespec fabric_local_time(uint64_t moment);

#endif
