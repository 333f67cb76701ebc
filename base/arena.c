// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "base/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/memory.h"

/* An arena takes small blocks, and huge pages once it has filled this many of those. */
#define SMALL_BLOCK_SIZE 65536
#define SMALL_BLOCKS 8

struct ml_arena_block {
	struct ml_arena_block *older;
	size_t used, size;
	alignas(max_align_t) char data[];
};

static struct ml_arena_block *add_block(struct ml_arena *arena, size_t needed)
{
	size_t usual = arena->block_count < SMALL_BLOCKS ? SMALL_BLOCK_SIZE : ML_HUGE_PAGE_SIZE;
	size_t size = MAX(sizeof(struct ml_arena_block) + needed, usual);
	struct ml_arena_block *block = size > usual ? calloc(1, size) : ml_alloc_to_fill(size);

	if (!block)
		return NULL;
	block->size = size - sizeof(*block);
	block->older = arena->newest;
	arena->newest = block;
	arena->block_count++;
	return block;
}

void *ml_arena_alloc(struct ml_arena *arena, size_t count, size_t size)
{
	struct ml_arena_block *block = arena->newest;
	/* A type's size is a multiple of its alignment. */
	size_t alignment = size % alignof(max_align_t) ? alignof(uint64_t) : alignof(max_align_t);
	size_t start = block ? (block->used + alignment - 1) & -alignment : 0, needed;

	if (__builtin_mul_overflow(count, size, &needed) || needed > SIZE_MAX / 2)
		return NULL;
	if (!block || start + needed > block->size) {
		block = add_block(arena, needed);
		if (!block)
			return NULL;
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
	arena->block_count = 0;
}
