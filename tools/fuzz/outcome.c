// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/fuzz/outcome.h"

#include <ctype.h>
#include <sys/wait.h>

#include "base/hash.h"

/* A report counts even if the status is good, since the program may be a script's child. */
static enum ending read_ending(struct failure *failure, const struct probe_result *result,
			       const struct baseline *baseline, const char *err)
{
	if (failure_read(failure, err, baseline))
		return CRASHED;
	if (result->timed_out) {
		failure_of_hang(failure, err, result->spins);
		return HUNG;
	}
	if (!WIFSIGNALED(result->status))
		return EXITED;
	failure_of_signal(failure, WTERMSIG(result->status));
	return CRASHED;
}

static void add_feature(struct outcome *outcome, uint64_t hash)
{
	if (outcome->feature_count < FEATURES_MAX)
		outcome->features[outcome->feature_count++] = (uint32_t)hash;
}

/* A line's shape is its words that hold no digit, so that a new number is no new behaviour. */
static void add_lines(struct outcome *outcome, const char *text)
{
	uint64_t shape = 0, word = 0;
	bool has_digit = false;

	for (; *text; text++) {
		if (isalnum((uint8_t)*text)) {
			word = ml_hash(word, (uint8_t)*text);
			has_digit |= isdigit((uint8_t)*text) != 0;
			continue;
		}
		if (word && !has_digit)
			shape = ml_hash(shape, word);
		word = 0;
		has_digit = false;
		if (*text == '\n') {
			add_feature(outcome, shape);
			shape = 0;
		}
	}
}

void outcome_read(struct outcome *outcome, const struct probe_result *result,
		  const struct tally *tally, const struct baseline *baseline, const char *out,
		  const char *err)
{
	outcome->ending = read_ending(&outcome->failure, result, baseline, err);
	outcome->result = *result;
	outcome->tally = *tally;
	/* The program can write anywhere, the tally included. */
	if (outcome->tally.kind_count > TAMPER_MAX_KINDS)
		outcome->tally.kind_count = 0;
	outcome->output = ml_hash_name(ml_hash_name(0, err), out);
	outcome->feature_count = 0;

	add_feature(outcome, ml_hash(0, result->status));
	for (uint32_t i = 0; i < outcome->tally.kind_count; i++) {
		const struct kind_count *kind = &outcome->tally.kinds[i];

		add_feature(outcome,
			    ml_hash(ml_hash(0, kind->kind), __builtin_clz(kind->count | 1)));
	}
	outcome->path_feature_count = outcome->feature_count;
	add_lines(outcome, err);
	add_lines(outcome, out);
}

bool outcome_has_feature(const struct outcome *outcome, uint32_t feature)
{
	for (unsigned int i = 0; i < outcome->feature_count; i++) {
		if (outcome->features[i] == feature)
			return true;
	}
	return false;
}
