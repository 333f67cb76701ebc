/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Finds things by name or by number while a fabric is being read. */
#ifndef MADLAB_SIM_TOPOLOGY_INDEX_H
#define MADLAB_SIM_TOPOLOGY_INDEX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Starts zeroed. One index holds names or numbers, not both. */
struct index {
	struct index_entry *entries;
	size_t count, room;
};

/*
 * These are false if memory ran out. A number that is there already gets the new @value, which is
 * not NULL. @name must outlive the index.
 */
bool index_add(struct index *index, uint64_t number, void *value);
bool index_add_name(struct index *index, const char *name, void *value);

void *index_find(const struct index *index, uint64_t number);
void *index_find_name(const struct index *index, const char *name);

/* The same, but if no name matches exactly, one in another letter case will do. */
void *index_find_any_case(const struct index *index, const char *name);

void index_free(struct index *index);

#endif
