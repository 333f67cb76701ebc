/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Finds out what a process that does not end, or does not answer, is doing. */
#ifndef MADLAB_TOOLS_FUZZ_HANG_H
#define MADLAB_TOOLS_FUZZ_HANG_H

#include <stdbool.h>
#include <sys/types.h>

/*
 * True if it spins, false if it waits. The probe in it prints stacks on its standard error, for
 * failure_of_hang(). The process is fit only to be killed afterwards.
 */
bool hang_inspect(pid_t pid);

/* Has the probe print the stack of one thread. False if the thread does not react. */
bool hang_sample(pid_t pid, pid_t thread);

#endif
