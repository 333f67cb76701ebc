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
	/* A type's size is a multiple of its alignment. */
	size_t alignment = size % alignof(max_align_t) ? alignof(uint64_t) : alignof(max_align_t);
	size_t start = block ? (block->used + alignment - 1) & -alignment : 0, needed;

	if (__builtin_mul_overflow(count, size, &needed) || needed > SIZE_MAX / 2)
		return NULL;
	if (!block || start + needed > block->size) {
		block = calloc(1, sizeof(*block) + MAX(needed, BLOCK_SIZE));
		if (!block)
			return NULL;
		block->size = MAX(needed, BLOCK_SIZE);
		block->older = arena->newest;
		arena->newest = block;
		start = 0;
	}
	block->used = start + needed;
	return block->data + start;
}

char *ml_arena_text(struct ml_arena *arena, const void *bytes, size_t size)
{
	size_t length = strnlen(bytes, size);
	char *copy = ml_arena_alloc(arena, length + 1, 1);

	return copy ? memcpy(copy, bytes, length) : NULL;
}

char *ml_arena_string(struct ml_arena *arena, const char *text)
{
	return ml_arena_text(arena, text, strlen(text));
}

void ml_arena_free(struct ml_arena *arena)
{
	while (arena->newest) {
		struct ml_arena_block *older = arena->newest->older;

		free(arena->newest);
		arena->newest = older;
	}
}
