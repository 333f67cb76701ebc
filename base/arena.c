// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "base/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define BLOCK_SIZE 65536

struct ml_arena_block {
	struct ml_arena_block *older;
	size_t used, size;
	alignas(max_align_t) char data[];
};

void *ml_arena_alloc(struct ml_arena *arena, size_t count, size_t size)
{
	struct ml_arena_block *block = arena->newest;
	size_t needed;

	if (__builtin_mul_overflow(count, size, &needed) || needed > SIZE_MAX / 2)
		return NULL;
	needed = roundup(needed, alignof(max_align_t));
	if (!block || needed > block->size - block->used) {
		block = calloc(1, sizeof(*block) + MAX(needed, BLOCK_SIZE));
		if (!block)
			return NULL;
		block->size = MAX(needed, BLOCK_SIZE);
		block->older = arena->newest;
		arena->newest = block;
	}
	block->used += needed;
	return block->data + block->used - needed;
}

char *ml_arena_string(struct ml_arena *arena, const char *text)
{
	size_t size = strlen(text) + 1;
	char *copy = ml_arena_alloc(arena, size, 1);

	return copy ? memcpy(copy, text, size) : NULL;
}

void ml_arena_free(struct ml_arena *arena)
{
	while (arena->newest) {
		struct ml_arena_block *older = arena->newest->older;

		free(arena->newest);
		arena->newest = older;
	}
}
