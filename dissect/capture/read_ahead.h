/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* A thread that reads and decompresses a file's records while the caller dissects earlier ones. */
#ifndef MADLAB_DISSECT_CAPTURE_READ_AHEAD_H
#define MADLAB_DISSECT_CAPTURE_READ_AHEAD_H

#include "dissect/capture/container.h"

struct read_ahead;

/* Work that the thread does on each record, for the caller to ask about. */
typedef bool record_test(const void *context, const struct capture_record *record);

/*
 * NULL if there is no thread to be had. The container is the thread's until the last record has
 * been taken or it is stopped, and its reads must never wait. @test may be NULL.
 */
struct read_ahead *read_ahead_start(const struct container_format *format,
				    struct container *container, record_test *test,
				    const void *context);
void read_ahead_stop(struct read_ahead *ahead);

/* As the format's next(). */
int read_ahead_next(struct read_ahead *ahead, struct capture_record *record,
		    struct ml_error *error);

/* Whether the record that was taken last has passed the test. */
bool read_ahead_passed(const struct read_ahead *ahead);

#endif
