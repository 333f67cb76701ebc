/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * The process that writes the capture of run, up, fuzz or record. It alone holds the file, which
 * is opened once: no name is kept that could come to mean another file.
 */
#ifndef MADLAB_SIM_LAB_CAPTURE_WRITER_H
#define MADLAB_SIM_LAB_CAPTURE_WRITER_H

#include "base/error.h"
#include "sim/capture/queue.h"

/* The writer asks this every second while it is idle, and ends once it is true. */
struct capture_watch {
	bool (*is_abandoned)(void *context);
	void *context;
};

/* Starts a writer for @queue, which is zeroed shared memory. @path may be "-". */
int capture_writer_start(struct capture_queue *queue, const char *path,
			 const struct capture_watch *watch, struct ml_error *error);

/* Says that the start has succeeded. Until then, a file that exists keeps its content. */
void capture_writer_confirm(struct capture_queue *queue);

/* Has the writer write what is queued, and end. */
void capture_writer_stop(struct capture_queue *queue);

/* Fails if the capture is not whole. */
int capture_writer_check(struct capture_queue *queue, struct ml_error *error);

#endif
