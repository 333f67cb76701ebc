// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/fuzz/server/search.h"

#include <sys/param.h>

#include "base/clock.h"

#define NEWEST_KEPT 16
#define LOGGED_ONE_IN 128
#define PROMPTED_CHANGE_ONE_IN 32
#define UNPROMPTED_CHANGE_ONE_IN 1024
#define FLOOD_ONE_IN 4096
#define FLOOD_REPEATS 300
#define MOST_DRAWS 64
#define CHEAP_NS ML_NS_PER_MS
#define FOLLOW_UP_NS (60 * ML_NS_PER_MS)
/* What a restart counts for, so that a few faults can be found in one request. */
#define RESTART_NS (FOLLOW_UP_NS / 4)

static bool is_guided(const struct request_search *search)
{
	return search->seen.edge_count;
}

static bool has_layout(const struct request_search *search, const struct daemon_step *step)
{
	return ml_shape_of(search->composer.samples.schema, step_mad(step)).attribute;
}

static struct step_series *pick_kept(struct request_search *search)
{
	size_t among = search->kept_count;

	if (ml_random_one_in(&search->random, 4))
		among = MIN(among, NEWEST_KEPT);
	return &search->kept[search->kept_count - 1 - ml_random_below(&search->random, among)]
			.series;
}

/* Each kind of reply is as likely as another. NULL if the daemon has got none. */
static const struct logged_reply *pick_reply(struct ml_random *random, const struct tamper *tamper)
{
	const struct logged_reply *reply = NULL, *chosen = NULL;
	uint32_t count = 0;

	while ((reply = tamper_next_logged(tamper, reply))) {
		if (reply->ordinal == 1 && ml_random_one_in(random, ++count))
			chosen = reply;
	}
	return chosen;
}

/* A change, and then a request that may make the daemon ask for that reply. */
static bool plan_reply_change(struct request_search *search, const struct tamper *tamper)
{
	struct step_series *request = &search->plan.request;
	struct ml_random *random = &search->random;
	size_t prompts = MIN(search->prompt_count, PROMPTS_MAX);
	const struct daemon_step *prompt = &search->prompts[ml_random_below(random, prompts)];
	const struct logged_reply *reply;

	if (!ml_random_one_in(random,
			      prompts ? PROMPTED_CHANGE_ONE_IN : UNPROMPTED_CHANGE_ONE_IN) ||
	    (prompts && pace_holds_back(&search->pace, prompt, random)))
		return false;
	reply = pick_reply(random, tamper);
	if (!reply)
		return false;
	compose_reply_change(&search->composer, ml_span(reply->mad, reply->size), request->steps);
	request->count = 1;
	if (prompts)
		series_append(request, prompt);
	return true;
}

/* A new request or a variation; alone, after what came before its original, or after another. */
static void plan_request(struct request_search *search)
{
	struct ml_random *random = &search->random;
	struct request_plan *plan = &search->plan;
	struct step_series *request = &plan->request;
	struct daemon_step step;

	if (search->kept_count && ml_random_one_in(random, 4))
		*request = *pick_kept(search);
	if (!search->kept_count || ml_random_one_in(random, 4)) {
		compose_new(&search->composer, &step);
	} else {
		struct step_series *original = pick_kept(search);

		step = *series_last(original);
		if (!request->count || ml_random_one_in(random, 2))
			compose_variation(&search->composer, &step);
		if (!request->count && ml_random_one_in(random, 4)) {
			*request = *original;
			request->count--;
		}
	}
	/* A study compares each of its logs with the one before. */
	plan->logs_comparisons = is_guided(search) && !patches_remain(&search->patches) &&
				 search->study.phase != STUDY_OTHER_NOISE &&
				 ml_random_one_in(random, LOGGED_ONE_IN);
	request->repeats = 0;
	series_append(request, &step);
}

static void plan_flood(struct request_search *search)
{
	struct request_plan *plan = &search->plan;

	plan->purpose = PLAN_FLOOD;
	plan->request = *pick_kept(search);
	plan->request.repeats = FLOOD_REPEATS;
}

static void plan_patch(struct request_search *search, const struct step_series *unpatched)
{
	search->plan = (struct request_plan){
		.request = *unpatched,
		.purpose = PLAN_PATCH,
		.logs_comparisons = true,
	};
	patch_apply(&search->patch, series_last(&search->plan.request));
}

static bool has_study(const struct request_search *search)
{
	return search->study.phase != STUDY_OVER || search->studied < search->kept_count;
}

static void plan_study(struct request_search *search)
{
	struct request_plan *plan = &search->plan;

	if (search->study.phase == STUDY_OVER) {
		study_begin(&search->study, &search->kept[search->studied++], is_guided(search));
		search->follow_up_ns = 0;
	}
	plan->purpose = PLAN_STUDY;
	plan->logs_comparisons = study_plan(&search->study, &search->composer, &plan->request);
}

static void plan_next(struct request_search *search, const struct tamper *tamper)
{
	bool follows_up =
		ml_random_one_in(&search->random, 3) && !pace_avoids_restarts(&search->pace);
	struct request_plan *plan = &search->plan;

	plan->request.count = 0;
	plan->request.repeats = 0;
	plan->purpose = PLAN_DRAW;
	plan->logs_comparisons = false;
	plan->done = 0;
	if (search->resumed < search->loaded) {
		plan->purpose = PLAN_RESUME;
		plan->request = search->kept[search->resumed++].series;
	} else if (follows_up && patches_remain(&search->patches)) {
		search->patch = search->patches.list[search->patches.taken++];
		plan_patch(search, &search->unpatched);
	} else if (follows_up && has_study(search)) {
		plan_study(search);
	} else if (search->kept_count && ml_random_one_in(&search->random, FLOOD_ONE_IN)) {
		plan_flood(search);
	} else if (!plan_reply_change(search, tamper)) {
		plan_request(search);
	}
}

