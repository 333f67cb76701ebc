/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Chooses each next step, and keeps the requests that made the daemon do something new. */
#ifndef MADLAB_TOOLS_FUZZ_SERVER_SEARCH_H
#define MADLAB_TOOLS_FUZZ_SERVER_SEARCH_H

#include "sim/umad/tamper.h"
#include "tools/fuzz/coverage.h"
#include "tools/fuzz/server/compose.h"
#include "tools/fuzz/server/operand.h"

#define KEPT_STEPS 4
#define KEPT_MAX 16384
#define SEARCH_SLOT_BITS 16

/* The last step did something new. Those before it may have prepared that. */
struct kept_request {
	struct daemon_step steps[KEPT_STEPS];
	unsigned int count;
};

/* Starts zeroed, but for the composer. */
struct request_search {
	struct composer composer;
	struct ml_random random;
	struct coverage_seen seen;
	bool answers_seen[1 << SEARCH_SLOT_BITS];

	struct kept_request kept[KEPT_MAX];
	size_t kept_count;
	size_t explored; /* looks at the comparisons of kept requests; each gets two */

	struct kept_request recent; /* the last steps that were made */
	struct kept_request plan;   /* the next ones */
	unsigned int plan_done;
	bool plan_logs_comparisons;
	bool plan_follows_up; /* on a comparison or a kept sequence, so each of its steps counts */

	struct kept_request unpatched;
	struct operand_patches patches;

	uint64_t steps;
	/* By class, method and attribute: requests that cost time are left out for a while. */
	uint64_t rests_until[1 << SEARCH_SLOT_BITS];
	uint64_t slow_until[1 << SEARCH_SLOT_BITS];
	uint8_t unanswered[1 << SEARCH_SLOT_BITS]; /* times in a row */
	uint32_t restarts[1 << SEARCH_SLOT_BITS];
};

/* @tamper has logged replies to the daemon's own requests. Empties the map of @coverage. */
void search_next(struct request_search *search, const struct tamper *tamper,
		 struct coverage *coverage, struct daemon_step *step);

/* Takes in what @step led to. Returns what it keeps of it, or NULL. */
const struct kept_request *search_learn(struct request_search *search,
					const struct daemon_step *step, struct ml_span answer,
					const struct coverage *coverage);

/* Requests that keep the daemon busy are sent less often. */
void search_note_cost(struct request_search *search, const struct daemon_step *step, uint64_t ns);

/* The daemon had to be started again after @step. */
void search_note_restart(struct request_search *search, const struct daemon_step *step);

#endif
