/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* chdir() and getcwd(). A caller that is in a simulated directory is really in the mirror. */
#ifndef MADLAB_SIM_SUPERVISOR_WORKDIR_H
#define MADLAB_SIM_SUPERVISOR_WORKDIR_H

#include "sim/supervisor/caller.h"

long workdir_change(const struct caller *caller, uint64_t address);
long workdir_get(const struct caller *caller, uint64_t address, size_t size);

#endif
