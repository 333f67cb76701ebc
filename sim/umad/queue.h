/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * The messages of one umad file: a pool of entries, the receive queue, a heap of deadlines and a
 * hash table by TID. All lies in memory that processes share after fork or exec, so entries are
 * linked by index, 0 being none.
 */
#ifndef MADLAB_SIM_UMAD_QUEUE_H
#define MADLAB_SIM_UMAD_QUEUE_H

#include <rdma/ib_user_mad.h>

#include "sim/umad/message.h"

#define NEVER UINT64_MAX
#define LARGEST_PAGE_SIZE 65536

/* The pool is mapped a chunk at a time, so that an idle file takes little address space. */
#define ENTRIES_PER_CHUNK 8192
#define MAX_CHUNKS 64
#define MAX_ENTRIES (MAX_CHUNKS * ENTRIES_PER_CHUNK)
#define CHUNK_SIZE (ENTRIES_PER_CHUNK * sizeof(struct entry))
#define TID_BUCKET_BITS 15

/* Says where an entry is linked. The links can be rebuilt from this alone. */
enum entry_kind {
	ENTRY_UNLINKED,
	ENTRY_RECEIVED, /* in the receive queue */
	ENTRY_ARRIVING, /* in the heap, until the time of its arrival */
	/* These are in the heap and the hash table. */
	ENTRY_SEND,	    /* waits for a response or an ACK */
	ENTRY_RMPP_RECV,    /* a message that is being reassembled, or was a moment ago */
	ENTRY_RMPP_BUILTIN, /* a reply of the built-in SA that is handed out in segments */
};

struct rmpp_state {
	uint32_t seg_count; /* 0 for a send without RMPP, and until a last segment is received */
	uint32_t seg_num;   /* the last that was sent, or received with none missing before it */
	uint32_t last_ack;
	uint32_t newwin;
	uint32_t repwin;   /* the first window for the reply to a received message */
	uint32_t last_pad; /* unused bytes in the last segment received */
	uint64_t ahead;	   /* bit n: segment seg_num + 1 + n has been received */
};

struct entry {
	uint32_t index;
	uint32_t next, previous;
	uint32_t heap_position;
	uint8_t kind;
	bool timed_out;
	bool needs_worker; /* it has work to do even if the program makes no call */
	uint32_t retries_left;
	uint64_t sequence; /* orders the receive queue, and equal deadlines */
	struct mad_message message;
	uint64_t deadline;
	struct ib_user_mad_hdr header; /* of a send, as it was written */
	struct rmpp_state rmpp;
};

struct entry_list {
	uint32_t first, last;
};

struct shared_queue {
	struct entry_list received;
	uint32_t received_count;
	uint32_t rmpp_recv_count;
	uint32_t worker_count; /* entries with needs_worker */
	uint32_t free, used;
	uint32_t heap_size;
	uint64_t sequence;
	uint32_t heap[MAX_ENTRIES];
	struct entry_list by_tid[1 << TID_BUCKET_BITS];
};

/* One process's view. */
struct queue {
	struct shared_queue *shared;
	uint32_t mapped; /* entries */
	const int *fd;	 /* holds the entries, from @offset on */
	size_t offset;
	struct entry *chunks[MAX_CHUNKS];
};

/* Maps the pool as far as entry @index. */
bool queue_map(struct queue *queue, uint32_t index);
void queue_unmap(struct queue *queue);

/* Links every entry afresh, after a process has died in the middle of a change. */
void queue_rebuild(struct queue *queue);

ML_INLINE struct entry *queue_entry(const struct queue *queue, uint32_t index)
{
	return &queue->chunks[index / ENTRIES_PER_CHUNK][index % ENTRIES_PER_CHUNK];
}

struct entry *queue_grow(struct queue *queue);

/* An unlinked entry, or NULL if the pool is full. */
ML_INLINE struct entry *queue_alloc(struct queue *queue)
{
	struct entry *entry;

	if (!queue->shared->free)
		return queue_grow(queue);
	entry = queue_entry(queue, queue->shared->free);
	queue->shared->free = entry->next;
	return entry;
}

/* Takes an unlinked entry whose message has no file. */
ML_INLINE void queue_free(struct queue *queue, struct entry *entry)
{
	entry->timed_out = false;
	entry->next = queue->shared->free;
	queue->shared->free = entry->index;
}

ML_INLINE void entry_set_kind(struct entry *entry, enum entry_kind kind)
{
	__atomic_store_n(&entry->kind, kind, __ATOMIC_RELEASE);
}

/* Appends an unlinked entry to the receive queue. */
ML_INLINE void queue_push_received(struct queue *queue, struct entry *entry)
{
	struct shared_queue *shared = queue->shared;

	entry->next = 0;
	entry->sequence = ++shared->sequence;
	entry_set_kind(entry, ENTRY_RECEIVED);
	if (shared->received_count++)
		queue_entry(queue, shared->received.last)->next = entry->index;
	else
		__atomic_store_n(&shared->received.first, entry->index, __ATOMIC_RELAXED);
	shared->received.last = entry->index;
}

ML_INLINE struct entry *queue_first_received(const struct queue *queue)
{
	uint32_t index = queue->shared->received.first;

	return index ? queue_entry(queue, index) : NULL;
}

/* Unlinks @first, the head of the receive queue. */
ML_INLINE void queue_pop_received(struct queue *queue, struct entry *first)
{
	entry_set_kind(first, ENTRY_UNLINKED);
	__atomic_store_n(&queue->shared->received.first, first->next, __ATOMIC_RELAXED);
	queue->shared->received_count--;
}

/* Links an unlinked entry as ENTRY_ARRIVING or a later kind. */
void queue_schedule(struct queue *queue, struct entry *entry, enum entry_kind kind,
		    uint64_t deadline);
void queue_reschedule(struct queue *queue, struct entry *entry, uint64_t deadline);
void queue_unschedule(struct queue *queue, struct entry *entry);

/* For a scheduled entry. */
void queue_set_needs_worker(struct queue *queue, struct entry *entry, bool needs_worker);

ML_INLINE struct entry *queue_first_due(const struct queue *queue)
{
	return queue->shared->heap_size ? queue_entry(queue, queue->shared->heap[0]) : NULL;
}

/* The next entry of @kind with the TID and class of @key. @previous is NULL for the first. */
struct entry *queue_find(const struct queue *queue, enum entry_kind kind, struct reply_key key,
			 const struct entry *previous);

#endif
