// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/fuzz/campaign.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/plural.h"
#include "base/progress.h"
#include "tools/fuzz/directory.h"
#include "tools/fuzz/finding.h"
#include "tools/fuzz/job.h"

#define PLAIN_RUNS 3
#define SUSPECT_BASE_MS 40
#define HANG_BASE_MS 5000
#define HANG_SLOWDOWN 100
#define SLOWDOWN 8
#define SUSPECT_BASE_REPLIES 1000
/* More than a loop with a count of 16 bits can ask for, with three tries each time. */
#define HANG_BASE_REPLIES 200000
#define TICK_NS (50 * ML_NS_PER_MS)

static void interrupt(struct campaign *campaign)
{
	campaign->ending = true;
	campaign->interrupted = true;
}

bool campaign_fail(const struct job *job)
{
	struct campaign *campaign = job->campaign;

	pthread_mutex_lock(&campaign->lock);
	if (!campaign->failed)
		campaign->error = job->error;
	campaign->failed = true;
	interrupt(campaign);
	pthread_mutex_unlock(&campaign->lock);
	return false;
}

static void print_figures(const struct campaign *campaign, FILE *file)
{
	double seconds = (double)(ml_now(CLOCK_MONOTONIC) - campaign->started_at) / ML_NS_PER_S;
	unsigned long long runs = campaign->runs;

	fprintf(file, "%llu runs in %.1f s (%.0f/s), ", runs, seconds, (double)runs / seconds);
	if (campaign->knowledge.seen.edge_count)
		fprintf(file, "%u edges, ", campaign->knowledge.seen.edge_count);
	fprintf(file, "%zu behaviour%s: ", campaign->knowledge.base_count,
		ml_plural(campaign->knowledge.base_count));
	finding_print_counts(file, campaign->findings.counts);
}

static void show_progress(struct campaign *campaign)
{
	char line[256] = "";
	FILE *file = fmemopen(line, sizeof(line) - 1, "w");

	if (!file)
		return;
	pthread_mutex_lock(&campaign->lock);
	print_figures(campaign, file);
	fclose(file);
	ml_progress_show("%s", line);
	pthread_mutex_unlock(&campaign->lock);
}

static void print_summary(const struct campaign *campaign)
{
	const struct knowledge *knowledge = &campaign->knowledge;
	size_t spots = 0, values = 0, walked = 0;
	unsigned int repeats = campaign->findings.duplicates;

	for (const struct reply *reply = knowledge->replies;
	     reply < knowledge->replies + knowledge->reply_count; reply++) {
		spots += reply->spot_count;
		for (size_t i = 0; i < reply->spot_count; i++) {
			values += reply->spots[i].odd.count;
			walked += reply->spots[i].walked;
		}
	}
	printf("Walked %zu of %zu odd values, for %zu fields of %zu repl%s.\n", walked, values,
	       spots, knowledge->reply_count, knowledge->reply_count == 1 ? "y" : "ies");
	print_figures(campaign, stdout);
	if (campaign->findings.known)
		printf(" (%u known before)", campaign->findings.known);
	printf(", %u duplicate%s.\n", repeats, ml_plural(repeats));
}

static int check_plain_run(const struct job *job, uint32_t limit_ms, struct ml_error *error)
{
	const char *program = job->target->command[0], *said = job->target->err;

	if (job->outcome.ending == HUNG)
		return ml_fail(error, "%s does not end within %g s even on a healthy fabric",
			       program, limit_ms / 1000.0);
	if (job->outcome.ending == CRASHED)
		return ml_fail(error, "%s fails even on a healthy fabric: %s", program,
			       job->outcome.failure.what);
	if (!job->outcome.tally.replies)
		return ml_fail(error, "%s gets no replies, so there is nothing to change%s%.*s",
			       program, said[0] ? "; it said: " : "", (int)strcspn(said, "\n"),
			       said);
	return 0;
}

/* Returns how many ms the run took, or -1. */
static int64_t run_plain(struct job *job, enum run_mode mode, struct ml_error *error)
{
	uint32_t limit_ms = job->campaign->options->hang_ms ?: PLAIN_RUN_LIMIT_MS;
	struct knowledge *knowledge = &job->campaign->knowledge;
	uint64_t start = ml_now(CLOCK_MONOTONIC), end;
	struct target *target = job->target;
	size_t reports = target->baseline.count;
	struct coverage_news news;

	target_reset(target);
	target->tamper->logging = true;
	target->logs_comparisons = true;
	if (target_run(target, mode,
		       mode == RUN_READABLE ? MAX(limit_ms, PLAIN_RUN_LIMIT_MS) : limit_ms,
		       &job->outcome, error) < 0)
		return -1;
	end = ml_now(CLOCK_MONOTONIC);
	/* Only a readable run has the stack of undefined behaviour. */
	if (job->outcome.ending == CRASHED && mode != RUN_READABLE)
		return run_plain(job, RUN_READABLE, error) < 0
			       ? -1
			       : (int64_t)((end - start) / ML_NS_PER_MS);
	baseline_learn(&target->baseline, target->err, target->command[0]);
	if (target->baseline.count > reports)
		return run_plain(job, RUN_READABLE, error);
	if (check_plain_run(job, limit_ms, error) < 0)
		return -1;
	knowledge_add_features(knowledge, &job->outcome);
	coverage_merge(&target->coverage, &knowledge->seen, &news);
	return (int64_t)((end - start) / ML_NS_PER_MS);
}

