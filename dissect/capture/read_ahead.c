// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/capture/read_ahead.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/memory.h"

#define BATCHES 3
#define BATCH_RECORDS 2048
#define BATCH_BYTES (640 * 1024)
#define CLAIM_DISTANCE 2048

struct batch {
	size_t count;
	int status; /* of the read after the last record; 1 if another batch follows */
	struct capture_record records[BATCH_RECORDS];
	bool passed[BATCH_RECORDS];
	uint8_t bytes[BATCH_BYTES + RECORD_MAX];
};

struct read_ahead {
	const struct container_format *format;
	struct container *container;
	record_test *test;
	const void *context;
	pthread_t thread;
	sem_t empty, full;
	bool stopping;
	struct ml_error error;
	struct batch batches[BATCHES];

	/* The caller's, in a cache line that the thread does not touch. */
	const struct batch *current;
	size_t batches_taken, records_taken;
};

/*
 * The caller's processor still holds the lines of a batch that it has read. If the two share no
 * cache, each store would wait for its line in turn, and the reading would take twice as long.
 */
ML_INLINE void claim_ahead(struct ml_span written)
{
	for (size_t at = 0; at < written.size; at += ML_CACHE_LINE)
		__builtin_prefetch(written.data + CLAIM_DISTANCE + at, 1);
}

static void fill(struct read_ahead *ahead, struct batch *batch)
{
	size_t count = 0, used = 0;
	int status = 1;

	while (count < BATCH_RECORDS && used < BATCH_BYTES) {
		struct capture_record *record = &batch->records[count];
		struct ml_span copy;

		status = ahead->format->next(ahead->container, record, &ahead->error);
		if (status <= 0)
			break;
		batch->passed[count] = ahead->test && ahead->test(ahead->context, record);
		copy = ml_slice(ML_SPAN(batch->bytes), used, record->bytes.size);
		claim_ahead(copy);
		claim_ahead(ml_span(record, sizeof(*record)));
		ml_copy(copy, record->bytes);
		record->bytes = copy;
		used += copy.size;
		count++;
	}
	batch->count = count;
	batch->status = status;
}

static void *read_batches(void *context)
{
	struct read_ahead *ahead = context;
	bool has_more = true;

	for (size_t i = 0; has_more; i++) {
		struct batch *batch = &ahead->batches[i % BATCHES];

		TEMP_FAILURE_RETRY(sem_wait(&ahead->empty));
		if (__atomic_load_n(&ahead->stopping, __ATOMIC_RELAXED))
			break;
		fill(ahead, batch);
		has_more = batch->status > 0;
		sem_post(&ahead->full);
	}
	return NULL;
}

struct read_ahead *read_ahead_start(const struct container_format *format,
				    struct container *container, record_test *test,
				    const void *context)
{
	struct read_ahead *ahead = calloc(1, sizeof(*ahead));

	if (!ahead)
		return NULL;
	ahead->format = format;
	ahead->container = container;
	ahead->test = test;
	ahead->context = context;
	sem_init(&ahead->empty, 0, BATCHES);
	sem_init(&ahead->full, 0, 0);
	if (pthread_create(&ahead->thread, NULL, read_batches, ahead) == 0)
		return ahead;
	free(ahead);
	return NULL;
}

void read_ahead_stop(struct read_ahead *ahead)
{
	if (!ahead)
		return;
	__atomic_store_n(&ahead->stopping, true, __ATOMIC_RELAXED);
	sem_post(&ahead->empty);
	pthread_join(ahead->thread, NULL);
	free(ahead);
}

int read_ahead_next(struct read_ahead *ahead, struct capture_record *record, struct ml_error *error)
{
	while (!ahead->current || ahead->records_taken == ahead->current->count) {
		if (ahead->current && ahead->current->status <= 0) {
			*error = ahead->error;
			return ahead->current->status;
		}
		if (ahead->current)
			sem_post(&ahead->empty);
		TEMP_FAILURE_RETRY(sem_wait(&ahead->full));
		ahead->current = &ahead->batches[ahead->batches_taken++ % BATCHES];
		ahead->records_taken = 0;
	}
	*record = ahead->current->records[ahead->records_taken++];
	return 1;
}

bool read_ahead_passed(const struct read_ahead *ahead)
{
	return ahead->current->passed[ahead->records_taken - 1];
}
