/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What the commands say on stderr. */
#ifndef MADLAB_TOOLS_COMMON_MESSAGE_H
#define MADLAB_TOOLS_COMMON_MESSAGE_H

#include "base/error.h"

/* Prints "madlab: MESSAGE" on stderr. */
void message(const char *format, ...) __attribute__((format(printf, 1, 2)));
void warning(const char *text);

/* Prints @error as a message and returns EXIT_FAILURE. */
int report(const struct ml_error *error);
int report_no_memory(void);

/* Call it after every so many packets, and ml_progress_clear() after the last. */
#define PACKETS_PER_PROGRESS 16384
struct reader;
void show_capture_progress(const struct reader *reader);

#endif
