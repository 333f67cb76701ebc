// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

void *ml_alloc_unshared(size_t size)
{
	void *memory = aligned_alloc(ML_CACHE_LINE, roundup(size, ML_CACHE_LINE));

	return memory ? memset(memory, 0, size) : NULL;
}

void *ml_alloc_to_fill(size_t size)
{
	void *memory;

	if (size < ML_HUGE_PAGE_SIZE)
		return calloc(1, size);
	if (posix_memalign(&memory, ML_HUGE_PAGE_SIZE, size))
		return NULL;
	madvise(memory, size, MADV_HUGEPAGE);
	return memset(memory, 0, size);
}
