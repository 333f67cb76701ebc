/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * A hash table that grows on demand up to a limit, and then forgets its oldest entry for each new
 * one. Entries never move, and their memory stays readable until the table is destroyed.
 */
#ifndef MADLAB_BASE_TABLE_H
#define MADLAB_BASE_TABLE_H

#include "base/hash.h"

/* Every entry starts with this. */
struct ml_entry {
	uint64_t key;
	struct ml_entry *chain; /* the next in its bucket, or among the unused */
	struct ml_entry *older, *newer;
};

#define ML_NO_LIMIT UINT32_MAX

struct ml_table_block;

struct ml_table {
	size_t entry_size;
	uint32_t limit; /* at least 2 */
	/* Optional. Sees each entry that is forgotten, just before it goes. */
	void (*forget)(void *context, void *entry);
	void *context;

	uint32_t count;
	uint64_t forgotten; /* entries that were pushed out at the limit, or for lack of memory */

	struct ml_entry *oldest, *newest, *unused;
	struct ml_entry **buckets;
	unsigned int shift; /* from a hash to its bucket */
	struct ml_table_block *blocks;
	uint32_t room;	/* entries in all the blocks */
	uint32_t fresh; /* entries of the newest block that were never used */
};

/* Set the first group of members before, and zero the rest. -1 if there is no memory. */
int ml_table_init(struct ml_table *table);
void ml_table_destroy(struct ml_table *table);

/* A new entry of zeros. It never fails. Keys need not be unique. */
void *ml_table_add(struct ml_table *table, uint64_t key);
void ml_table_remove(struct ml_table *table, void *entry);

/* Pushes an entry out, as a full table would. */
void ml_table_forget(struct ml_table *table, void *entry);

/* Makes an entry the newest, and so the last to be forgotten. */
void ml_table_renew(struct ml_table *table, void *entry);

ML_INLINE struct ml_entry **ml_table_bucket(const struct ml_table *table, uint64_t key)
{
	return &table->buckets[key * ML_GOLDEN_RATIO >> table->shift];
}

ML_INLINE void *ml_table_search(struct ml_entry *entry, uint64_t key)
{
	while (entry && entry->key != key)
		entry = entry->chain;
	return entry;
}

/* The newest entry with @key, or NULL. */
ML_INLINE void *ml_table_find(const struct ml_table *table, uint64_t key)
{
	return ml_table_search(*ml_table_bucket(table, key), key);
}

/* The next older entry with the same key, or NULL. */
ML_INLINE void *ml_table_find_next(const struct ml_entry *entry)
{
	return ml_table_search(entry->chain, entry->key);
}

ML_INLINE void *ml_table_find_or_add(struct ml_table *table, uint64_t key)
{
	return ml_table_find(table, key) ?: ml_table_add(table, key);
}

/* As ml_table_find_or_add(), for a table that is to forget what was used longest ago. */
ML_INLINE void *ml_table_use(struct ml_table *table, uint64_t key)
{
	void *entry = ml_table_find(table, key);

	if (!entry)
		return ml_table_add(table, key);
	ml_table_renew(table, entry);
	return entry;
}

/* The entry after @entry by age, or the oldest if @entry is NULL. */
ML_INLINE void *ml_table_next(const struct ml_table *table, const void *entry)
{
	return entry ? ((const struct ml_entry *)entry)->newer : table->oldest;
}

#define ML_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* Pointers to all entries, for the caller to free. Of equal ones, the older is first. */
void **ml_table_sort(const struct ml_table *table, int (*compare)(const void *a, const void *b));

#endif
