/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Turns what a program compared into changes: the other operand, in the field that held the one. */
#ifndef MADLAB_TOOLS_FUZZ_HINT_H
#define MADLAB_TOOLS_FUZZ_HINT_H

#include "tools/fuzz/knowledge.h"

#define HINTS_QUEUED 4096
#define HINT_MARK_BITS 25

enum hint_strength {
	HINT_FIRST,  /* a strong one, unlike any before */
	HINT_STRONG, /* a constant or a string that chance would not find */
	HINT_WEAK,
	HINT_STRENGTHS,
};

struct hint {
	const struct base_trial *base;
	struct change change;
};

struct hint_queue {
	struct hint hints[HINTS_QUEUED];
	size_t added, taken;
};

struct hints {
	struct hint_queue queues[HINT_STRENGTHS];
	uint8_t marks[(1 << HINT_MARK_BITS) / 8]; /* comparisons and hints that were seen before */
};

/*
 * Queues the hints from a run of @trial. It looks for the operands in the fields that the trial
 * changed and, if @in_all_fields, in every other field that its base leads to.
 */
void hints_gather(struct hints *hints, struct knowledge *knowledge, const struct trial *trial,
		  const struct coverage_map *map, bool in_all_fields);

/* Makes @trial that of the next hint. False if there is none. */
bool hints_take(struct hints *hints, enum hint_strength strength, struct trial *trial);

#endif
