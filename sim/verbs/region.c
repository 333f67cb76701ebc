// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/verbs/region.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/memory.h"

/* A holder that runs lets go sooner than a sleep would end. */
#define LOOKS_BEFORE_SLEEP 4000

struct free_extent {
	struct free_extent *next;
	void *memory;
	size_t size;
};

struct region *region_map(int fd)
{
	void *region =
		mmap(NULL, REGION_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE, fd, 0);

	if (region == MAP_FAILED)
		return NULL;
	madvise(region, REGION_SIZE, MADV_DONTDUMP);
	return region;
}

void region_unmap(struct region *region)
{
	munmap(region, REGION_SIZE);
}

static bool is_whole_pages(size_t size)
{
	return size % (size_t)getpagesize() == 0;
}

static struct free_extent **free_list(struct region_space *space, size_t size)
{
	return &space->free[63 - __builtin_clzll(size)];
}

/* There are few sizes, so an extent is only ever used again for its own. */
static void *reuse(struct region_space *space, size_t size)
{
	struct free_extent **link = free_list(space, size), *extent;
	void *memory;

	while (*link && (*link)->size != size)
		link = &(*link)->next;
	extent = *link;
	if (!extent)
		return NULL;
	*link = extent->next;
	memory = extent->memory;
	free(extent);
	return memory;
}

void *region_alloc(struct region *region, struct region_space *space, size_t size)
{
	uint64_t alignment = is_whole_pages(size) ? (uint64_t)getpagesize() : ML_CACHE_LINE;
	uint64_t start = roundup(MAX(space->used, sizeof(*region)), alignment);
	void *memory = reuse(space, size);

	if (memory || start + size > REGION_SIZE)
		return memory;
	space->used = start + size;
	return region_at(region, start);
}

void region_free(struct region_space *space, void *memory, size_t size)
{
	struct free_extent **list = free_list(space, size), *extent = malloc(sizeof(*extent));

	if (!is_whole_pages(size) || madvise(memory, size, MADV_REMOVE) < 0)
		memset(memory, 0, size);
	if (!extent)
		return;
	*extent = (struct free_extent){ *list, memory, size };
	*list = extent;
}

void region_discard(struct region *region)
{
	size_t page = (size_t)getpagesize();

	madvise(region_at(region, page), REGION_SIZE - page, MADV_REMOVE);
}

void region_space_free(struct region_space *space)
{
	for (size_t i = 0; i < ML_COUNT(space->free); i++) {
		while (space->free[i])
			reuse(space, space->free[i]->size);
	}
}

/* A dead holder leaves nothing to repair: at worst, the message that it was delivering is lost. */
bool region_timedlock(struct fabric *fabric, struct mutex *mutex, unsigned int patience_ms)
{
	for (int i = 0; i < LOOKS_BEFORE_SLEEP && mutex_holder(mutex); i++)
		continue;
	return mutex_timedlock(fabric, mutex, patience_ms) != MUTEX_BUSY;
}
