// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/fuzz/server/pace.h"

#include <sys/param.h>

#include "base/clock.h"
#include "codec/mad.h"
#include "codec/mutate/site.h"

#define UNANSWERED_RUN 4
#define UNANSWERED_ONE_IN 8
#define CHEAP_NS (2 * ML_NS_PER_MS)
#define CHEAP_WORK_NS (600 * ML_NS_PER_US)
#define SLOW_NS_PER_STEP (10 * ML_NS_PER_US)
#define RESTART_NS_PER_STEP (2 * ML_NS_PER_US)
#define FIRST_HOLD_STEPS UINT64_C(1000)
#define MOST_DOUBLINGS 10
#define FREE_RESTARTING_NS (10 * ML_NS_PER_S)
#define SERVING_PER_RESTARTING 8

enum request_form {
	FORM_PLAIN,
	FORM_LONG,
	FORM_SEGMENT,
	FORM_REPLY_CHANGE,
};

enum record_use {
	BY_KIND,
	BY_FORM,
	BY_ANSWER,
};

static enum request_form form_of(const struct daemon_step *step)
{
	if (!step->sender)
		return FORM_REPLY_CHANGE;
	if (step->is_raw)
		return FORM_SEGMENT;
	return step->size > ML_MAD_SIZE ? FORM_LONG : FORM_PLAIN;
}

static struct pace_record *find_record(struct request_pace *pace, enum record_use use, uint64_t key)
{
	return &pace->records[ml_hash_slot(ml_hash(key, use), PACE_SLOT_BITS)];
}

static struct pace_record *kind_record(struct request_pace *pace, const struct daemon_step *step)
{
	return find_record(pace, BY_KIND, ml_hash(step_kind(step), form_of(step)));
}

/* A daemon that cannot take a long request fails before it looks at the attribute. */
static struct pace_record *form_record(struct request_pace *pace, const struct daemon_step *step)
{
	return find_record(pace, BY_FORM,
			   ml_hash(ml_get(step_mad(step), MAD_MgmtClass), form_of(step)));
}

/* The attributes that a class's schema lacks are too many to learn about one by one. */
static struct pace_record *answer_record(struct request_pace *pace, const struct daemon_step *step)
{
	struct ml_shape shape = ml_shape_of(pace->schema, step_mad(step));
	uint32_t kind = step_kind(step);

	if (shape.class && !shape.attribute)
		kind |= UINT16_MAX;
	return find_record(pace, BY_ANSWER, ml_hash(kind, step->is_raw));
}

bool pace_avoids_restarts(const struct request_pace *pace)
{
	return pace->restarting_ns > FREE_RESTARTING_NS + pace->serving_ns / SERVING_PER_RESTARTING;
}

bool pace_holds_back(struct request_pace *pace, const struct daemon_step *step,
		     struct ml_random *random)
{
	if (kind_record(pace, step)->held_until > pace->steps ||
	    form_record(pace, step)->held_until > pace->steps)
		return true;
	if (kind_record(pace, step)->restarts && pace_avoids_restarts(pace))
		return true;
	/* A request without an answer takes longest, and seldom gets far. */
	return step->sender && answer_record(pace, step)->unanswered == UNANSWERED_RUN &&
	       !ml_random_one_in(random, UNANSWERED_ONE_IN);
}

static void hold_back(const struct request_pace *pace, struct pace_record *record, uint64_t steps)
{
	record->held_until = MAX(record->held_until, pace->steps + steps);
}

/* Returns how long to hold the requests back, which doubles each time. */
static uint64_t count_wasted(uint8_t *times)
{
	uint64_t steps = FIRST_HOLD_STEPS << *times;

	*times = MIN(*times + 1, MOST_DOUBLINGS);
	return steps;
}

void pace_note_step(struct request_pace *pace, const struct daemon_step *step,
		    struct step_outcome outcome, uint64_t ns)
{
	struct pace_record *answers = answer_record(pace, step), *kind = kind_record(pace, step);

	pace->steps++;
	pace->serving_ns += ns;
	answers->unanswered =
		outcome.answer.size ? 0 : MIN(answers->unanswered + 1, UNANSWERED_RUN);
	/* A port that was down for a while must not count against every kind for good. */
	if (outcome.was_delivered)
		kind->undelivered = 0;
	else if (step->sender)
		hold_back(pace, kind, count_wasted(&kind->undelivered));
	form_record(pace, step)->restarts = 0;
	/* A busy machine makes any step slow, so processor time is judged more strictly. */
	if (ns > CHEAP_NS || outcome.work_ns > CHEAP_WORK_NS)
		hold_back(pace, kind, ns / SLOW_NS_PER_STEP);
}

void pace_note_restart(struct request_pace *pace, const struct daemon_step *step, uint64_t ns)
{
	struct pace_record *kind = kind_record(pace, step), *form = form_record(pace, step);
	uint64_t steps = count_wasted(&kind->restarts);

	pace->steps++;
	pace->restarting_ns += ns;
	/* Other faults may lie behind the same attribute, so its wait is in step with the cost. */
	hold_back(pace, kind, MIN(steps, ns / RESTART_NS_PER_STEP));
	if (form_of(step) != FORM_PLAIN)
		hold_back(pace, form, count_wasted(&form->restarts));
}
