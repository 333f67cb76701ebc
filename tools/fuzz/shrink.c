// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/fuzz/shrink.h"

static void copy_without(struct trial *to, const struct trial *from, unsigned int first,
			 unsigned int count)
{
	to->count = 0;
	for (unsigned int i = 0; i < from->count; i++) {
		if (i < first || i >= first + count)
			trial_add(to, from->changes[i]);
	}
}

/* A change to each retry in turn can become one change to them all. */
static bool spread_onwards(struct trial *to, const struct trial *from)
{
	bool any = false;

	*to = *from;
	for (unsigned int i = 0; i < to->count; i++) {
		any |= to->changes[i].onwards;
		to->changes[i].onwards = true;
	}
	return any && to->count > 1;
}

/* Drops ever smaller runs of changes, and single ones until none can go. */
void shrink(struct trial *trial, bool (*holds)(void *context, const struct trial *trial),
	    void *context)
{
	unsigned int size = trial->count, before;
	struct trial smaller;

	if (spread_onwards(&smaller, trial) && holds(context, &smaller))
		*trial = smaller;
	do {
		before = trial->count;
		size = ((size < before ? size : before) + 1) / 2;
		for (unsigned int first = 0; first < trial->count && size < trial->count;) {
			copy_without(&smaller, trial, first, size);
			if (holds(context, &smaller))
				*trial = smaller;
			else
				first += size;
		}
	} while (size > 1 || trial->count < before);

	for (unsigned int i = 0; i < trial->count; i++) {
		if (trial->changes[i].onwards) {
			trial->changes[i].onwards = false;
			trial->changes[i].onwards = !holds(context, trial);
		}
	}
}
