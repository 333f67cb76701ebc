/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * The quick way to open a sysfs attribute, for tools that read hundreds as they start. Making and
 * freeing a file costs many times more than reading it, so a program with one thread is lent one
 * kept memfd, again and again, for as long as it only reads and closes what it is given.
 */
#ifndef MADLAB_SIM_PRELOAD_QUICK_H
#define MADLAB_SIM_PRELOAD_QUICK_H

#include <stdatomic.h>
#include <stdbool.h>
#include <sys/types.h>

/* The descriptor that the program has on loan, or -1. */
extern atomic_int quick_lent;

/* A descriptor with the value of the attribute @name, or -1 to go the usual way. */
int quick_open(const char *name);

/* read() and close() of the descriptor that is on loan. */
ssize_t quick_read(void *buffer, size_t size);
int quick_close(void);

/* Call it before any other use of @fd: if that is on loan, it becomes a file of its own. */
void quick_settle(int fd);

/* Call it before these descriptors are closed in any other way. */
void quick_forget(unsigned int first, unsigned int last);

/* Closes the kept memfd, unless it is on loan. */
void quick_release(void);

static inline bool quick_is_lent(int fd)
{
	return fd == atomic_load_explicit(&quick_lent, memory_order_relaxed) && fd >= 0;
}

#endif
