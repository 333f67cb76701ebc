// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "base/index.h"

#include <strings.h>

struct index_entry {
	struct ml_entry entry;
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

static bool add(struct ml_index *index, uint64_t key, const char *name, void *value)
{
	struct ml_table *table = &index->table;
	struct index_entry *entry;

	if (!table->entry_size) {
		*table = (struct ml_table){ .entry_size = sizeof(*entry), .limit = ML_NO_LIMIT };
		if (ml_table_init(table)) {
			ml_index_free(index);
			return false;
		}
	}
	entry = name ? ml_table_add(table, key) : ml_table_find_or_add(table, key);
	entry->name = name;
	entry->value = value;
	return !table->forgotten;
}

static void *find(const struct ml_index *index, uint64_t key, const char *name,
		  int (*compare)(const char *, const char *))
{
	const struct index_entry *entry =
		index->table.count ? ml_table_find(&index->table, key) : NULL;

	while (entry && name && compare(entry->name, name) != 0)
		entry = ml_table_find_next(&entry->entry);
	return entry ? entry->value : NULL;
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
	return ml_index_find_name(index, name) ?: find(index, name_key(name), name, strcasecmp);
}

void ml_index_free(struct ml_index *index)
{
	ml_table_destroy(&index->table);
	*index = (struct ml_index){ 0 };
}
