// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/fuzz/plan.h"

#define LAST_LEVEL 9
/* A spot whose first values were all harmless is trusted with the rest. */
#define TRUSTED_AFTER 4
#define REPLY_DRAWS 8
#define SCRAMBLES_PER_BASE 4

static bool has_hung(const struct knowledge *knowledge, const struct ml_field *field)
{
	for (size_t i = 0; i < knowledge->trigger_count; i++) {
		const struct trigger *trigger = &knowledge->triggers[i];

		if (trigger->hangs && trigger->count == 1 && trigger->fields[0] == field)
			return true;
	}
	return false;
}

static bool is_allowed(const struct fuzz_plan *plan, const struct spot *spot)
{
	return !plan->avoid_hangs || !has_hung(plan->knowledge, spot->site.field);
}

/* 0 for a spot's first few values in the first reply of a kind; more for what promises less. */
static unsigned int level_of_next(const struct spot *spot)
{
	unsigned int rank = spot->reply->rank;

	return (spot->walked >= TRUSTED_AFTER) + (spot->walked >= 12 && !spot->is_noticed) +
	       (spot->walked >= 32) + (rank >= 1) + (rank >= 4) +
	       (spot->site.role == ML_SITE_DELIVERY ? 2 : 0) + (spot->site.is_inner ? 3 : 0);
}

static struct spot *walk(struct fuzz_plan *plan)
{
	struct knowledge *knowledge = plan->knowledge;

	if (plan->replies_seen != knowledge->reply_count) {
		plan->replies_seen = knowledge->reply_count;
		plan->level = plan->reply = plan->spot = 0;
	}
	for (; plan->level <= LAST_LEVEL; plan->level++, plan->reply = 0) {
		for (; plan->reply < knowledge->reply_count; plan->reply++, plan->spot = 0) {
			const struct reply *reply = &knowledge->replies[plan->reply];

			for (; plan->spot < reply->spot_count; plan->spot++) {
				struct spot *spot = &reply->spots[plan->spot];

				if (spot->walked < spot->odd.count &&
				    level_of_next(spot) <= plan->level && is_allowed(plan, spot))
					return spot;
			}
		}
	}
	return NULL;
}

/* Half the time the plain one; else with a liking for those that led to new replies. */
static const struct base_trial *pick_base(struct fuzz_plan *plan)
{
	const struct knowledge *knowledge = plan->knowledge;
	struct ml_random *random = &plan->random;

	if (ml_random_one_in(random, 2))
		return knowledge->bases;
	if (ml_random_one_in(random, 2))
		return knowledge->replies[ml_random_below(random, knowledge->reply_count)].base;
	return &knowledge->bases[ml_random_below(random, knowledge->base_count)];
}

/* With a liking for low ranks. */
static const struct reply *pick_reply(struct fuzz_plan *plan, const struct base_trial *base)
{
	const struct knowledge *knowledge = plan->knowledge;
	const struct reply *reply;
	unsigned int draws = 0;

	do
		reply = &knowledge->replies[ml_random_below(&plan->random, knowledge->reply_count)];
	while ((!base_has_reply(base, reply) || reply->rank > draws) && ++draws < REPLY_DRAWS);
	return reply;
}

/* By weight, and with a liking for spots that the program is known to read. */
static struct spot *pick_spot(struct fuzz_plan *plan, const struct reply *reply)
{
	struct spot *chosen = reply->spots;
	uint32_t total = 0;

	for (struct spot *spot = reply->spots; spot < reply->spots + reply->spot_count; spot++) {
		uint32_t weight = spot->site.weight * (spot->is_noticed ? 4 : 1);

		total += weight;
		if (ml_random_below(&plan->random, total) < weight)
			chosen = spot;
	}
	return chosen;
}

static struct change pick_change(struct fuzz_plan *plan, struct spot *spot)
{
	return (struct change){
		.spot = spot,
		.value = ml_pick_value(&spot->site, spot->reply->mad, &spot->odd, &plan->random),
	};
}

static void add_contradiction(struct fuzz_plan *plan, struct trial *trial,
			      const struct change *change)
{
	const struct reply *reply = change->spot->reply;
	struct ml_edit lie;

	if (!ml_contradict(&change->spot->site, change->value, reply->mad, &plan->random, &lie))
		return;
	for (struct spot *spot = reply->spots; spot < reply->spots + reply->spot_count; spot++) {
		if (ml_same_bits(spot->site.bits, lie.bits) &&
		    spot_verdict(spot, lie.value) != FATAL && is_allowed(plan, spot))
			trial_add(trial, (struct change){ spot, lie.value, change->onwards, NULL });
	}
}

/* One to three changes of any sort, mostly to one reply. */
static void change_few(struct fuzz_plan *plan, const struct base_trial *base, struct trial *trial)
{
	const struct reply *reply = pick_reply(plan, base);

	for (uint32_t left = 1 + ml_random_below(&plan->random, 3); left; left--) {
		struct change change = pick_change(plan, pick_spot(plan, reply));

		if (spot_verdict(change.spot, change.value) == FATAL ||
		    !is_allowed(plan, change.spot))
			continue;
		change.onwards = ml_random_one_in(&plan->random, 8);
		trial_add(trial, change);
		if (ml_random_one_in(&plan->random, 2))
			add_contradiction(plan, trial, &change);
		if (ml_random_one_in(&plan->random, 4))
			reply = pick_reply(plan, base);
	}
}

