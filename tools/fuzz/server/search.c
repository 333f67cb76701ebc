// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/fuzz/server/search.h"

#include "base/clock.h"

#define NEWEST_KEPT 16
#define LOGGED_ONE_IN 64
#define REPLY_CHANGE_ONE_IN 1024
#define REST_STEPS 1000
#define MOST_DOUBLINGS 7
#define MOST_DRAWS 64
#define UNANSWERED_RUN 4
#define UNANSWERED_ONE_IN 16
#define CHEAP_NS (2 * ML_NS_PER_MS)
#define NS_PER_RESTED_STEP (40 * ML_NS_PER_US)

static uint64_t kind_hash(struct ml_span mad)
{
	uint64_t hash = ml_hash(ml_get(mad, MAD_MgmtClass), ml_get(mad, MAD_Method));

	return ml_hash(hash, ml_get(mad, MAD_AttributeID));
}

static size_t kind_slot(const struct daemon_step *step)
{
	return ml_hash_slot(kind_hash(step_mad(step)), SEARCH_SLOT_BITS);
}

/* Any SMP may set off a sweep, so they rest together. */
static size_t cost_slot(const struct daemon_step *step)
{
	return ml_mad_is_smp(step_mad(step)) ? 0 : kind_slot(step);
}

/* A request without an answer takes longest, and seldom gets far. */
static bool is_skipped(struct request_search *search, const struct daemon_step *step)
{
	return search->unanswered[kind_slot(step)] == UNANSWERED_RUN &&
	       !ml_random_one_in(&search->random, UNANSWERED_ONE_IN);
}

static bool rests(const struct request_search *search, const struct daemon_step *step)
{
	if (search->rests_until[kind_slot(step)] > search->steps)
		return true;
	/* A busy machine makes any request slow, which must not cost a follow-up. */
	if (search->plan_follows_up && !ml_mad_is_smp(step_mad(step)))
		return false;
	return search->slow_until[cost_slot(step)] > search->steps;
}

static struct daemon_step *last_step(struct kept_request *request)
{
	return &request->steps[request->count - 1];
}

static void append(struct kept_request *request, const struct daemon_step *step)
{
	if (request->count == KEPT_STEPS)
		memmove(request->steps, request->steps + 1, --request->count * sizeof(*step));
	request->steps[request->count++] = *step;
}

static struct kept_request *pick_kept(struct request_search *search)
{
	size_t among = search->kept_count;

	if (ml_random_one_in(&search->random, 4))
		among = MIN(among, NEWEST_KEPT);
	return &search->kept[search->kept_count - 1 - ml_random_below(&search->random, among)];
}

static bool plan_reply_change(struct request_search *search, const struct tamper *tamper)
{
	const struct logged_reply *reply = NULL, *chosen = NULL;
	uint32_t count = 0;

	/* The log also has the daemon's answers, which are the only ones of its own kinds. */
	while ((reply = tamper_next_logged(tamper, reply))) {
		if (reply->ordinal == 1 && ml_random_one_in(&search->random, ++count))
			chosen = reply;
	}
	if (chosen) {
		compose_reply_change(&search->composer, ml_span(chosen->mad, chosen->size),
				     search->plan.steps);
		search->plan.count = 1;
	}
	return chosen;
}

/* A new request or a variation; alone, after what came before its original, or after another. */
static void plan_request(struct request_search *search)
{
	struct ml_random *random = &search->random;
	struct kept_request *plan = &search->plan;
	struct daemon_step step;

	if (search->kept_count && ml_random_one_in(random, 16))
		*plan = *pick_kept(search);
	if (!search->kept_count || ml_random_one_in(random, 4)) {
		compose_new(&search->composer, &step);
	} else {
		struct kept_request *original = pick_kept(search);

		if (!plan->count && ml_random_one_in(random, 16)) {
			*plan = *original;
			plan->count--;
		}
		step = *last_step(original);
		compose_variation(&search->composer, &step);
	}
	append(plan, &step);
	search->plan_follows_up = plan->count > 1;
	search->plan_logs_comparisons = search->seen.edge_count && !search->patches.count &&
					ml_random_one_in(random, LOGGED_ONE_IN);
}

static void plan_patch(struct request_search *search)
{
	const struct operand_patch *patch = &search->patches.list[--search->patches.count];

	search->plan = search->unpatched;
	ml_copy(ml_from(step_mad(last_step(&search->plan)), patch->at),
		ml_span(patch->bytes, patch->size));
}

