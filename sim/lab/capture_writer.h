/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * The process that writes the capture of run, up, fuzz or record. It alone holds the file, which
 * is opened once: no name is kept that could come to mean another file.
 */
#ifndef MADLAB_SIM_LAB_CAPTURE_WRITER_H
#define MADLAB_SIM_LAB_CAPTURE_WRITER_H

#include "base/error.h"
#include "sim/capture/queue.h"

/*
 * Starts a writer for @queue, which is zeroed shared memory. @path may be "-". While it is idle,
 * the writer asks @is_abandoned every second, and ends once that is true.
 */
int capture_writer_start(struct capture_queue *queue, const char *path,
			 bool (*is_abandoned)(void *context), void *context,
			 struct ml_error *error);

/* Says that the start has succeeded. Until then, a file that exists keeps its content. */
void capture_writer_confirm(struct capture_queue *queue);

/* Has the writer write what is queued, and end. */
void capture_writer_stop(struct capture_queue *queue);

/* Fails if the capture is not whole. */
int capture_writer_check(struct capture_queue *queue, struct ml_error *error);

#endif
