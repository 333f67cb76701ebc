/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Reads ibnetdiscover output (plain, -f, -g, -p) and ibsim net files, amid any other text. */
#ifndef MADLAB_SIM_TOPOLOGY_DUMP_DUMP_H
#define MADLAB_SIM_TOPOLOGY_DUMP_DUMP_H

#include "sim/topology/loader.h"

/* 1 on success, 0 if @text has no node of a dump, -1 on failure. */
int dump_load(struct loader *loader, struct ml_span text);

#endif
