/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * Where the supervisor must be the program's parent, a third process stands in for the program
 * towards whoever started it. A socket brings it the program's id, and later its wait status.
 */
#ifndef MADLAB_SIM_SUPERVISOR_STAND_IN_H
#define MADLAB_SIM_SUPERVISOR_STAND_IN_H

#include <signal.h>

/* The signals that stand_in_run() needs blocked. */
void stand_in_signals(sigset_t *signals);

/* Passes signals on to the program, and ends as it does. */
_Noreturn void stand_in_run(int reports);

#endif
