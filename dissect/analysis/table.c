// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/analysis/table.h"

#include <stdlib.h>
#include <sys/param.h>

/* Buckets come into use as entries do, so that a table with few entries stays in the cache. */
#define FIRST_BUCKET_BITS 6
#define BUCKETS_PER_ENTRY 2

static size_t bucket_count(const struct ml_table *table)
{
	return UINT64_C(1) << (64 - table->shift);
}

int ml_table_init(struct ml_table *table)
{
	size_t most;

#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
	/* So that a short input fills it, and a sanitizer has little to poison. */
	table->capacity = MIN(table->capacity, 16);
#endif
	most = (size_t)BUCKETS_PER_ENTRY << (64 - __builtin_clzll(table->capacity - 1));
	table->shift = 64 - FIRST_BUCKET_BITS;
	table->buckets = calloc(MAX(most, bucket_count(table)), sizeof(*table->buckets));
	table->entries = calloc(table->capacity, table->entry_size);
	return table->buckets && table->entries ? 0 : -1;
}

void ml_table_destroy(struct ml_table *table)
{
	free(table->buckets);
	free(table->entries);
}

static struct ml_entry *at(const struct ml_table *table, uint32_t index)
{
	return (struct ml_entry *)(table->entries + (index - 1) * table->entry_size);
}

static void double_buckets(struct ml_table *table)
{
	table->shift--;
	memset(table->buckets, 0, bucket_count(table) * sizeof(*table->buckets));
	for (uint32_t index = table->oldest; index; index = at(table, index)->newer) {
		uint32_t *bucket = ml_table_bucket(table, at(table, index)->key);

		at(table, index)->chain = *bucket;
		*bucket = index;
	}
}

void *ml_table_add(struct ml_table *table, uint64_t key)
{
	struct ml_entry *entry;
	uint32_t *bucket, index;

	if (table->count == table->capacity)
		ml_table_forget(table, at(table, table->oldest));
	if (table->count * BUCKETS_PER_ENTRY >= bucket_count(table))
		double_buckets(table);
	bucket = ml_table_bucket(table, key);
	/* The last one freed is still in the cache. */
	index = table->unused ?: ++table->used;
	entry = at(table, index);
	if (table->unused)
		table->unused = entry->chain;
	memset(entry, 0, table->entry_size);
	*entry = (struct ml_entry){ .key = key, .chain = *bucket, .older = table->newest };
	*(table->newest ? &at(table, table->newest)->newer : &table->oldest) = index;
	table->newest = *bucket = index;
	table->count++;
	return entry;
}

void ml_table_remove(struct ml_table *table, void *removed)
{
	struct ml_entry *entry = removed;
	uint32_t *link = ml_table_bucket(table, entry->key), index;

	while (at(table, *link) != entry)
		link = &at(table, *link)->chain;
	index = *link;
	*link = entry->chain;
	*(entry->older ? &at(table, entry->older)->newer : &table->oldest) = entry->newer;
	*(entry->newer ? &at(table, entry->newer)->older : &table->newest) = entry->older;
	entry->chain = table->unused;
	table->unused = index;
	table->count--;
}

void ml_table_forget(struct ml_table *table, void *entry)
{
	if (table->forget)
		table->forget(table->context, entry);
	ml_table_remove(table, entry);
}

void ml_table_drain(struct ml_table *table)
{
	while (table->count)
		ml_table_forget(table, at(table, table->oldest));
}

struct order {
	int (*compare)(const void *a, const void *b);
};

static int compare_pointed(const void *a, const void *b, void *order)
{
	return ((struct order *)order)->compare(*(void *const *)a, *(void *const *)b);
}

void **ml_table_sort(const struct ml_table *table, int (*compare)(const void *a, const void *b))
{
	void **sorted = calloc(table->count + 1, sizeof(*sorted)), *entry = NULL;

	if (!sorted)
		return NULL;
	for (size_t i = 0; i < table->count; i++)
		sorted[i] = entry = ml_table_next(table, entry);
	qsort_r(sorted, table->count, sizeof(*sorted), compare_pointed, &(struct order){ compare });
	return sorted;
}