static bool plan_is_done(const struct request_plan *plan)
{
	return plan->done == series_length(&plan->request);
}

static bool is_held_back(struct request_search *search, const struct daemon_step *step)
{
	enum plan_purpose purpose = search->plan.purpose;

	return (purpose == PLAN_DRAW || purpose == PLAN_FLOOD) &&
	       pace_holds_back(&search->pace, step, &search->random);
}

void search_next(struct request_search *search, const struct tamper *tamper,
		 struct coverage *coverage, struct daemon_step *step)
{
	struct request_plan *plan = &search->plan;

	for (int draws = 0; draws < MOST_DRAWS; draws++) {
		if (plan_is_done(plan))
			plan_next(search, tamper);
		*step = *series_step(&plan->request, plan->done++);
		if (plan->purpose == PLAN_FLOOD && plan->done > plan->request.count)
			compose_variation(&search->composer, step);
		if (!is_held_back(search, step))
			break;
	}
	search->replies = tamper->tally.replies;
	coverage_clear(coverage, plan->logs_comparisons && plan_is_done(plan));
}

/* All that guides the search if the daemon was built without --cflags. */
static bool is_new_answer(struct request_search *search, const struct daemon_step *step,
			  struct ml_span answer)
{
	struct ml_span mad = step_mad(step);
	/* With no edges to tell which attributes the daemon knows, each low one is kept. */
	bool is_distinct = has_layout(search, step) ||
			   (!is_guided(search) && ml_get(mad, MAD_AttributeID) <= UINT8_MAX);
	uint64_t hash = is_distinct ? step_kind(step) : ml_get(mad, MAD_Method);
	bool *seen, is_new;

	/* A status that is only echoed tells nothing. */
	if (ml_mad_status(answer) != ml_mad_status(mad))
		hash = ml_hash(hash, ml_mad_status(answer));
	hash = ml_hash(hash, __builtin_clzl(answer.size | 1));
	seen = &search->answers_seen[ml_hash_slot(hash, ANSWER_SLOT_BITS)];
	is_new = !*seen;
	*seen = true;
	return is_new;
}

static void learn_comparisons(struct request_search *search, const struct daemon_step *step,
			      const struct coverage_map *map)
{
	const struct step_series request = search->plan.request;
	/* What the schemas lack is searched harder: each attribute gets its own patches. */
	uint64_t context =
		ml_hash(has_layout(search, step) ? 0 : step_kind(step), request.count > 1);

	if (search->plan.purpose != PLAN_PATCH) {
		search->unpatched = request;
		if (search->plan.purpose != PLAN_STUDY)
			search->follow_up_ns = 0;
		patches_find(&search->patches, map, step, context);
	} else if (patch_advance(&search->patch, map, step)) {
		plan_patch(search, &request);
	}
}

static void learn_from_plan(struct request_search *search, const struct daemon_step *step,
			    const struct coverage *coverage)
{
	if (search->plan.purpose == PLAN_STUDY)
		study_learn(&search->study, coverage);
	if (search->plan.logs_comparisons)
		learn_comparisons(search, step, coverage->map);
}

/* Studies and patches are never held back, so those that cost much are cut short. */
static void charge_follow_up(struct request_search *search, uint64_t ns)
{
	enum plan_purpose purpose = search->plan.purpose;

	if ((purpose != PLAN_STUDY && purpose != PLAN_PATCH) || ns < CHEAP_NS)
		return;
	search->follow_up_ns += ns;
	if (search->follow_up_ns < FOLLOW_UP_NS)
		return;
	patches_drop(&search->patches);
	search->study.phase = STUDY_OVER;
	search->plan.done = series_length(&search->plan.request);
}

static void learn_answer(struct request_search *search, struct ml_span answer, bool is_new)
{
	if (!answer.size || ml_mad_status(answer))
		return;
	ml_copy(ML_SPAN(search->composer.last_answer), answer);
	if (is_new || ml_random_one_in(&search->random, 8))
		samples_learn(&search->composer.samples, answer);
}

const struct step_series *search_learn(struct request_search *search,
				       const struct daemon_step *step, struct step_outcome outcome,
				       const struct tamper *tamper, const struct coverage *coverage)
{
	struct coverage_news news;
	bool is_new;

	series_append(&search->recent, step);
	if (!step->sender)
		return NULL;
	if (outcome.was_delivered && tamper->tally.replies != search->replies)
		search->prompts[search->prompt_count++ % PROMPTS_MAX] = *step;
	if (!coverage_merge(coverage, &search->seen, &news) || !news.is_new_edge)
		news = (struct coverage_news){ 0 };
	is_new = outcome.was_delivered &&
		 (is_new_answer(search, step, outcome.answer) || news.is_new_edge);
	learn_answer(search, outcome.answer, is_new);
	if (plan_is_done(&search->plan))
		learn_from_plan(search, step, coverage);
	charge_follow_up(search, outcome.work_ns);
	if (search->plan.purpose == PLAN_RESUME) {
		search->kept[search->resumed - 1].news = news;
		return NULL;
	}
	if (!is_new || search->kept_count == KEPT_MAX)
		return NULL;
	search->kept[search->kept_count] = (struct kept_request){ search->recent, news };
	return &search->kept[search->kept_count++].series;
}

void search_note_restart(struct request_search *search)
{
	if (search->plan.purpose == PLAN_STUDY && search->study.phase != STUDY_OVER)
		study_learn(&search->study, NULL);
	charge_follow_up(search, RESTART_NS);
	search->plan.done = series_length(&search->plan.request);
	search->recent.count = 0;
}
