/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Many small allocations that are freed together. */
#ifndef MADLAB_BASE_ARENA_H
#define MADLAB_BASE_ARENA_H

#include <stddef.h>

/* Starts zeroed. */
struct ml_arena {
	struct ml_arena_block *newest;
	size_t block_count;
};

/* Zeroed room for @count objects, or NULL if there is no memory. */
void *ml_arena_alloc(struct ml_arena *arena, size_t count, size_t size);
char *ml_arena_string(struct ml_arena *arena, const char *text);
/* A string of the first @size bytes, or of those before a zero byte among them. */
char *ml_arena_text(struct ml_arena *arena, const void *bytes, size_t size);
void ml_arena_free(struct ml_arena *arena);

#endif
