/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * The way from programs to a capture: a queue of packets in shared memory. Any number of programs
 * add to it without a lock, and one process, the writer, takes from it and holds the file.
 *
 * A program claims a slot, fills it, and links it in with one compare-and-swap. Wherever it is
 * stopped or killed, its packet is queued whole or not at all, and it withholds one slot at most.
 */
#ifndef MADLAB_SIM_CAPTURE_QUEUE_H
#define MADLAB_SIM_CAPTURE_QUEUE_H

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "codec/frame.h"

#define CAPTURE_SLOTS 2048
#define CAPTURE_WAKE_EVERY (CAPTURE_SLOTS / 4)
#define CAPTURE_CLAIM_TRIES 16
#define CAPTURE_POLL_MS 10
#define CAPTURE_PATIENCE_MS 5000

/* Marks the top half of a TID that the recorder made up. The kernel's are below 2^24. */
#define CAPTURE_MADE_UP_AGENT (1U << 31)

/* Who saw a packet. If both ends are recorded, the writer keeps the first copy. */
enum capture_witness {
	CAPTURE_ON_WIRE,
	CAPTURE_AT_SENDER,
	CAPTURE_AT_RECEIVER,
};

struct capture_packet {
	uint64_t unix_ns;
	struct ml_address address;
	uint32_t label;	    /* from capture_queue_label() if a correction may follow, else 0 */
	bool is_correction; /* it replaces the earlier packet with this label */
	uint8_t witness;
	uint8_t mad[ML_MAD_SIZE];
};

struct capture_slot {
	atomic_bool claimed;
	uint32_t older; /* slots are linked by their index plus 1, and 0 is none */
	struct capture_packet packet;
};

struct capture_queue {
	_Atomic uint32_t claims; /* picks the next slot to try */
	_Atomic uint32_t newest;
	_Atomic uint32_t labels;
	_Atomic uint32_t wakeups; /* the futex on which the writer sleeps */
	_Atomic uint32_t rounds;  /* a futex: how often the writer has emptied the queue */
	atomic_bool writer_idle;  /* it will not look again soon, unless it is woken */
	atomic_bool may_replace;  /* the start has succeeded, so the file's old content can go */
	atomic_bool stopping;
	atomic_bool finished; /* the writer takes nothing more */
	atomic_int error;     /* the errno for which the capture is incomplete */
	bool is_file;
	bool takes_corrections;
	uint64_t cookie; /* tells this queue from a later one with the same shared memory id */
	pthread_mutex_t writer_alive; /* robust, and held by the writer for as long as it lives */
	char name[256];		      /* for messages only */
	struct capture_slot slots[CAPTURE_SLOTS];
};

static inline void capture_futex_wait(_Atomic uint32_t *word, uint32_t seen, unsigned int ms)
{
	const struct timespec timeout = { ms / 1000, ms % 1000 * 1000000L };
	int saved = errno;

	syscall(SYS_futex, word, FUTEX_WAIT, seen, &timeout);
	errno = saved;
}

static inline void capture_futex_signal(_Atomic uint32_t *word)
{
	atomic_fetch_add(word, 1);
	syscall(SYS_futex, word, FUTEX_WAKE, INT_MAX);
}

/* Keeps the first cause. */
static inline void capture_queue_fail(struct capture_queue *queue, int cause)
{
	int none = 0;

	atomic_compare_exchange_strong(&queue->error, &none, cause);
}

static inline bool capture_writer_is_alive(struct capture_queue *queue)
{
	int result = pthread_mutex_trylock(&queue->writer_alive);

	if (result == EBUSY)
		return true;
	if (!atomic_exchange(&queue->finished, true))
		capture_queue_fail(queue, EOWNERDEAD);
	if (result == EOWNERDEAD)
		pthread_mutex_consistent(&queue->writer_alive);
	pthread_mutex_unlock(&queue->writer_alive);
	return false;
}

/* Waits a short while for the writer to end the round that follows @rounds. */
static inline void capture_queue_await_round(struct capture_queue *queue, uint32_t rounds)
{
	capture_futex_signal(&queue->wakeups);
	capture_futex_wait(&queue->rounds, rounds, CAPTURE_POLL_MS);
	if (atomic_load(&queue->rounds) == rounds)
		capture_writer_is_alive(queue);
}

/* The index of a slot that is now ours, or -1. */
static inline int capture_queue_try_claim(struct capture_queue *queue)
{
	for (unsigned int i = 0; i < CAPTURE_CLAIM_TRIES; i++) {
		uint32_t claim = atomic_fetch_add(&queue->claims, 1);
		int index = (int)(claim % CAPTURE_SLOTS);

		if (claim % CAPTURE_WAKE_EVERY == CAPTURE_WAKE_EVERY - 1)
			capture_futex_signal(&queue->wakeups);
		if (!atomic_exchange(&queue->slots[index].claimed, true))
			return index;
	}
	return -1;
}

/*
 * A slot to fill, or NULL if the writer has finished. A full queue is waited for, as a full pipe
 * is. If it stays full though the writer empties it again and again, dead programs hold every slot.
 */
static inline struct capture_slot *capture_queue_claim(struct capture_queue *queue)
{
	unsigned int futile_rounds = 0;

	while (!atomic_load(&queue->finished) && !atomic_load(&queue->error)) {
		uint32_t rounds = atomic_load(&queue->rounds);
		int index = capture_queue_try_claim(queue);

		if (index >= 0)
			return &queue->slots[index];
		capture_queue_await_round(queue, rounds);
		if (atomic_load(&queue->newest))
			futile_rounds = 0;
		else if (atomic_load(&queue->rounds) != rounds && ++futile_rounds == CAPTURE_SLOTS)
			capture_queue_fail(queue, ENOBUFS);
	}
	return NULL;
}

static inline void capture_queue_publish(struct capture_queue *queue, struct capture_slot *slot)
{
	uint32_t link = (uint32_t)(slot - queue->slots) + 1;
	uint32_t newest = atomic_load(&queue->newest);

	do
		slot->older = newest;
	while (!atomic_compare_exchange_weak(&queue->newest, &newest, link));
	if (atomic_load(&queue->writer_idle) && atomic_exchange(&queue->writer_idle, false))
		capture_futex_signal(&queue->wakeups);
}

static inline void capture_queue_add(struct capture_queue *queue,
				     const struct capture_packet *packet)
{
	struct capture_slot *slot = capture_queue_claim(queue);

	if (!slot)
		return;
	slot->packet = *packet;
	capture_queue_publish(queue, slot);
}

static inline uint32_t capture_queue_label(struct capture_queue *queue)
{
	return atomic_fetch_add(&queue->labels, 1) + 1;
}

/* Waits until what has been added is in the file, so that the next command can read it there. */
static inline void capture_queue_flush(struct capture_queue *queue)
{
	uint32_t first = atomic_load(&queue->rounds);

	for (unsigned int i = 0; i < CAPTURE_PATIENCE_MS / CAPTURE_POLL_MS; i++) {
		uint32_t rounds = atomic_load(&queue->rounds);

		if (!atomic_load(&queue->may_replace))
			first = rounds;
		/* The round that is under way may have begun before the last packet came. */
		if (rounds - first >= 2 || !queue->is_file || atomic_load(&queue->finished))
			return;
		capture_queue_await_round(queue, rounds);
	}
}

#endif
