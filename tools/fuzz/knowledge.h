/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What a campaign has learnt about the program. */
#ifndef MADLAB_TOOLS_FUZZ_KNOWLEDGE_H
#define MADLAB_TOOLS_FUZZ_KNOWLEDGE_H

#include "tools/fuzz/coverage.h"
#include "tools/fuzz/outcome.h"
#include "tools/fuzz/trial.h"

#define MAX_REPLIES 512
#define MAX_BASES 4096
#define MAX_TRIGGERS 256
#define MAX_LITERALS 65536
#define TRIGGER_MAX_FIELDS 4
#define FEATURE_BITS (1 << 20)

/* Fields that together made the program fail. Trials avoid them, lest they hide other faults. */
struct trigger {
	uint64_t key;
	const struct ml_field *fields[TRIGGER_MAX_FIELDS];
	unsigned int count;
	unsigned int hits;
	bool hangs;
};

/* Nothing here moves once it is added, so that a trial may point to it without the lock. */
struct knowledge {
	const struct ml_schema *schema;
	struct reply replies[MAX_REPLIES];
	struct base_trial bases[MAX_BASES];
	struct trigger triggers[MAX_TRIGGERS];
	struct ml_literal literals[MAX_LITERALS];
	size_t reply_count, base_count, trigger_count, literal_count;
	struct coverage_seen seen, seen_in_crashes;
	uint8_t features[FEATURE_BITS / 8];
};

void knowledge_free(struct knowledge *knowledge);

/* Marks the outcome's features as seen. Returns the index of the first new one, or -1. */
int knowledge_add_features(struct knowledge *knowledge, const struct outcome *outcome);

/* NULL if @trial is too large, or there are too many bases. */
struct base_trial *knowledge_add_base(struct knowledge *knowledge, const struct trial *trial,
				      const struct outcome *outcome);

/* Takes up the new replies in the log of a run with the changes of @base. False if memory ran out.
 */
bool knowledge_add_replies(struct knowledge *knowledge, struct base_trial *base,
			   const struct tamper *tamper);

/* Notes what @change did, as the only one beyond the base that leads to its reply. */
void knowledge_judge(const struct change *change, const struct outcome *outcome);

/* Notes a trial that failed, after it was shrunk. */
void knowledge_add_trigger(struct knowledge *knowledge, const struct trial *trial, bool hangs);

/* A lasting copy without the zeros at its end. NULL if there is no room. */
const struct ml_literal *knowledge_keep_literal(struct knowledge *knowledge,
						const struct ml_literal *literal);

/* NULL if that reply or that field of it is not known. */
struct spot *knowledge_find_spot(const struct knowledge *knowledge, uint32_t kind, uint32_t ordinal,
				 const char *name);

void spot_set_verdict(struct spot *spot, uint64_t value, enum verdict_of_value verdict);
enum verdict_of_value spot_verdict(const struct spot *spot, uint64_t value);

#endif
