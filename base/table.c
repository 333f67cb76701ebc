// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "base/table.h"

#include <stdlib.h>
#include <sys/param.h>

#define FIRST_BUCKET_BITS 6
#define BUCKETS_PER_ENTRY 2

/* In entries. Each block doubles the room, until blocks reach the largest size. */
#define FIRST_BLOCK 16
#define LARGEST_BLOCK 16384

struct ml_table_block {
	struct ml_table_block *next;
	max_align_t entries[];
};

static size_t bucket_count(const struct ml_table *table)
{
	return UINT64_C(1) << (64 - table->shift);
}

static bool add_block(struct ml_table *table)
{
	uint32_t count = MIN(MAX(table->room, FIRST_BLOCK), LARGEST_BLOCK);
	struct ml_table_block *block = malloc(sizeof(*block) + count * table->entry_size);

	if (!block)
		return false;
	block->next = table->blocks;
	table->blocks = block;
	table->room += count;
	table->fresh = count;
	return true;
}

int ml_table_init(struct ml_table *table)
{
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
	/* So that a short input fills it. */
	if (table->limit != ML_NO_LIMIT)
		table->limit = MIN(table->limit, FIRST_BLOCK);
#endif
	table->shift = 64 - FIRST_BUCKET_BITS;
	table->buckets = calloc(bucket_count(table), sizeof(struct ml_entry *));
	return table->buckets && add_block(table) ? 0 : -1;
}

void ml_table_destroy(struct ml_table *table)
{
	while (table->blocks) {
		struct ml_table_block *block = table->blocks;

		table->blocks = block->next;
		free(block);
	}
	free(table->buckets);
}

static void add_to_bucket(struct ml_table *table, struct ml_entry *entry)
{
	struct ml_entry **bucket = ml_table_bucket(table, entry->key);

	entry->chain = *bucket;
	*bucket = entry;
}

static void append(struct ml_table *table, struct ml_entry *entry)
{
	entry->older = table->newest;
	entry->newer = NULL;
	if (table->newest)
		table->newest->newer = entry;
	else
		table->oldest = entry;
	table->newest = entry;
}

static void detach(struct ml_table *table, const struct ml_entry *entry)
{
	if (entry->older)
		entry->older->newer = entry->newer;
	else
		table->oldest = entry->newer;
	if (entry->newer)
		entry->newer->older = entry->older;
	else
		table->newest = entry->older;
}

/* Without memory for that, the chains just get longer. */
static void double_buckets(struct ml_table *table)
{
	struct ml_entry **buckets = calloc(2 * bucket_count(table), sizeof(struct ml_entry *));

	if (!buckets)
		return;
	free(table->buckets);
	table->buckets = buckets;
	table->shift--;
	for (struct ml_entry *entry = table->oldest; entry; entry = entry->newer)
		add_to_bucket(table, entry);
}

static struct ml_entry *take_room(struct ml_table *table)
{
	struct ml_entry *entry;

	if (table->count == table->room && table->count < table->limit && !add_block(table))
		table->limit = table->count;
	if (table->count == table->limit)
		ml_table_forget(table, table->oldest);
	/* The last one freed is still in the cache. */
	entry = table->unused;
	if (entry) {
		table->unused = entry->chain;
		return entry;
	}
	if ((size_t)table->count * BUCKETS_PER_ENTRY == bucket_count(table))
		double_buckets(table);
	table->fresh--;
	return (struct ml_entry *)((char *)table->blocks->entries +
				   table->fresh * table->entry_size);
}

void *ml_table_add(struct ml_table *table, uint64_t key)
{
	struct ml_entry *entry = take_room(table);

	memset(entry, 0, table->entry_size);
	entry->key = key;
	add_to_bucket(table, entry);
	append(table, entry);
	table->count++;
	return entry;
}

void ml_table_remove(struct ml_table *table, void *removed)
{
	struct ml_entry *entry = removed;
	struct ml_entry **link = ml_table_bucket(table, entry->key);

	while (*link != entry)
		link = &(*link)->chain;
	*link = entry->chain;
	detach(table, entry);
	entry->chain = table->unused;
	table->unused = entry;
	table->count--;
}

void ml_table_forget(struct ml_table *table, void *entry)
{
	if (table->forget)
		table->forget(table->context, entry);
	ml_table_remove(table, entry);
	table->forgotten++;
}

void ml_table_renew(struct ml_table *table, void *entry)
{
	detach(table, entry);
	append(table, entry);
}

struct ranked {
	void *entry;
	size_t age_rank;
};

struct sort_order {
	int (*compare)(const void *a, const void *b);
};

static int compare_ranked(const void *first, const void *second, void *context)
{
	const struct ranked *a = first, *b = second;
	const struct sort_order *order = context;

	return order->compare(a->entry, b->entry) ?: ML_COMPARE(a->age_rank, b->age_rank);
}

void **ml_table_sort(const struct ml_table *table, int (*compare)(const void *a, const void *b))
{
	struct ranked *ranked = calloc(table->count + 1, sizeof(*ranked));
	struct sort_order order = { compare };
	size_t count = 0;
	void **sorted;

	if (!ranked)
		return NULL;
	for (struct ml_entry *entry = table->oldest; entry; entry = entry->newer) {
		ranked[count] = (struct ranked){ entry, count };
		count++;
	}
	qsort_r(ranked, count, sizeof(*ranked), compare_ranked, &order);
	sorted = calloc(count + 1, sizeof(*sorted));
	for (size_t i = 0; sorted && i < count; i++)
		sorted[i] = ranked[i].entry;
	free(ranked);
	return sorted;
}
