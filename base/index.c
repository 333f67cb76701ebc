// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Open addressing with linear probing. Nothing is ever removed. */
#include "base/index.h"

#include <stdlib.h>
#include <strings.h>

#include "base/memory.h"

#define FIRST_BITS 5
/* The bit that tells letter cases apart, in each byte of a word. */
#define CASE_BITS UINT64_C(0x2020202020202020)

struct ml_index_slot {
	uint64_t key;
	void *value; /* NULL if the slot is empty */
};

char ml_index_several;

/* The same for every letter case. */
static uint64_t name_key(const char *name)
{
	size_t left = strlen(name);
	uint64_t key = 0, word;

	for (; left >= sizeof(word); left -= sizeof(word), name += sizeof(word)) {
		memcpy(&word, name, sizeof(word));
		key = ml_hash(key, word | CASE_BITS);
	}
	for (word = 0; *name; name++)
		word = word << 8 | (uint8_t)*name;
	return ml_hash(key, word | CASE_BITS);
}

static size_t slot_count(const struct ml_index *index)
{
	return index->slots ? (size_t)1 << index->bits : 0;
}

/* The slot that has @key and @name, or else the empty one where they belong. */
ML_INLINE size_t probe(const struct ml_index *index, uint64_t key, const char *name,
		       int (*compare)(const char *, const char *))
{
	size_t at = ml_hash_slot(ml_hash(0, key), index->bits);

	for (; index->slots[at].value; at = (at + 1) & (slot_count(index) - 1)) {
		if (index->slots[at].key == key && (!name || compare(index->names[at], name) == 0))
			break;
	}
	return at;
}

static void put(struct ml_index *index, uint64_t key, const char *name, void *value)
{
	size_t at = probe(index, key, name, strcmp);

	if (!index->slots[at].value)
		index->count++;
	index->slots[at] = (struct ml_index_slot){ key, value };
	if (name)
		index->names[at] = name;
}

static bool grow(struct ml_index *index, bool with_names)
{
	struct ml_index grown = { .bits = index->slots ? index->bits + 1 : FIRST_BITS };

	grown.slots = ml_alloc_to_fill(sizeof(*grown.slots) << grown.bits);
	if (with_names)
		grown.names = ml_alloc_to_fill(sizeof(*grown.names) << grown.bits);
	if (!grown.slots || (with_names && !grown.names)) {
		ml_index_free(&grown);
		return false;
	}
	for (size_t at = 0; at < slot_count(index); at++) {
		const struct ml_index_slot *slot = &index->slots[at];

		if (slot->value)
			put(&grown, slot->key, with_names ? index->names[at] : NULL, slot->value);
	}
	ml_index_free(index);
	*index = grown;
	return true;
}

static bool add(struct ml_index *index, uint64_t key, const char *name, void *value)
{
	if (index->count >= slot_count(index) / 4 * 3 && !grow(index, name != NULL))
		return false;
	put(index, key, name, value);
	return true;
}

ML_INLINE void *find(const struct ml_index *index, uint64_t key, const char *name,
		     int (*compare)(const char *, const char *))
{
	return index->slots ? index->slots[probe(index, key, name, compare)].value : NULL;
}

bool ml_index_add(struct ml_index *index, uint64_t number, void *value)
{
	return add(index, number, NULL, value);
}

bool ml_index_add_name(struct ml_index *index, const char *name, void *value)
{
	return add(index, name_key(name), name, value);
}

void *ml_index_find(const struct ml_index *index, uint64_t number)
{
	return find(index, number, NULL, NULL);
}

void *ml_index_find_name(const struct ml_index *index, const char *name)
{
	return find(index, name_key(name), name, strcmp);
}

void *ml_index_find_any_case(const struct ml_index *index, const char *name)
{
	uint64_t key = name_key(name);

	return find(index, key, name, strcmp) ?: find(index, key, name, strcasecmp);
}

bool ml_index_add_unique(struct ml_index *index, uint64_t number, void *value)
{
	const void *other = ml_index_find(index, number);

	return other == value || ml_index_add(index, number, other ? ML_INDEX_SEVERAL : value);
}

void *ml_index_find_unique(const struct ml_index *index, uint64_t number)
{
	void *value = ml_index_find(index, number);

	return value == ML_INDEX_SEVERAL ? NULL : value;
}

void ml_index_free(struct ml_index *index)
{
	free(index->slots);
	free(index->names);
	*index = (struct ml_index){ 0 };
}
