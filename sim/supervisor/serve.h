/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The supervisor's loop. */
#ifndef MADLAB_SIM_SUPERVISOR_SERVE_H
#define MADLAB_SIM_SUPERVISOR_SERVE_H

#include <sys/types.h>

/*
 * Takes a listener from @channel, and answers calls until no process has the filter. If the
 * program is our @child, its stand-in is at the other end of @reports. Otherwise they are 0 and -1.
 */
_Noreturn void serve_filter(int channel, pid_t child, int reports);

#endif
