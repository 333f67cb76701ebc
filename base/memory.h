/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
#ifndef MADLAB_BASE_MEMORY_H
#define MADLAB_BASE_MEMORY_H

#include <stddef.h>

#define ML_CACHE_LINE 64
#define ML_HUGE_PAGE_SIZE ((size_t)2 << 20)

/*
 * As calloc(), for memory that is going to be filled. Large sizes get huge pages where the kernel
 * has them, since faulting small pages in takes longer than the work that is done in them.
 */
void *ml_alloc_to_fill(size_t size);

/* As calloc(), in cache lines of its own, so that a thread that writes it slows no other. */
void *ml_alloc_unshared(size_t size);

#endif