static bool is_quiet(const struct change *change, bool detours_too)
{
	const struct spot *spot = change->spot;

	switch (spot_verdict(spot, change->value)) {
	case HARMLESS:
		return true;
	case DETOUR:
		return detours_too;
	case UNTRIED:
		return !spot->is_harmful &&
		       (spot->harmless >= TRUSTED_AFTER || spot->harmless >= spot->odd.count);
	default:
		return false;
	}
}

static void change_reply(struct fuzz_plan *plan, const struct reply *reply, unsigned int sixteenths,
			 bool detours_too, struct trial *trial)
{
	for (struct spot *spot = reply->spots; spot < reply->spots + reply->spot_count; spot++) {
		bool is_data = spot->site.role == ML_SITE_DATA && !spot->site.bits.count;
		struct change change;

		if (ml_random_below(&plan->random, is_data ? 16 : 128) >= sixteenths)
			continue;
		change = pick_change(plan, spot);
		if (is_quiet(&change, detours_too) &&
		    trial->count < TAMPER_MAX_EDITS - BASE_MAX_CHANGES)
			trial_add(trial, change);
	}
}

/*
 * A fault that needs two fields may give no sign when only one is changed, and there are too many
 * pairs to try one by one. Changing hundreds of fields, each to a value that is harmless alone,
 * tries thousands of pairs in a run; shrinking then finds the one that mattered.
 */
static void change_many(struct fuzz_plan *plan, const struct base_trial *base, struct trial *trial)
{
	static const unsigned int densities[] = { 15, 12, 8, 8, 4, 2 };
	const struct knowledge *knowledge = plan->knowledge;
	unsigned int sixteenths = densities[ml_random_below(&plan->random, ML_COUNT(densities))];
	const struct reply *focus = pick_reply(plan, base);
	bool others_too = !ml_random_one_in(&plan->random, 4);

	change_reply(plan, focus, sixteenths, ml_random_one_in(&plan->random, 2), trial);
	for (size_t i = 1; others_too && i < knowledge->reply_count; i++) {
		size_t index = (focus - knowledge->replies + i) % knowledge->reply_count;

		if (base_has_reply(base, &knowledge->replies[index]))
			change_reply(plan, &knowledge->replies[index], sixteenths, false, trial);
	}
}

static void drop_field(struct trial *trial, const struct ml_field *field)
{
	unsigned int kept = 0;

	for (unsigned int i = 0; i < trial->count; i++) {
		if (trial->changes[i].spot->site.field != field)
			trial->changes[kept++] = trial->changes[i];
	}
	trial->count = kept;
}

/* The more often a combination has been found, the less often a trial may hold it. */
static void avoid_triggers(struct fuzz_plan *plan, struct trial *trial)
{
	for (size_t i = 0; i < plan->knowledge->trigger_count; i++) {
		const struct trigger *trigger = &plan->knowledge->triggers[i];

		if (trigger->count > 1 && ((trigger->hangs && plan->avoid_hangs) ||
					   !ml_random_one_in(&plan->random, trigger->hits)))
			drop_field(trial,
				   trigger->fields[ml_random_below(&plan->random, trigger->count)]);
	}
}

static const struct reply *pick_changed_reply(struct fuzz_plan *plan, const struct base_trial *base)
{
	if (!base->count)
		return pick_reply(plan, base);
	return base->changes[ml_random_below(&plan->random, base->count)].spot->reply;
}

/* Adds random values for some of a reply's fields, and seldom for those that are not harmless. */
static void randomise_reply(struct fuzz_plan *plan, const struct reply *reply,
			    unsigned int sixteenths, bool only_harmless, struct trial *trial)
{
	for (struct spot *spot = reply->spots; spot < reply->spots + reply->spot_count; spot++) {
		uint64_t value = ml_random_next(&plan->random);

		if (spot->site.role != ML_SITE_DATA || spot->site.bits.count ||
		    (spot->is_harmful && only_harmless) ||
		    ml_random_below(&plan->random, spot->is_harmful ? 128 : 16) >= sixteenths ||
		    trial->count >= TAMPER_MAX_EDITS - BASE_MAX_CHANGES || !is_allowed(plan, spot))
			continue;
		value = ml_is_filled(spot->site.bits) ? ML_FILL_RANDOM + value % UINT16_MAX
						      : value & ml_max(spot->site.bits);
		trial_add(trial, (struct change){ .spot = spot, .value = value });
	}
}

/*
 * Most fields hold 0 or another small number, so an operand does not show which of them it is.
 * Random values in @reply do, or in the first reply of each kind if it is NULL. The base's changes
 * come last, and so stay in force.
 */
