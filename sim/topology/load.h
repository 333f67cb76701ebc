/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Builds a fabric from a plan: a fabric file or a generator. */
#ifndef MADLAB_SIM_TOPOLOGY_LOAD_H
#define MADLAB_SIM_TOPOLOGY_LOAD_H

#include "sim/topology/generate/generate.h"

/* Each of these fills an empty fabric, and does not start it. */
int topology_load_builtin(struct fabric *fabric, struct ml_log *log);

/* @text is as ml_read_all() gives it. Without data, the log's source is a generator. */
int topology_load(struct loader *loader, struct ml_span text);

/* Whether @text, as ml_read_all() gives it, has the look of a fabric file, valid or not. */
bool topology_is_fabric_file(struct ml_span text);

#endif
