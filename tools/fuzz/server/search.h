/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Chooses each next step, and keeps the requests that made the daemon do something new. */
#ifndef MADLAB_TOOLS_FUZZ_SERVER_SEARCH_H
#define MADLAB_TOOLS_FUZZ_SERVER_SEARCH_H

#include "sim/umad/tamper.h"
#include "tools/fuzz/server/pace.h"
#include "tools/fuzz/server/patch.h"
#include "tools/fuzz/server/study.h"

#define KEPT_MAX 16384
#define ANSWER_SLOT_BITS 16
#define PROMPTS_MAX 16

enum plan_purpose {
	PLAN_DRAW,   /* drawn by chance */
	PLAN_FLOOD,  /* the repeats are variations */
	PLAN_RESUME, /* kept by an earlier campaign */
	PLAN_STUDY,
	PLAN_PATCH,
};

/* The next steps. */
struct request_plan {
	struct step_series request;
	enum plan_purpose purpose;
	bool logs_comparisons; /* in its last step */
	unsigned int done;
};

/* Starts zeroed, but for the composer and the pace's schema. */
struct request_search {
	struct composer composer;
	struct ml_random random;
	struct request_pace pace;
	struct coverage_seen seen;
	bool answers_seen[1 << ANSWER_SLOT_BITS];

	struct kept_request kept[KEPT_MAX];
	size_t kept_count;
	size_t loaded, resumed; /* how many are from earlier campaigns, and have been sent again */
	size_t studied;
	struct request_study study;

	struct step_series recent; /* the last steps that were made */
	struct request_plan plan;

	struct step_series unpatched;
	struct request_patches patches;
	uint64_t follow_up_ns; /* what the slow steps of this study and its patches have cost */
	struct request_patch patch; /* the last that was tried */

	/* Requests upon which the daemon asked something itself. */
	struct daemon_step prompts[PROMPTS_MAX];
	size_t prompt_count;
	uint32_t replies; /* that the daemon had got before the step */
};

/* @tamper has logged replies to the daemon's own requests. Empties the map of @coverage. */
void search_next(struct request_search *search, const struct tamper *tamper,
		 struct coverage *coverage, struct daemon_step *step);

/* Takes in what @step led to. Returns what it keeps of it, or NULL. */
const struct step_series *search_learn(struct request_search *search,
				       const struct daemon_step *step, struct step_outcome outcome,
				       const struct tamper *tamper,
				       const struct coverage *coverage);

/* The daemon has started again, so the rest of the plan would not do what it was made for. */
void search_note_restart(struct request_search *search);

#endif
