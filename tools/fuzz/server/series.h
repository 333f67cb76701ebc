/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* A request with the few steps before it, which may have prepared what it does. */
#ifndef MADLAB_TOOLS_FUZZ_SERVER_SERIES_H
#define MADLAB_TOOLS_FUZZ_SERVER_SERIES_H

#include "tools/fuzz/server/step.h"

#define SERIES_STEPS 4

struct step_series {
	struct daemon_step steps[SERIES_STEPS];
	unsigned int count;
	unsigned int repeats; /* how many more times the last step is taken */
};

/* The first step goes if there is no room. */
void series_append(struct step_series *series, const struct daemon_step *step);

/* Leaves only the last step. */
void series_drop_prefix(struct step_series *series);

static inline struct daemon_step *series_last(struct step_series *series)
{
	return &series->steps[series->count - 1];
}

static inline unsigned int series_length(const struct step_series *series)
{
	return series->count + series->repeats;
}

static inline const struct daemon_step *series_step(const struct step_series *series,
						    unsigned int index)
{
	return &series->steps[index < series->count ? index : series->count - 1];
}

#endif
