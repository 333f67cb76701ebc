// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/fuzz/job.h"

#include <errno.h>

#include "base/clock.h"
#include "tools/fuzz/shrink.h"

/* Runs that end in a timeout may have one part in this many of the time. */
#define HANG_SHARE 4
#define HANG_ALLOWANCE_MS 1000
#define THOROUGH_ONE_IN 32
#define SMALL_TRIAL 6

void job_load(struct job *job, const struct trial *trial)
{
	struct tamper *tamper = job->target->tamper;

	target_reset(job->target);
	for (unsigned int i = 0; i < trial->count; i++) {
		const struct change *change = &trial->changes[i];

		tamper->edits[tamper->edit_count++] = (struct tamper_edit){
			.edit = { change->spot->site.bits, change->value },
			.kind = change->spot->reply->kind,
			.ordinal = change->spot->reply->ordinal,
			.onwards = change->onwards,
		};
		if (change->literal)
			tamper->edits[i].literal = *change->literal;
	}
	if (trial_goes_onwards(trial))
		job->target->repeat_limit = job->campaign->suspect_replies;
}

bool job_run(struct job *job, enum run_mode mode, uint32_t limit_ms, struct outcome *outcome)
{
	if (target_run(job->target, mode, limit_ms, outcome, &job->error) < 0)
		return campaign_fail(job);
	job->target->logs_comparisons = false;
	job->campaign->runs++;
	job->campaign->timeouts += outcome->ending == HUNG;
	return true;
}

static bool try(struct job *job, const struct trial *trial, struct outcome *outcome)
{
	if (job->campaign->interrupted)
		return false;
	job_load(job, trial);
	return job_run(job, job->mode, job->campaign->suspect_ms, outcome);
}

static bool fails_alike(void *context, const struct trial *trial)
{
	struct job *job = context;
	struct outcome outcome;

	if (!try(job, trial, &outcome) || outcome.ending != job->outcome.ending ||
	    outcome.failure.key != job->outcome.failure.key)
		return false;
	job->outcome = outcome;
	return true;
}

static void triage(struct job *job)
{
	struct campaign *campaign = job->campaign;

	shrink(&job->trial, fails_alike, job);
	pthread_mutex_lock(&campaign->lock);
	knowledge_add_trigger(&campaign->knowledge, &job->trial, job->outcome.ending == HUNG);
	pthread_mutex_unlock(&campaign->lock);
	job_save(job);
}

/* What a run did that none had done before: an edge, or else a feature. */
struct novelty {
	struct job *job;
	struct coverage_news news;
	uint32_t feature;
	bool may_lead_to_replies;
};

static bool is_as_new(void *context, const struct trial *trial)
{
	const struct novelty *novelty = context;
	struct outcome outcome;

	if (novelty->job->campaign->ending || !try(novelty->job, trial, &outcome) ||
	    outcome.ending != EXITED)
		return false;
	return novelty->news.count ? coverage_has(&novelty->job->target->coverage, &novelty->news)
				   : outcome_has_feature(&outcome, novelty->feature);
}

/* Call it with the lock held. */
static void gather_hints(struct job *job, bool in_all_fields)
{
	struct campaign *campaign = job->campaign;

	if (campaign->plan.is_guided)
		hints_gather(&campaign->plan.hints, &campaign->knowledge, &job->trial,
			     job->target->coverage.map, in_all_fields);
}

/* Makes a base of the job's last run. False if it cannot be one. */
static bool add_base(struct job *job)
{
	struct campaign *campaign = job->campaign;
	struct knowledge *knowledge = &campaign->knowledge;
	struct coverage_news news;
	struct base_trial *base;
	bool added = true;

	pthread_mutex_lock(&campaign->lock);
	if (campaign->plan.is_guided)
		coverage_merge(&job->target->coverage, &knowledge->seen, &news);
	base = knowledge_add_base(knowledge, &job->trial, &job->outcome);
	if (base) {
		added = knowledge_add_replies(knowledge, base, job->target->tamper);
		job->trial.base = base;
	}
	if (base && added) {
		walk_progress_apply(&campaign->progress, knowledge);
		gather_hints(job, true);
	}
	pthread_mutex_unlock(&campaign->lock);
	if (added)
		return base;
	ml_fail(&job->error, "%s", strerror(ENOMEM));
	return campaign_fail(job);
}

/* Runs the trial once more, to see the replies that it leads to and whether it leaks. */
static void keep_as_base(struct job *job, bool may_lead_to_replies)
{
	struct campaign *campaign = job->campaign;

	job_load(job, &job->trial);
	tamper_use_questions(job->target->tamper);
	job->target->tamper->logging = may_lead_to_replies;
	job->target->logs_comparisons = true;
	job->mode = RUN_THOROUGH;
	if (!job_run(job, job->mode, campaign->suspect_ms, &job->outcome))
		return;
	/* A run that only leaks has gone its whole way, and is as good a base as any. */
	if (job->outcome.ending == EXITED ||
	    (job->outcome.ending == CRASHED && job->outcome.failure.kind == FAILURE_LEAK)) {
		if (add_base(job))
			job_save_base(job);
	}
	if (job->outcome.ending == CRASHED)
		triage(job);
}

