// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/fuzz/server/sequence.h"

#include <errno.h>
#include <stdlib.h>

#include "base/clock.h"
#include "tools/fuzz/shrink.h"

#define TAIL_GROWTH 8
#define SHORT_TAIL 64
#define MOST_RETIREMENTS 4
#define STEPS_TIME (20 * ML_NS_PER_S)
#define BYTES_TIME ML_NS_PER_S

int sequence_run(struct daemon_session *session, struct step_sequence sequence, const char *capture,
		 struct failure *failure)
{
	enum session_state state = SESSION_SERVING;
	unsigned int retirements = 0;

	if (session_start(session, capture) < 0)
		return -1;
	for (size_t i = 0; i < sequence.count && state == SESSION_SERVING; i++) {
		state = session_step(session, &sequence.steps[i]);
		/* A later step may end that state, as it may have when the steps were first taken.
		 */
		if (state == SESSION_RETIRED && ++retirements < MOST_RETIREMENTS)
			state = SESSION_SERVING;
	}
	if (state == SESSION_SERVING)
		state = session_check(session);
	if (state == SESSION_BROKEN)
		return -1;
	return daemon_read_failure(&session->daemon, state == SESSION_SILENT, failure);
}

struct sequence_shrinker {
	struct daemon_session *session;
	const struct failure *failure;
	bool (*is_over)(void);
	struct step_sequence best, trial;
	uint64_t deadline;
	bool is_broken;
};

static bool goes_on(const struct sequence_shrinker *shrinker)
{
	return !shrinker->is_broken && !shrinker->is_over() &&
	       ml_now(CLOCK_MONOTONIC) < shrinker->deadline;
}

static void copy_steps(struct step_sequence *to, struct step_sequence from)
{
	memmove(to->steps, from.steps, from.count * sizeof(*from.steps));
	to->count = from.count;
}

/* The sequence becomes the best if it fails in the same way. */
static bool try_sequence(struct sequence_shrinker *shrinker, struct step_sequence sequence)
{
	struct failure failure;
	int failed = sequence_run(shrinker->session, sequence, NULL, &failure);

	shrinker->is_broken = failed < 0;
	if (failed <= 0 || failure.key != shrinker->failure->key)
		return false;
	copy_steps(&shrinker->best, sequence);
	return true;
}

/* Most failures need only the last few steps. */
static bool find_tail(struct sequence_shrinker *shrinker)
{
	const struct step_sequence all = shrinker->best;

	for (size_t tail = 1; !shrinker->is_broken; tail *= TAIL_GROWTH) {
		size_t count = MIN(tail, all.count);

		if (count > SHORT_TAIL && shrinker->is_over())
			break;
		if (try_sequence(shrinker,
				 (struct step_sequence){ all.steps + all.count - count, count }))
			return true;
		if (count == all.count)
			break;
	}
	return false;
}

/* Once the time is over, agreeing ends shrink_items() soonest, and leaves the best as it is. */
static bool still_fails(void *context, const void *steps, size_t count)
{
	return !goes_on(context) ||
	       try_sequence(context, (struct step_sequence){ (struct daemon_step *)steps, count });
}

static void drop_steps(struct sequence_shrinker *shrinker)
{
	struct step_sequence *trial = &shrinker->trial;

	shrinker->deadline = ml_now(CLOCK_MONOTONIC) + STEPS_TIME;
	copy_steps(trial, shrinker->best);
	shrink_items(trial->steps, trial->count, sizeof(*trial->steps), still_fails, shrinker);
}

/* Zeroes the bytes from @first up to @end, or failing that, what it can of each half. */
static void clear_bytes(struct sequence_shrinker *shrinker, size_t index, size_t first, size_t end)
{
	const uint8_t *mad = shrinker->best.steps[index].mad;

	while (first < end && !mad[first])
		first++;
	while (first < end && !mad[end - 1])
		end--;
	if (first == end || !goes_on(shrinker))
		return;
	copy_steps(&shrinker->trial, shrinker->best);
	memset(shrinker->trial.steps[index].mad + first, 0, end - first);
	if (try_sequence(shrinker, shrinker->trial) || end - first == 1)
		return;
	clear_bytes(shrinker, index, (first + end) / 2, end);
	clear_bytes(shrinker, index, first, (first + end) / 2);
}

static void clear_step(struct sequence_shrinker *shrinker, size_t index)
{
	const struct daemon_step *step = &shrinker->best.steps[index];

	if (!step->sender)
		return;
	clear_bytes(shrinker, index, MAD_AttributeModifier.at / 8, step->size);
	clear_bytes(shrinker, index, MAD_Status.at / 8, MAD_TransactionID.at / 8);
}

int sequence_shrink(struct daemon_session *session, struct step_sequence *sequence,
		    const struct failure *failure, bool (*is_over)(void))
{
	struct sequence_shrinker shrinker = {
		.session = session,
		.failure = failure,
		.is_over = is_over,
		.best = *sequence,
		.trial.steps = calloc(sequence->count + 1, sizeof(*sequence->steps)),
	};
	bool recurred;

	if (!shrinker.trial.steps)
		return ml_fail(session->error, "%s", strerror(ENOMEM));
	recurred = find_tail(&shrinker);
	if (recurred) {
		drop_steps(&shrinker);
		shrinker.deadline = ml_now(CLOCK_MONOTONIC) + BYTES_TIME;
		for (size_t i = shrinker.best.count; i-- > 0;)
			clear_step(&shrinker, i);
	}
	free(shrinker.trial.steps);
	*sequence = shrinker.best;
	return shrinker.is_broken ? -1 : recurred;
}

int sequence_read(struct step_sequence *sequence, const struct ml_yaml *list,
		  struct ml_error *error)
{
	*sequence = (struct step_sequence){ 0 };
	if (ml_yaml_expect(list, ML_YAML_LIST, error) < 0)
		return -1;
	if (list->count > SEQUENCE_MAX)
		return ml_yaml_fail(list, error, "more than %d requests", SEQUENCE_MAX);
	sequence->steps = calloc(list->count + 1, sizeof(*sequence->steps));
	if (!sequence->steps)
		return ml_yaml_fail(list, error, "%s", strerror(ENOMEM));
	for (; sequence->count < list->count; sequence->count++) {
		const struct ml_yaml *item = &list->items[sequence->count];

		if (!item->text || !step_parse(item->text, &sequence->steps[sequence->count]))
			return ml_yaml_fail(
				item, error,
				"a request reads like 'from 0x2c90300000001, 256 bytes, "
				"01030201'");
	}
	return 0;
}
