/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The file that holds a copy of a fabric's memory, without what one node repeats of another. */
#ifndef MADLAB_SIM_FABRIC_BASELINE_FILE_H
#define MADLAB_SIM_FABRIC_BASELINE_FILE_H

#include "sim/fabric/fabric.h"

#define BASELINE_FILE "baseline"

/* These return -1, with errno, on failure. */
int baseline_file_write(const struct fabric *fabric);

/* Maps the copy as @baseline->header, of @baseline->mapped bytes, for the caller to unmap. */
int baseline_file_read(const struct fabric *fabric, struct fabric *baseline);

#endif
