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
	uint8_t unanswered; /* times in a row */
	uint8_t wasted;	    /* steps that were not delivered, or led to a restart */
};

/* Starts zeroed, but for the schema. */
struct request_pace {
	const struct ml_schema *schema;
	uint64_t steps;
	struct pace_record records[1 << PACE_SLOT_BITS];
};

/* Whether another step had better be sent than this one. */
bool pace_holds_back(struct request_pace *pace, const struct daemon_step *step,
		     struct ml_random *random);

/* The daemon went on serving after @step, which took @ns. */
void pace_note_step(struct request_pace *pace, const struct daemon_step *step,
		    struct step_outcome outcome, uint64_t ns);

/* The daemon had to be started again after @step. Together, they took @ns. */
void pace_note_restart(struct request_pace *pace, const struct daemon_step *step, uint64_t ns);

#endif
