/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Regular fabrics, from a text such as "fat-tree:hosts=2000,speed=ndr". */
#ifndef MADLAB_SIM_TOPOLOGY_GENERATE_GENERATE_H
#define MADLAB_SIM_TOPOLOGY_GENERATE_GENERATE_H

#include "sim/topology/loader/loader.h"

/* The log's source is the text that describes it, such as "torus:dims=4x4". */
int topology_generate(struct fabric *fabric, struct ml_log *log);

/* Whether @source names a generator rather than a file. */
bool topology_is_generator(const char *source);

#endif
