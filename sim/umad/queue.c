// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/umad/queue.h"

#include <sys/mman.h>

#include "base/hash.h"

_Static_assert(CHUNK_SIZE % LARGEST_PAGE_SIZE == 0, "a chunk must be whole pages");

bool queue_map(struct queue *queue, uint32_t index)
{
	while (queue->mapped <= index) {
		size_t number = queue->mapped / ENTRIES_PER_CHUNK;
		void *chunk =
			mmap(NULL, CHUNK_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE,
			     *queue->fd, (off_t)(queue->offset + number * CHUNK_SIZE));

		if (chunk == MAP_FAILED)
			return false;
		queue->chunks[number] = chunk;
		queue->mapped += ENTRIES_PER_CHUNK;
	}
	return true;
}

void queue_unmap(struct queue *queue)
{
	for (size_t i = 0; i < queue->mapped / ENTRIES_PER_CHUNK; i++)
		munmap(queue->chunks[i], CHUNK_SIZE);
}

struct entry *queue_grow(struct queue *queue)
{
	uint32_t index = queue->shared->used + 1;
	struct entry *entry;

	if (index == MAX_ENTRIES || !queue_map(queue, index))
		return NULL;
	entry = queue_entry(queue, index);
	entry->index = index;
	__atomic_store_n(&queue->shared->used, index, __ATOMIC_RELEASE);
	return entry;
}

static bool comes_before(const struct entry *a, const struct entry *b)
{
	return a->deadline != b->deadline ? a->deadline < b->deadline : a->sequence < b->sequence;
}

static struct entry *heap_at(const struct queue *queue, uint32_t position)
{
	return queue_entry(queue, queue->shared->heap[position]);
}

static void heap_store(struct queue *queue, uint32_t position, struct entry *entry)
{
	queue->shared->heap[position] = entry->index;
	entry->heap_position = position;
}

/* Puts @entry in the hole at @position, or as far above or below it as the order demands. */
static void heap_place(struct queue *queue, uint32_t position, struct entry *entry)
{
	uint32_t size = queue->shared->heap_size, child;

	while (position && comes_before(entry, heap_at(queue, (position - 1) / 2))) {
		heap_store(queue, position, heap_at(queue, (position - 1) / 2));
		position = (position - 1) / 2;
	}
	while ((child = 2 * position + 1) < size) {
		if (child + 1 < size &&
		    comes_before(heap_at(queue, child + 1), heap_at(queue, child)))
			child++;
		if (!comes_before(heap_at(queue, child), entry))
			break;
		heap_store(queue, position, heap_at(queue, child));
		position = child;
	}
	heap_store(queue, position, entry);
}

static void heap_add(struct queue *queue, struct entry *entry)
{
	heap_place(queue, queue->shared->heap_size++, entry);
}

static void heap_remove(struct queue *queue, const struct entry *entry)
{
	struct entry *last = heap_at(queue, --queue->shared->heap_size);

	if (last != entry)
		heap_place(queue, entry->heap_position, last);
}

static struct entry_list *bucket_of(const struct queue *queue, struct reply_key key)
{
	return &queue->shared->by_tid[ml_hash_slot(key.tid, TID_BUCKET_BITS)];
}

static void hash_add(struct queue *queue, struct entry *entry)
{
	struct entry_list *bucket = bucket_of(queue, entry->message.wc.key);

	entry->next = 0;
	entry->previous = bucket->last;
	if (bucket->last)
		queue_entry(queue, bucket->last)->next = entry->index;
	else
		bucket->first = entry->index;
	bucket->last = entry->index;
}

static void hash_remove(struct queue *queue, const struct entry *entry)
{
	struct entry_list *bucket = bucket_of(queue, entry->message.wc.key);

	if (entry->previous)
		queue_entry(queue, entry->previous)->next = entry->next;
	else
		bucket->first = entry->next;
	if (entry->next)
		queue_entry(queue, entry->next)->previous = entry->previous;
	else
		bucket->last = entry->previous;
}

static void link_scheduled(struct queue *queue, struct entry *entry)
{
	heap_add(queue, entry);
	if (entry->kind != ENTRY_ARRIVING)
		hash_add(queue, entry);
	queue->shared->worker_count += entry->needs_worker;
	queue->shared->rmpp_recv_count += entry->kind == ENTRY_RMPP_RECV;
}

void queue_schedule(struct queue *queue, struct entry *entry, enum entry_kind kind,
		    uint64_t deadline)
{
	entry->deadline = deadline;
	entry->sequence = ++queue->shared->sequence;
	entry->needs_worker = false;
	entry_set_kind(entry, kind);
	link_scheduled(queue, entry);
}

void queue_reschedule(struct queue *queue, struct entry *entry, uint64_t deadline)
{
	entry->deadline = deadline;
	heap_place(queue, entry->heap_position, entry);
}

void queue_unschedule(struct queue *queue, struct entry *entry)
{
	heap_remove(queue, entry);
	if (entry->kind != ENTRY_ARRIVING)
		hash_remove(queue, entry);
	queue->shared->worker_count -= entry->needs_worker;
	queue->shared->rmpp_recv_count -= entry->kind == ENTRY_RMPP_RECV;
	entry_set_kind(entry, ENTRY_UNLINKED);
}

void queue_set_needs_worker(struct queue *queue, struct entry *entry, bool needs_worker)
{
	queue->shared->worker_count -= entry->needs_worker;
	entry->needs_worker = needs_worker;
	queue->shared->worker_count += needs_worker;
}

struct entry *queue_find(const struct queue *queue, enum entry_kind kind, struct reply_key key,
			 const struct entry *previous)
{
	uint32_t index = previous ? previous->next : bucket_of(queue, key)->first;

	while (index) {
		struct entry *entry = queue_entry(queue, index);
		const struct reply_key *own = &entry->message.wc.key;

		if (entry->kind == kind && own->tid == key.tid && own->mgmt_class == key.mgmt_class)
			return entry;
		index = entry->next;
	}
	return NULL;
}

/* The empty heap serves to sort the entries by their sequence numbers. */
static void rebuild_received(struct queue *queue)
{
	struct entry *entry;

	for (uint32_t index = 1; index <= queue->shared->used; index++) {
		entry = queue_entry(queue, index);
		if (entry->kind == ENTRY_RECEIVED) {
			entry->deadline = 0;
			heap_add(queue, entry);
		}
	}
	while ((entry = queue_first_due(queue))) {
		heap_remove(queue, entry);
		queue_push_received(queue, entry);
	}
}

void queue_rebuild(struct queue *queue)
{
	struct shared_queue *shared = queue->shared;

	shared->received.first = 0;
	shared->received_count = 0;
	shared->rmpp_recv_count = 0;
	shared->worker_count = 0;
	shared->free = 0;
	shared->heap_size = 0;
	memset(shared->by_tid, 0, sizeof(shared->by_tid));
	rebuild_received(queue);
	for (uint32_t index = 1; index <= shared->used; index++) {
		struct entry *entry = queue_entry(queue, index);

		if (entry->kind == ENTRY_UNLINKED) {
			entry->message.file = 0;
			queue_free(queue, entry);
		} else if (entry->kind != ENTRY_RECEIVED) {
			link_scheduled(queue, entry);
		}
	}
}