static int learn(struct job *job, struct ml_error *error)
{
	struct campaign *campaign = job->campaign;
	struct knowledge *knowledge = &campaign->knowledge;
	int64_t best_ms = INT64_MAX;

	for (int i = 0; i < PLAIN_RUNS; i++) {
		int64_t ms = run_plain(job, RUN_THOROUGH, error);

		if (ms < 0)
			return -1;
		best_ms = MIN(best_ms, ms);
	}
	campaign->hang_ms =
		campaign->options->hang_ms ?: HANG_BASE_MS + (uint64_t)best_ms * HANG_SLOWDOWN;
	campaign->suspect_ms = MIN(SUSPECT_BASE_MS + best_ms * SLOWDOWN, campaign->hang_ms);
	campaign->passed_over = job->target->baseline;
	campaign->plan.is_guided = knowledge->seen.edge_count;
	job->target->is_unguided = !campaign->plan.is_guided;
	campaign->suspect_replies = SUSPECT_BASE_REPLIES + job->outcome.tally.replies * SLOWDOWN;
	if (!campaign->options->hang_ms)
		campaign->hang_replies =
			HANG_BASE_REPLIES + job->outcome.tally.replies * HANG_SLOWDOWN;
	knowledge->schema = job->target->lab.fabric->schema;
	if (!knowledge_add_replies(knowledge,
				   knowledge_add_base(knowledge, &job->trial, &job->outcome),
				   job->target->tamper))
		return ml_fail(error, "%s", strerror(ENOMEM));
	if (!knowledge->reply_count)
		return ml_fail(
			error,
			"the replies that %s gets are too large to change; use a smaller fabric",
			job->target->command[0]);
	job->trial.base = knowledge->bases;
	hints_gather(&campaign->plan.hints, knowledge, &job->trial, job->target->coverage.map,
		     true);
	return target_choose_fork_point(job->target, campaign->hang_ms, error);
}

static void supervise(struct campaign *campaign, const sigset_t *stops)
{
	const struct timespec tick = { .tv_nsec = TICK_NS };
	uint64_t time_ms = campaign->options->time_ms;

	while (!campaign->ending) {
		show_progress(campaign);
		if (sigtimedwait(stops, NULL, &tick) > 0)
			interrupt(campaign);
		if (time_ms &&
		    ml_now(CLOCK_MONOTONIC) - campaign->started_at >= time_ms * ML_NS_PER_MS)
			campaign->ending = true;
	}
}

static void run_jobs(struct campaign *campaign, struct job *jobs)
{
	size_t started = 0;
	sigset_t stops;

	/* They stay blocked to the end, so that a second Ctrl-C cannot cut a case short. */
	sigemptyset(&stops);
	sigaddset(&stops, SIGINT);
	sigaddset(&stops, SIGTERM);
	if (signal(SIGHUP, SIG_IGN) != SIG_IGN) /* not under nohup */
		sigaddset(&stops, SIGHUP);
	sigaddset(&stops, SIGPIPE);
	pthread_sigmask(SIG_BLOCK, &stops, NULL);
	job_resume_findings(jobs);
	for (; started < campaign->options->jobs; started++) {
		int cause = pthread_create(&jobs[started].thread, NULL, job_main, &jobs[started]);

		if (cause) {
			ml_fail(&jobs[started].error, "cannot start a job: %s", strerror(cause));
			campaign_fail(&jobs[started]);
			break;
		}
	}
	supervise(campaign, &stops);
	while (started)
		pthread_join(jobs[--started].thread, NULL);
	ml_progress_clear();
}

static int run_campaign(struct campaign *campaign, struct job *jobs, struct ml_error *error)
{
	const struct campaign_options *options = campaign->options;

	jobs->campaign = campaign;
	jobs->target = target_create(options->command, &options->lab, error);
	if (!jobs->target || learn(jobs, error) < 0 || campaign_open_folder(campaign, error) < 0)
		return -1;
	for (size_t i = 1; i < options->jobs; i++) {
		jobs[i].campaign = campaign;
		jobs[i].target = target_clone(jobs->target, error);
		if (!jobs[i].target)
			return -1;
	}
	if (campaign->progress.runs || campaign->old_bases.count)
		printf("Going on from %" PRIu64 " runs and %zu behaviours in %s.\n",
		       campaign->progress.runs, campaign->old_bases.count, options->directory);
	run_jobs(campaign, jobs);
	print_summary(campaign);
	if (!campaign->failed &&
	    walk_progress_write(&campaign->progress, &campaign->knowledge,
				campaign->state_directory, campaign->runs, error) < 0)
		return -1;
	*error = campaign->error;
	return campaign->failed ? -1 : (int)fuzz_findings_total(&campaign->findings);
}

int campaign_run(const struct campaign_options *options, struct ml_error *error)
{
	struct campaign *campaign = calloc(1, sizeof(*campaign));
	struct job *jobs = calloc(options->jobs, sizeof(*jobs));
	int found = ml_fail(error, "%s", strerror(ENOMEM));

	if (campaign && jobs) {
		campaign->options = options;
		campaign->started_at = ml_now(CLOCK_MONOTONIC);
		campaign->plan.knowledge = &campaign->knowledge;
		campaign->plan.random.state = options->lab.seed;
		pthread_mutex_init(&campaign->lock, NULL);
		found = run_campaign(campaign, jobs, error);
		knowledge_free(&campaign->knowledge);
		walk_progress_free(&campaign->progress);
		file_list_free(&campaign->old_cases);
		file_list_free(&campaign->old_bases);
	}
	for (size_t i = options->jobs; jobs && i-- > 0;)
		target_destroy(jobs[i].target);
	free(campaign);
	free(jobs);
	return found;
}
