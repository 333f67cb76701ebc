// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/topology/index.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define GOLDEN_RATIO UINT64_C(0x9e3779b97f4a7c15)

struct index_entry {
	uint64_t key;
	const char *name;
	void *value;
};

/* Blind to the bit that tells letter cases apart. */
static uint64_t name_key(const char *name)
{
	uint64_t key = 0;

	for (; *name; name++)
		key = key * 131 + (uint8_t)(*name | 0x20);
	return key;
}

static struct index_entry *first_slot(const struct index *index, uint64_t key)
{
	return &index->entries[key * GOLDEN_RATIO >> (64 - __builtin_ctzl(index->room))];
}

static struct index_entry *next_slot(const struct index *index, struct index_entry *slot)
{
	return slot + 1 == index->entries + index->room ? index->entries : slot + 1;
}

static void place(struct index *index, struct index_entry entry)
{
	struct index_entry *slot = first_slot(index, entry.key);

	while (slot->value && (entry.name || slot->key != entry.key))
		slot = next_slot(index, slot);
	index->count += !slot->value;
	*slot = entry;
}

static bool add(struct index *index, struct index_entry entry)
{
	if (index->count >= index->room / 4 * 3) {
		struct index grown = { .room = index->room ? index->room * 4 : 64 };

		grown.entries = calloc(grown.room, sizeof(*grown.entries));
		if (!grown.entries)
			return false;
		for (size_t i = 0; i < index->room; i++) {
			if (index->entries[i].value)
				place(&grown, index->entries[i]);
		}
		free(index->entries);
		*index = grown;
	}
	place(index, entry);
	return true;
}

static void *find(const struct index *index, uint64_t key, const char *name,
		  int (*compare)(const char *, const char *))
{
	if (!index->count)
		return NULL;
	for (struct index_entry *slot = first_slot(index, key); slot->value;
	     slot = next_slot(index, slot)) {
		if (slot->key == key && (!name || compare(slot->name, name) == 0))
			return slot->value;
	}
	return NULL;
}

bool index_add(struct index *index, uint64_t number, void *value)
{
	return add(index, (struct index_entry){ number, NULL, value });
}

bool index_add_name(struct index *index, const char *name, void *value)
{
	return add(index, (struct index_entry){ name_key(name), name, value });
}

void *index_find(const struct index *index, uint64_t number)
{
	return find(index, number, NULL, NULL);
}

void *index_find_name(const struct index *index, const char *name)
{
	return find(index, name_key(name), name, strcmp);
}

void *index_find_any_case(const struct index *index, const char *name)
{
	void *value = index_find_name(index, name);

	return value ? value : find(index, name_key(name), name, strcasecmp);
}

void index_free(struct index *index)
{
	free(index->entries);
	*index = (struct index){ 0 };
}
