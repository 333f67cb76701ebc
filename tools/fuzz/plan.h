/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Chooses the next trial: each odd value of each field in turn, and combinations of them. */
#ifndef MADLAB_TOOLS_FUZZ_PLAN_H
#define MADLAB_TOOLS_FUZZ_PLAN_H

#include "tools/fuzz/hint.h"

struct fuzz_plan {
	struct knowledge *knowledge;
	struct ml_random random;
	bool avoid_hangs; /* they have had their share of the time */
	/* Where the walk is. It goes over all spots once for each level of promise. */
	unsigned int level;
	size_t reply, spot;
	size_t replies_seen;
	/* For a program that reports its edges and comparisons. */
	bool is_guided;
	struct hints hints;
	size_t scrambled; /* SCRAMBLES_PER_BASE for each base that has had them */
};

/* True for a step of the walk: the trial's last change is then the only one beyond a base. */
bool plan_next(struct fuzz_plan *plan, struct trial *trial);

#endif
