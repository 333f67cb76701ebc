/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* One line on a terminal's stderr that tells how far long work has come. For one thread. */
#ifndef MADLAB_BASE_PROGRESS_H
#define MADLAB_BASE_PROGRESS_H

#include <stdbool.h>

/* Nothing is shown until a program allows it, and then only if stderr is a terminal. */
void ml_progress_allow(bool allowed);

/* Replaces the line, at most twice a second. It reads the clock, so call it between batches. */
void ml_progress_show(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Call it when the work is done, and before anything else is printed. */
void ml_progress_clear(void);

#endif
