/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Builds a fabric from whatever -f names: a fabric file, a dump or a generator. */
#ifndef MADLAB_SIM_TOPOLOGY_LOAD_H
#define MADLAB_SIM_TOPOLOGY_LOAD_H

#include "sim/topology/generate/generate.h"

/* Each of these fills an empty fabric, and does not start it. */
int topology_load_builtin(struct fabric *fabric, struct ml_log *log);

/* Takes what ml_read_all() gave. */
int topology_parse(struct fabric *fabric, struct ml_span bytes, struct ml_log *log);

#endif
