/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * The trials that each kept request gets. They make as many of its bytes random as can be, while it
 * still takes the edge that it was kept for. An operand of a comparison then shows where it is
 * from.
 */
#ifndef MADLAB_TOOLS_FUZZ_SERVER_STUDY_H
#define MADLAB_TOOLS_FUZZ_SERVER_STUDY_H

#include "tools/fuzz/coverage.h"
#include "tools/fuzz/server/compose.h"
#include "tools/fuzz/server/series.h"

/* More than the halvings from STEP_MAD_MAX to one byte. */
#define STUDY_RANGES 12

struct kept_request {
	struct step_series series;
	struct coverage_news news; /* all zeros if it was kept for its answer */
};

enum study_phase {
	STUDY_OVER,
	STUDY_ALONE,	   /* without the steps before it */
	STUDY_WHOLE,	   /* with them, if it needs them */
	STUDY_NARROW,	   /* with noise in ever smaller ranges */
	STUDY_NOISE,	   /* with noise wherever it does no harm */
	STUDY_OTHER_NOISE, /* shows which operands grow with which bytes */
	STUDY_REPEATED,	   /* for what the daemon counts */
};

struct study_range {
	uint16_t first, end;
};

/* Starts zeroed. */
struct request_study {
	enum study_phase phase;
	struct kept_request *kept;
	struct daemon_step noisy; /* the last step, with the noise that has done no harm */
	struct daemon_step trial;
	struct study_range ranges[STUDY_RANGES]; /* yet to be tried; the last is next */
	unsigned int range_count, trials;
};

/* The study drops the steps that @kept does not need. */
void study_begin(struct request_study *study, struct kept_request *kept, bool is_guided);

/* Makes the next trial. Returns whether its last step is to log comparisons. */
bool study_plan(struct request_study *study, struct composer *composer, struct step_series *trial);

/* @coverage is that of the trial's last step, or NULL if the daemon had to start again. */
void study_learn(struct request_study *study, const struct coverage *coverage);

#endif
