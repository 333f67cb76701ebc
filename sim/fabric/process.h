/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Tells the processes of a fabric apart, and the living from the dead, in any PID namespace. */
#ifndef MADLAB_SIM_FABRIC_PROCESS_H
#define MADLAB_SIM_FABRIC_PROCESS_H

#include <sys/types.h>

#include "sim/fabric/fabric.h"

#define PROCESS_ID_MAX ((1U << 30) - 1)

uint32_t process_take_id(struct fabric *fabric);

/* The caller's id in this fabric, which is not 0. A fork or an exec gives it another. */
static inline uint32_t process_id(struct fabric *fabric)
{
	uint32_t id = __atomic_load_n(&fabric->process->id, __ATOMIC_RELAXED);

	return id ? id : process_take_id(fabric);
}

/* True also for a stopped process, and if there is no telling. */
bool process_is_alive(const struct fabric *fabric, uint32_t id);

/* The pid that /proc shows for the process; 0 if it shows none. Slow: for messages. */
pid_t process_find_pid(const struct fabric *fabric, uint32_t id);

#endif
