/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Holds back the kinds of request that cost much time, so that they do not crowd out the rest. */
#ifndef MADLAB_TOOLS_FUZZ_SERVER_PACE_H
#define MADLAB_TOOLS_FUZZ_SERVER_PACE_H

#include "base/random.h"
#include "tools/fuzz/server/step.h"

#define PACE_SLOT_BITS 16

/* Times are counted in steps. */
struct pace_record {
	uint64_t held_until;
	uint8_t unanswered, undelivered; /* times in a row */
	uint8_t restarts;
};

/* Starts zeroed, but for the schema. */
struct request_pace {
	const struct ml_schema *schema;
	uint64_t steps;
	uint64_t serving_ns, restarting_ns;
	struct pace_record records[1 << PACE_SLOT_BITS];
};

/* Whether restarts have had more than their share of the campaign's time. */
bool pace_avoids_restarts(const struct request_pace *pace);

/* Whether another step had better be sent than this one. */
bool pace_holds_back(struct request_pace *pace, const struct daemon_step *step,
		     struct ml_random *random);

/* The daemon went on serving after @step, which took @ns. */
void pace_note_step(struct request_pace *pace, const struct daemon_step *step,
		    struct step_outcome outcome, uint64_t ns);

/* The daemon had to be started again after @step. Together, they took @ns. */
void pace_note_restart(struct request_pace *pace, const struct daemon_step *step, uint64_t ns);

#endif
