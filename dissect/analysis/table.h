/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* A hash table of fixed capacity that forgets its oldest entry when full. Entries never move. */
#ifndef MADLAB_DISSECT_ANALYSIS_TABLE_H
#define MADLAB_DISSECT_ANALYSIS_TABLE_H

#include "codec/bits.h"

/* Every entry starts with this. The links are indexes from 1, with 0 for none. */
struct ml_entry {
	uint64_t key;
	uint32_t chain, older, newer;
};

struct ml_table {
	size_t entry_size;
	uint32_t capacity;
	/* Optional. Sees each entry that is pushed out or drained, but not one that is removed. */
	void (*forget)(void *context, void *entry);
	void *context;

	uint32_t count, used, unused, oldest, newest;
	unsigned int shift;
	uint32_t *buckets;
	char *entries;
};

/* Set the first group of members before. Memory is touched only as entries come. */
int ml_table_init(struct ml_table *table);
void ml_table_destroy(struct ml_table *table);

/* A new entry of zeros. Keys need not be unique. */
void *ml_table_add(struct ml_table *table, uint64_t key);
void ml_table_remove(struct ml_table *table, void *entry);

/* Forgets one entry, or all of them from the oldest on. */
void ml_table_forget(struct ml_table *table, void *entry);
void ml_table_drain(struct ml_table *table);

ML_INLINE uint64_t ml_hash(uint64_t hash, uint64_t value)
{
	hash = (hash * 0xff51afd7ed558ccd + value + 1) * 0x9e3779b97f4a7c15;
	return hash ^ hash >> 32;
}

ML_INLINE uint64_t ml_hash_name(uint64_t hash, const char *name)
{
	while (*name)
		hash = ml_hash(hash, (uint8_t)*name++);
	return hash;
}

ML_INLINE void *ml_table_at(const struct ml_table *table, uint32_t index)
{
	return index ? table->entries + (index - 1) * table->entry_size : NULL;
}

ML_INLINE uint32_t *ml_table_bucket(const struct ml_table *table, uint64_t key)
{
	return &table->buckets[key * 0x9e3779b97f4a7c15 >> table->shift];
}

ML_INLINE void *ml_table_search(const struct ml_table *table, uint32_t index, uint64_t key)
{
	struct ml_entry *entry;

	while ((entry = ml_table_at(table, index)) && entry->key != key)
		index = entry->chain;
	return entry;
}

/* The newest entry with @key, or NULL. */
ML_INLINE void *ml_table_find(const struct ml_table *table, uint64_t key)
{
	return ml_table_search(table, *ml_table_bucket(table, key), key);
}

/* The next older entry with the same key, or NULL. */
ML_INLINE void *ml_table_find_next(const struct ml_table *table, const struct ml_entry *entry)
{
	return ml_table_search(table, entry->chain, entry->key);
}

ML_INLINE void *ml_table_find_or_add(struct ml_table *table, uint64_t key)
{
	return ml_table_find(table, key) ?: ml_table_add(table, key);
}

/* The entry after @entry by age, or the oldest if @entry is NULL. */
ML_INLINE void *ml_table_next(const struct ml_table *table, const void *entry)
{
	return ml_table_at(table, entry ? ((const struct ml_entry *)entry)->newer : table->oldest);
}

#define ML_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* Pointers to the @table->count entries, in order, for the caller to free. */
void **ml_table_sort(const struct ml_table *table, int (*compare)(const void *a, const void *b));

#endif
