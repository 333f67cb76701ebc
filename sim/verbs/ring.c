// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/verbs/ring.h"

#include <sys/param.h>
#include <unistd.h>

static uint32_t log2_rounded_up(uint64_t number)
{
	return number <= 2 ? 1 : 64 - (uint32_t)__builtin_clzll(number - 1);
}

static size_t size_of(const struct ring *ring)
{
	size_t entries = (size_t)ring->index_mask + 1;

	return roundup(sizeof(struct rxe_queue_buf) + (entries << ring->log2_entry_size),
		       (size_t)getpagesize());
}

/* One slot stays empty, which tells a full ring from an empty one. */
bool ring_create(struct region *region, struct region_space *space, struct ring *ring,
		 uint32_t entries, size_t entry_size)
{
	struct rxe_queue_buf *buffer;

	*ring = (struct ring){ .index_mask = (1U << log2_rounded_up(entries + 1)) - 1,
			       .log2_entry_size = log2_rounded_up(entry_size) };
	buffer = size_of(ring) <= UINT32_MAX ? region_alloc(region, space, size_of(ring)) : NULL;
	if (!buffer)
		return false;
	buffer->index_mask = ring->index_mask;
	buffer->log2_elem_size = ring->log2_entry_size;
	ring->offset = region_offset(region, buffer);
	return true;
}

void ring_destroy(struct region *region, struct region_space *space, struct ring *ring)
{
	if (ring->offset)
		region_free(space, ring_buffer(region, ring), size_of(ring));
	ring->offset = 0;
}

int ring_resize(struct region *region, struct region_space *space, struct ring *ring,
		uint32_t entries)
{
	size_t entry_size = (size_t)1 << ring->log2_entry_size;
	uint32_t count = ring_count(region, ring), index = ring_consumer(region, ring);
	struct ring resized;

	if (count > entries)
		return EINVAL;
	if (!ring_create(region, space, &resized, entries, entry_size))
		return ENOMEM;
	for (; count; count--, index = ring_next(ring, index))
		ring_push(region, &resized, ring_entry(region, ring, index), entry_size);
	ring_destroy(region, space, ring);
	*ring = resized;
	return 0;
}

struct mminfo ring_mapping(const struct ring *ring)
{
	if (!ring->offset)
		return (struct mminfo){ 0 };
	return (struct mminfo){ .offset = ring->offset, .size = (uint32_t)size_of(ring) };
}
