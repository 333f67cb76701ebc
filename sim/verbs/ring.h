/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The queues that the rxe provider maps: it posts work requests, and polls completions. */
#ifndef MADLAB_SIM_VERBS_RING_H
#define MADLAB_SIM_VERBS_RING_H

#include <netinet/in.h>
#include <rdma/rdma_user_rxe.h>

#include "sim/verbs/region.h"

/* Room for at least @entries. False if there is none. */
bool ring_create(struct region *region, struct region_space *space, struct ring *ring,
		 uint32_t entries, size_t entry_size);
void ring_destroy(struct region *region, struct region_space *space, struct ring *ring);

/* Moves the entries to a new ring. Returns 0, EINVAL if they are too many, or ENOMEM. */
int ring_resize(struct region *region, struct region_space *space, struct ring *ring,
		uint32_t entries);

/* What the provider passes to mmap(). */
struct mminfo ring_mapping(const struct ring *ring);

static inline uint32_t ring_capacity(const struct ring *ring)
{
	return ring->index_mask;
}

static inline struct rxe_queue_buf *ring_buffer(const struct region *region,
						const struct ring *ring)
{
	return region_at(region, ring->offset);
}

static inline uint32_t ring_producer(const struct region *region, const struct ring *ring)
{
	return __atomic_load_n(&ring_buffer(region, ring)->producer_index, __ATOMIC_ACQUIRE) &
	       ring->index_mask;
}

static inline uint32_t ring_consumer(const struct region *region, const struct ring *ring)
{
	return __atomic_load_n(&ring_buffer(region, ring)->consumer_index, __ATOMIC_ACQUIRE) &
	       ring->index_mask;
}

static inline uint32_t ring_next(const struct ring *ring, uint32_t index)
{
	return (index + 1) & ring->index_mask;
}

static inline uint32_t ring_count(const struct region *region, const struct ring *ring)
{
	return (ring_producer(region, ring) - ring_consumer(region, ring)) & ring->index_mask;
}

static inline void *ring_entry(const struct region *region, const struct ring *ring, uint32_t index)
{
	return ring_buffer(region, ring)->data + ((size_t)index << ring->log2_entry_size);
}

/* The oldest entry, or NULL. */
static inline void *ring_head(const struct region *region, const struct ring *ring)
{
	uint32_t consumer = ring_consumer(region, ring);

	return consumer == ring_producer(region, ring) ? NULL : ring_entry(region, ring, consumer);
}

static inline void ring_pop(const struct region *region, const struct ring *ring)
{
	__atomic_store_n(&ring_buffer(region, ring)->consumer_index,
			 ring_next(ring, ring_consumer(region, ring)), __ATOMIC_RELEASE);
}

static inline void ring_empty(const struct region *region, const struct ring *ring)
{
	__atomic_store_n(&ring_buffer(region, ring)->consumer_index, ring_producer(region, ring),
			 __ATOMIC_RELEASE);
}

/* False if the ring is full. */
static inline bool ring_push(const struct region *region, const struct ring *ring,
			     const void *entry, size_t size)
{
	uint32_t producer = ring_producer(region, ring), next = ring_next(ring, producer);

	if (next == ring_consumer(region, ring))
		return false;
	memcpy(ring_entry(region, ring, producer), entry, size);
	__atomic_store_n(&ring_buffer(region, ring)->producer_index, next, __ATOMIC_RELEASE);
	return true;
}

#endif
