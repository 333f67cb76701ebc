/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Regular fabrics, from a text such as "fat-tree:hosts=2000,speed=ndr". */
#ifndef MADLAB_SIM_TOPOLOGY_GENERATE_GENERATE_H
#define MADLAB_SIM_TOPOLOGY_GENERATE_GENERATE_H

#include "sim/topology/loader.h"

/* The text is the loader's source. */
int generate(struct loader *loader);

#endif
