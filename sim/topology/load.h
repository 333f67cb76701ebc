/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Builds a fabric from whatever -f names: a fabric file, a dump or a generator. */
#ifndef MADLAB_SIM_TOPOLOGY_LOAD_H
#define MADLAB_SIM_TOPOLOGY_LOAD_H

#include "sim/fabric/fabric.h"

struct topology_log {
	void (*warn)(const char *message);
};

/* Fills an empty fabric and does not start it. A NULL @source is the built-in fabric. */
int topology_load(struct fabric *fabric, const char *source, const struct topology_log *log,
		  struct ml_error *error);

#endif
