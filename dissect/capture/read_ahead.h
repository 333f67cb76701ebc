/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* A thread that reads and decompresses a file's records while the caller dissects earlier ones. */
#ifndef MADLAB_DISSECT_CAPTURE_READ_AHEAD_H
#define MADLAB_DISSECT_CAPTURE_READ_AHEAD_H

#include "dissect/capture/container.h"

struct ml_read_ahead;

/*
 * NULL if there is no thread to be had. The container is the thread's until the last record has
 * been taken or it is stopped, and its reads must never wait.
 */
struct ml_read_ahead *ml_read_ahead_start(const struct ml_container_format *format,
					  struct ml_container *container);
void ml_read_ahead_stop(struct ml_read_ahead *ahead);

/* As the format's next(). */
int ml_read_ahead_next(struct ml_read_ahead *ahead, struct ml_record *record,
		       struct ml_error *error);

#endif
