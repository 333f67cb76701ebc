/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Finds what a daemon compared in the bytes of a request, which no schema need lay out. */
#ifndef MADLAB_TOOLS_FUZZ_SERVER_PATCH_H
#define MADLAB_TOOLS_FUZZ_SERVER_PATCH_H

#include "tools/fuzz/operand.h"
#include "tools/fuzz/server/step.h"

#define PATCHES_MAX 128
#define PATCH_MARK_BITS 22

/* Bytes that would have made the comparison at @site come out equal. */
struct request_patch {
	uint32_t site;
	uint16_t at;
	struct ml_literal bytes;
};

/* Starts zeroed. */
struct request_patches {
	struct request_patch list[PATCHES_MAX];
	uint32_t list_marks[PATCHES_MAX]; /* the bit of each in @marks */
	unsigned int count, taken;
	unsigned int searches;
	uint8_t marks[(1 << PATCH_MARK_BITS) / 8]; /* patches that were listed lately */

	/* The request of the search before, its comparisons, and those with constants again. */
	struct daemon_step earlier;
	uint8_t compared[(1 << COVERAGE_LOGGED_BITS) / 8];
	struct comparison constants[COVERAGE_COMPARISONS];
	size_t constant_count;
};

/*
 * Lists the patches for @step, which led to the comparisons in @map. It leaves out those that it
 * listed lately for the same @context.
 */
void patches_find(struct request_patches *patches, const struct coverage_map *map,
		  const struct daemon_step *step, uint64_t context);

static inline bool patches_remain(const struct request_patches *patches)
{
	return patches->taken < patches->count;
}

/* Gives up those that remain. A later search may list them again. */
void patches_drop(struct request_patches *patches);

void patch_apply(const struct request_patch *patch, struct daemon_step *step);

/*
 * A loop may compare a request piece by piece. If @step, which has @patch, got to the next piece,
 * this makes @patch the one for that piece and returns true.
 */
bool patch_advance(struct request_patch *patch, const struct coverage_map *map,
		   const struct daemon_step *step);

#endif
