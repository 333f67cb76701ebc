/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The seccomp filter, and the way of its listener to the supervisor. */
#ifndef MADLAB_SIM_SUPERVISOR_FILTER_H
#define MADLAB_SIM_SUPERVISOR_FILTER_H

#include <stdbool.h>

/* From Linux 5.19, a signal does not cut short a call that the supervisor has begun to answer. */
bool filter_holds_signals(void);

/* Filters this process and all that it starts, and sends the listener. -1 with errno if denied. */
int filter_install(int channel);

/* The listener, or -1 if the other end has closed @channel without one. */
int filter_receive_listener(int channel);

#endif
