/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* getdents64() of a directory of the tree. */
#ifndef MADLAB_SIM_SUPERVISOR_LISTING_H
#define MADLAB_SIM_SUPERVISOR_LISTING_H

#include "sim/supervisor/caller.h"

long listing_answer(const struct caller *caller, int fd, uint64_t address, size_t size);

#endif