static bool feeds_text(const struct trial *trial)
{
	for (unsigned int i = 0; i < trial->count; i++) {
		if (ml_is_filled(trial->changes[i].spot->site.bits))
			return true;
	}
	return false;
}

/* New lines of output are cheap to come by, so they count only for a few changes of numbers. */
static bool find_novelty(struct job *job, struct novelty *novelty)
{
	struct campaign *campaign = job->campaign;
	struct knowledge *knowledge = &campaign->knowledge;
	bool is_small = job->trial.count <= SMALL_TRIAL;
	int feature;

	*novelty = (struct novelty){ .job = job, .may_lead_to_replies = true };
	if (campaign->plan.is_guided || !is_small || feeds_text(&job->trial))
		job->outcome.feature_count = job->outcome.path_feature_count;
	pthread_mutex_lock(&campaign->lock);
	feature = knowledge_add_features(knowledge, &job->outcome);
	if (campaign->plan.is_guided &&
	    coverage_find_news(&job->target->coverage, &knowledge->seen, &novelty->news)) {
		/* Shrinking may lose the other new edges, so they stay new. */
		coverage_note(&knowledge->seen, novelty->news.edge, novelty->news.count);
		/* A higher count is not worth the runs that shrink a large trial. */
		if (!novelty->news.is_new_edge && job->trial.count > BASE_MAX_CHANGES)
			novelty->news.count = 0;
	}
	pthread_mutex_unlock(&campaign->lock);
	if (feature >= 0) {
		novelty->feature = job->outcome.features[feature];
		novelty->may_lead_to_replies =
			(unsigned int)feature < job->outcome.path_feature_count;
	}
	return feature >= 0 || novelty->news.count;
}

static void keep_if_new(struct job *job)
{
	struct novelty novelty;

	if (find_novelty(job, &novelty)) {
		shrink(&job->trial, is_as_new, &novelty);
		keep_as_base(job, novelty.may_lead_to_replies);
		return;
	}
	pthread_mutex_lock(&job->campaign->lock);
	gather_hints(job, false);
	pthread_mutex_unlock(&job->campaign->lock);
}

void job_adopt_base(struct job *job)
{
	struct novelty novelty;

	if (job->outcome.ending != EXITED)
		triage(job);
	else if (find_novelty(job, &novelty))
		add_base(job);
}

static bool try_with_comparisons(struct job *job)
{
	job->target->logs_comparisons = true;
	return try(job, &job->trial, &job->outcome);
}

/* A busy machine can make one run slow. */
static bool try_patiently(struct job *job)
{
	return try_with_comparisons(job) &&
	       (job->outcome.ending != HUNG || try_with_comparisons(job));
}

static void follow_up(struct job *job)
{
	if (job->outcome.ending == EXITED)
		keep_if_new(job);
	else
		triage(job);
}

/* If the program asked again, it may not survive getting the same answer every time. */
static void take_step(struct job *job)
{
	struct change step = job->trial.changes[job->trial.count - 1];
	const struct reply *reply = step.spot->reply;
	bool asked_again = job->outcome.ending == EXITED &&
			   tally_count(&job->outcome.tally, reply->kind) >
				   tally_count(&reply->base->tally, reply->kind);

	pthread_mutex_lock(&job->campaign->lock);
	knowledge_judge(&step, &job->outcome);
	pthread_mutex_unlock(&job->campaign->lock);
	follow_up(job);
	if (!asked_again)
		return;
	step.onwards = true;
	job->trial.count = 0;
	trial_add_base(&job->trial, reply->base);
	trial_add(&job->trial, step);
	if (try_patiently(job))
		follow_up(job);
}

static bool hangs_cost_too_much(const struct campaign *campaign)
{
	uint64_t spent_ms = (ml_now(CLOCK_MONOTONIC) - campaign->started_at) / ML_NS_PER_MS *
			    campaign->options->jobs;

	return campaign->timeouts * campaign->suspect_ms >
	       HANG_ALLOWANCE_MS + spent_ms / HANG_SHARE;
}

void *job_main(void *context)
{
	struct job *job = context;
	struct campaign *campaign = job->campaign;

	pthread_mutex_lock(&campaign->lock);
	job->target->baseline = campaign->passed_over;
	pthread_mutex_unlock(&campaign->lock);
	job_resume_bases(job);
	while (!campaign->ending) {
		bool is_step;

		pthread_mutex_lock(&campaign->lock);
		job->target->baseline = campaign->passed_over;
		campaign->plan.avoid_hangs = hangs_cost_too_much(campaign);
		is_step = plan_next(&campaign->plan, &job->trial);
		job->mode = !is_step && ml_random_one_in(&campaign->plan.random, THOROUGH_ONE_IN)
				    ? RUN_THOROUGH
				    : RUN_FAST;
		pthread_mutex_unlock(&campaign->lock);
		if (!job->trial.count || !try_patiently(job))
			continue;
		if (is_step)
			take_step(job);
		else
			follow_up(job);
		if (campaign->options->runs && campaign->runs >= campaign->options->runs)
			campaign->ending = true;
	}
	return NULL;
}