/* First as it is, and then with noise, since a compared 0 could be from anywhere. */
static void plan_exploration(struct request_search *search)
{
	search->plan = search->kept[search->explored / 2];
	search->plan_logs_comparisons = true;
	if (search->explored++ % 2)
		compose_noise(&search->composer, last_step(&search->plan));
}

static void plan_next(struct request_search *search, const struct tamper *tamper)
{
	bool follows_comparisons = search->seen.edge_count && ml_random_one_in(&search->random, 4);

	search->plan.count = 0;
	search->plan_done = 0;
	search->plan_logs_comparisons = false;
	search->plan_follows_up = true;
	if (follows_comparisons && search->patches.count) {
		plan_patch(search);
	} else if (follows_comparisons && search->explored < 2 * search->kept_count) {
		plan_exploration(search);
	} else if (!ml_random_one_in(&search->random, REPLY_CHANGE_ONE_IN) ||
		   !plan_reply_change(search, tamper)) {
		plan_request(search);
	}
}

static bool plan_is_done(const struct request_search *search)
{
	return search->plan_done == search->plan.count;
}

void search_next(struct request_search *search, const struct tamper *tamper,
		 struct coverage *coverage, struct daemon_step *step)
{
	for (int draws = 0; draws < MOST_DRAWS; draws++) {
		if (plan_is_done(search))
			plan_next(search, tamper);
		*step = search->plan.steps[search->plan_done++];
		if (!rests(search, step) && (search->plan_follows_up || !is_skipped(search, step)))
			break;
	}
	search->steps++;
	coverage_clear(coverage, search->plan_logs_comparisons && plan_is_done(search));
}

/* All that guides the search if the daemon was built without --cflags. */
static bool is_new_answer(struct request_search *search, const struct daemon_step *step,
			  struct ml_span answer)
{
	struct ml_span mad = step_mad(step);
	bool is_known = ml_shape_of(search->composer.lore.schema, mad).attribute;
	uint64_t hash = is_known ? kind_hash(mad) : ml_get(mad, MAD_Method);
	bool *seen, is_new;

	hash = ml_hash(ml_hash(hash, ml_mad_status(answer)), __builtin_clzl(answer.size | 1));
	seen = &search->answers_seen[ml_hash_slot(hash, SEARCH_SLOT_BITS)];
	is_new = !*seen;
	*seen = true;
	return is_new;
}

const struct kept_request *search_learn(struct request_search *search,
					const struct daemon_step *step, struct ml_span answer,
					const struct coverage *coverage)
{
	uint8_t *unanswered = &search->unanswered[kind_slot(step)];
	struct coverage_news news;
	bool is_new;

	if (!step->sender)
		return NULL;
	append(&search->recent, step);
	*unanswered = answer.size ? 0 : MIN(*unanswered + 1, UNANSWERED_RUN);
	is_new = coverage_merge(coverage, &search->seen, &news) && news.is_new_edge;
	is_new |= is_new_answer(search, step, answer);
	if (coverage->map->logs_comparisons) {
		operand_find_patches(&search->patches, coverage->map, step_mad(step),
				     &search->random);
		search->unpatched = search->plan;
		/* The steps before it are mostly needless, and would be sent for each patch. */
		if (!ml_random_one_in(&search->random, 8)) {
			search->unpatched.count = 0;
			append(&search->unpatched, step);
		}
	}
	if (answer.size && !ml_mad_status(answer)) {
		ml_copy(ML_SPAN(search->composer.last_answer), answer);
		if (is_new || ml_random_one_in(&search->random, 8))
			lore_learn(&search->composer.lore, answer);
	}
	if (!is_new || search->kept_count == KEPT_MAX)
		return NULL;
	search->kept[search->kept_count] = search->recent;
	return &search->kept[search->kept_count++];
}

void search_note_cost(struct request_search *search, const struct daemon_step *step, uint64_t ns)
{
	if (ns > CHEAP_NS)
		search->slow_until[cost_slot(step)] = search->steps + ns / NS_PER_RESTED_STEP;
}

void search_note_restart(struct request_search *search, const struct daemon_step *step)
{
	size_t slot = kind_slot(step);

	search->rests_until[slot] =
		search->steps + (REST_STEPS << MIN(search->restarts[slot], MOST_DOUBLINGS));
	search->restarts[slot]++;
	search->recent.count = 0;
}
