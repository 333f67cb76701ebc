/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * Descriptors that write a sysfs attribute. stdio's writes pass no wrapper, so each is a memfd, and
 * what it holds is stored after any call that may have filled it, and at exit.
 */
#ifndef MADLAB_SIM_PRELOAD_ATTRIBUTE_WRITE_H
#define MADLAB_SIM_PRELOAD_ATTRIBUTE_WRITE_H

#include <stdatomic.h>
#include <stdio.h>

#include "sim/preload/path.h"

/* Whether the process has ever had such a descriptor. */
extern atomic_bool attribute_writer_seen;

int attribute_open_for_writing(const struct path *path, int flags);

/* Returns 0, also for any other descriptor, or -1 with errno. */
int attribute_store(int fd);

/* Call it before any stream is closed. */
void attribute_flush_stream(FILE *stream);

/* Takes and returns the result of writing to any descriptor. */
static inline ssize_t attribute_after_write(int fd, ssize_t result)
{
	if (attribute_writer_seen && result >= 0 && attribute_store(fd) < 0)
		return -1;
	return result;
}

#endif
