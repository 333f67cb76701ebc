/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Finds objects by number or by name. */
#ifndef MADLAB_BASE_INDEX_H
#define MADLAB_BASE_INDEX_H

#include "base/table.h"

/* Starts zeroed. One index holds names or numbers, not both. */
struct ml_index {
	struct ml_index_slot *slots;
	const char **names; /* by slot */
	unsigned int bits;  /* of a slot's number */
	uint32_t count;
};

/*
 * These are false if memory ran out. A key that is there already gets the new @value, which is
 * not NULL. @name must outlive the index.
 */
bool ml_index_add(struct ml_index *index, uint64_t number, void *value);
bool ml_index_add_name(struct ml_index *index, const char *name, void *value);

void *ml_index_find(const struct ml_index *index, uint64_t number);
void *ml_index_find_name(const struct ml_index *index, const char *name);

/* The same, but if no name matches exactly, one in another letter case will do. */
void *ml_index_find_any_case(const struct ml_index *index, const char *name);

/*
 * For numbers that several objects may claim. For one that was added with different values,
 * ml_index_find() gives ML_INDEX_SEVERAL, and ml_index_find_unique() gives NULL.
 */
extern char ml_index_several;
#define ML_INDEX_SEVERAL ((void *)&ml_index_several)
bool ml_index_add_unique(struct ml_index *index, uint64_t number, void *value);
void *ml_index_find_unique(const struct ml_index *index, uint64_t number);

void ml_index_free(struct ml_index *index);

#endif
