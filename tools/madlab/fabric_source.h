/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* FABRIC on the command line: anything that sim/topology reads, or a capture. */
#ifndef MADLAB_TOOLS_MADLAB_FABRIC_SOURCE_H
#define MADLAB_TOOLS_MADLAB_FABRIC_SOURCE_H

#include "sim/topology/load.h"

/* Fills an empty fabric, with warnings on stderr. A NULL @source is the built-in fabric. */
int fabric_source_load(struct fabric *fabric, const char *source, struct ml_error *error);

#endif