static void scramble(struct fuzz_plan *plan, const struct base_trial *base,
		     const struct reply *reply, unsigned int sixteenths, struct trial *trial)
{
	const struct knowledge *knowledge = plan->knowledge;

	if (reply)
		randomise_reply(plan, reply, sixteenths, false, trial);
	for (size_t i = 0; !reply && i < knowledge->reply_count; i++) {
		const struct reply *each = &knowledge->replies[i];

		if (!each->rank && base_has_reply(base, each))
			randomise_reply(plan, each, sixteenths, true, trial);
	}
	trial->base = base;
	for (unsigned int i = 0; i < base->count; i++)
		trial_replace(trial, base->changes[i]);
}

/* Later bases lie deeper in the program, and have had fewer trials. */
static const struct base_trial *pick_late_base(struct fuzz_plan *plan)
{
	size_t count = plan->knowledge->base_count;
	size_t first = ml_random_below(&plan->random, count);
	size_t second = ml_random_below(&plan->random, count);

	return &plan->knowledge->bases[first > second ? first : second];
}

static const struct reply *pick_sibling(struct fuzz_plan *plan, const struct base_trial *base,
					const struct reply *reply)
{
	const struct knowledge *knowledge = plan->knowledge;
	const struct reply *chosen = reply;
	unsigned int count = 0;

	for (const struct reply *other = knowledge->replies;
	     other < knowledge->replies + knowledge->reply_count; other++) {
		if (other->kind == reply->kind && other != reply && base_has_reply(base, other) &&
		    ml_random_one_in(&plan->random, ++count))
			chosen = other;
	}
	return chosen;
}

/* Makes the changes that @from has for one reply to other replies of its kind: a second device. */
static void copy_to_siblings(struct fuzz_plan *plan, const struct base_trial *from,
			     struct trial *trial)
{
	const struct reply *source = pick_changed_reply(plan, from);

	for (uint32_t left = 1 << ml_random_below(&plan->random, 3); left; left--) {
		const struct reply *sibling = pick_sibling(plan, trial->base, source);

		for (unsigned int i = 0; i < from->count; i++) {
			struct change change = from->changes[i];

			if (change.spot->reply != source)
				continue;
			change.spot = reply_find_spot(sibling, change.spot->name);
			if (change.spot && is_allowed(plan, change.spot))
				trial_replace(trial, change);
		}
	}
}

static void build_on_base(struct fuzz_plan *plan, struct trial *trial)
{
	const struct base_trial *base = pick_late_base(plan);
	uint32_t choice = ml_random_below(&plan->random, 8);

	if (choice < 2) {
		scramble(plan, base,
			 choice ? pick_changed_reply(plan, base) : pick_reply(plan, base),
			 2 << ml_random_below(&plan->random, 4), trial);
		return;
	}
	trial_add_base(trial, base);
	if (choice < 6)
		copy_to_siblings(plan, choice < 4 ? base : pick_late_base(plan), trial);
	else if (choice == 6)
		trial_add_base(trial, pick_late_base(plan));
	else
		trial_replace(trial,
			      pick_change(plan, pick_spot(plan, pick_changed_reply(plan, base))));
	trial->base = base;
}

/* False to leave this trial to the search that needs no guidance. */
static bool follow_guidance(struct fuzz_plan *plan, struct trial *trial)
{
	const struct knowledge *knowledge = plan->knowledge;
	struct ml_random *random = &plan->random;

	if (!ml_random_one_in(random, 4) && hints_take(&plan->hints, HINT_FIRST, trial))
		return true;
	if (ml_random_one_in(random, 3) && hints_take(&plan->hints, HINT_STRONG, trial))
		return true;
	if (ml_random_one_in(random, 2))
		return false;
	if (plan->scrambled < knowledge->base_count * SCRAMBLES_PER_BASE &&
	    ml_random_one_in(random, 2)) {
		const struct base_trial *base =
			&knowledge->bases[plan->scrambled / SCRAMBLES_PER_BASE];
		size_t turn = plan->scrambled++ % SCRAMBLES_PER_BASE;

		scramble(plan, base, turn < 2 ? pick_changed_reply(plan, base) : NULL,
			 turn % 2 ? 8 : 16, trial);
		return true;
	}
	if (ml_random_one_in(random, 4) && hints_take(&plan->hints, HINT_WEAK, trial))
		return true;
	build_on_base(plan, trial);
	avoid_triggers(plan, trial);
	return true;
}

bool plan_next(struct fuzz_plan *plan, struct trial *trial)
{
	struct spot *spot = walk(plan);
	const struct base_trial *base;

	trial->count = 0;
	if (plan->is_guided && follow_guidance(plan, trial))
		return false;
	if (spot && (plan->level == 0 || ml_random_one_in(&plan->random, 2))) {
		trial_add_base(trial, spot->reply->base);
		trial_add(trial, (struct change){ .spot = spot,
						  .value = spot->odd.values[spot->walked++] });
		return true;
	}
	base = pick_base(plan);
	if (ml_random_one_in(&plan->random, 4))
		change_few(plan, base, trial);
	else
		change_many(plan, base, trial);
	trial_add_base(trial, base);
	avoid_triggers(plan, trial);
	return false;
}
