// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/fuzz/findings.h"

#include "base/hash.h"
#include "base/quantity.h"

/* What a program says may vary without end, and so may the fields that lead to one place. */
#define MOST_PER_FIELDS 3
#define MOST_PER_PLACE 64

static bool was_fed(const struct trial *trial, uint64_t number)
{
	for (unsigned int i = 0; i < trial->count; i++) {
		if (trial->changes[i].value == number)
			return true;
	}
	return false;
}

static uint64_t said_shape(const char *said, const struct trial *trial)
{
	uint64_t hash = 0;

	while (*said) {
		uint64_t number;

		if (!ml_number_take(&said, 0, &number))
			hash = ml_hash(hash, (uint8_t)*said++);
		else if (!was_fed(trial, number))
			hash = ml_hash(hash, number);
	}
	return hash;
}

/*
 * Two faults taken for one would lose a finding, so a common place is not enough. The last words
 * must agree, and then the fields, the callers, or a number in the words, such as an assertion's
 * line. Callers prove nothing if they may have been merged and there are no words.
 */
static bool is_same(const struct fuzz_finding *a, const struct fuzz_finding *b)
{
	const char *said = a->failure.said;

	/* A loop that prints has last words only if it was stopped before it had said much. */
	if (a->ending == HUNG && (!said[0] || !b->failure.said[0]))
		return a->fields == b->fields;
	if (a->said_shape != b->said_shape && strcmp(said, b->failure.said) != 0)
		return false;
	if (a->fields == b->fields)
		return true;
	if (a->ending == HUNG)
		return false;
	if (a->failure.stack == b->failure.stack)
		return a->failure.stack_is_exact || said[0];
	return strpbrk(said, "0123456789");
}

struct fuzz_finding *fuzz_findings_add(struct fuzz_findings *findings, const struct trial *trial,
				       const struct outcome *outcome)
{
	const struct fuzz_finding new = { .ending = outcome->ending,
					  .failure = outcome->failure,
					  .fields = trial_fields(trial),
					  .said_shape = said_shape(outcome->failure.said, trial),
					  .hits = 1 };
	unsigned int same_place = 0, same_fields = 0;

	for (struct fuzz_finding *old = findings->list; old < findings->list + findings->count;
	     old++) {
		if (old->ending != new.ending || old->failure.place != new.failure.place ||
		    strcmp(old->failure.what, new.failure.what) != 0)
			continue;
		same_fields += old->fields == new.fields && old->failure.stack == new.failure.stack;
		if (is_same(old, &new) || same_fields == MOST_PER_FIELDS ||
		    ++same_place == MOST_PER_PLACE) {
			old->hits++;
			return NULL;
		}
	}
	if (findings->count == MAX_FINDINGS)
		return NULL;
	findings->list[findings->count] = new;
	return &findings->list[findings->count++];
}
