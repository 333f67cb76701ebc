// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Writes a finding's case, capture and log. */
#include <sys/param.h>
#include <unistd.h>

#include "base/progress.h"
#include "sim/lab/capture_writer.h"
#include "tools/fuzz/case.h"
#include "tools/fuzz/job.h"

/* Looking up symbols can take a sanitizer longer than a hang is given. */
#define SYMBOLS_MS 20000
/* A hang is certain by the time that it is captured, so that run gets a part of the limit. */
#define HANG_CAPTURE_SHARE 8

static bool add_key(struct campaign *campaign, struct key_set *set, uint64_t key)
{
	bool is_new;

	pthread_mutex_lock(&campaign->lock);
	is_new = key_set_add(set, key);
	campaign->findings.duplicates += !is_new;
	pthread_mutex_unlock(&campaign->lock);
	return is_new;
}

static bool is_unexamined(struct job *job)
{
	struct campaign *campaign = job->campaign;
	const struct failure *failure = &job->outcome.failure;

	if (!add_key(campaign, &campaign->findings.examined, failure->key))
		return false;
	/* The program outlives these, so the search can go on behind them. */
	pthread_mutex_lock(&campaign->lock);
	if (failure->kind == FAILURE_UNDEFINED || failure->kind == FAILURE_LEAK)
		baseline_add(&campaign->passed_over, failure->key);
	pthread_mutex_unlock(&campaign->lock);
	return true;
}

void job_print_failure(struct job *job, const char *label, const char *path, bool with_changes)
{
	struct campaign *campaign = job->campaign;

	pthread_mutex_lock(&campaign->lock);
	ml_progress_clear();
	fputs(label, stdout);
	finding_print(stdout, path, &job->outcome.failure);
	if (with_changes)
		case_print_changes(stdout, &job->trial, job->target->tamper, "    ");
	fflush(stdout);
	pthread_mutex_unlock(&campaign->lock);
}

static void announce(struct job *job, const char *path, bool is_known)
{
	struct campaign *campaign = job->campaign;

	pthread_mutex_lock(&campaign->lock);
	campaign->findings.counts[job->outcome.failure.kind]++;
	campaign->findings.known += is_known;
	pthread_mutex_unlock(&campaign->lock);
	job_print_failure(job, is_known ? "known: " : "", path, !is_known);
}

/* Runs the job's trial again, and gets the stack if it hangs. False if it does not fail. */
static bool inspect(struct job *job, uint32_t limit_ms, uint32_t repeat_limit)
{
	bool ran;

	job_load(job, &job->trial);
	job->target->repeat_limit = repeat_limit;
	job->target->inspects_hangs = true;
	ran = job_run(job, RUN_FAST, limit_ms, &job->outcome);
	job->target->inspects_hangs = false;
	return ran && job->outcome.ending != EXITED;
}

/*
 * Samples may place one loop in its own function or in one that it calls. So it is taken for known
 * if the calls that lead to it go on to, or come from, a hang that the same fields caused before.
 */
static bool add_hang(struct job *job)
{
	struct campaign *campaign = job->campaign;
	struct key_set *ends = &campaign->findings.examined, *ways = &campaign->calls_to_hangs;
	const struct failure *failure = &job->outcome.failure;
	const struct stack *stack = &failure->stack;
	uint64_t calls = ml_hash_name(trial_fields(&job->trial), failure->what);
	bool is_known = false;

	pthread_mutex_lock(&campaign->lock);
	for (size_t i = stack->count; i > 1; i--) {
		is_known |= key_set_has(ends, calls);
		key_set_add(ways, calls);
		calls = ml_hash(calls, stack->frames[i - 1].offset);
	}
	is_known |= !key_set_add(ways, calls);
	if (!is_known)
		key_set_add(ends, calls);
	campaign->findings.duplicates += is_known;
	pthread_mutex_unlock(&campaign->lock);
	return !is_known;
}

/* Only a hang in a new place is worth the full time limit. A run that ends in it is no hang. */
static bool confirm_hang(struct job *job)
{
	struct campaign *campaign = job->campaign;
	bool is_known;

	/* A loop that keeps asking is usually a library's, and the same for each of its callers. */
	if (trial_goes_onwards(&job->trial) &&
	    !add_key(campaign, &campaign->findings.examined, trial_fields(&job->trial)))
		return false;
	if (!inspect(job, campaign->suspect_ms, campaign->suspect_replies))
		return false;
	if (job->outcome.ending == HUNG && !add_hang(job))
		return false;
	failure_locate(&job->outcome.failure);
	pthread_mutex_lock(&campaign->lock);
	is_known = key_set_has(&campaign->findings.ids, job->outcome.failure.id);
	campaign->findings.duplicates += is_known;
	pthread_mutex_unlock(&campaign->lock);
	return !is_known && inspect(job, campaign->hang_ms, campaign->hang_replies);
}

static bool run_with_capture(struct job *job, const char *path, struct outcome *outcome)
{
	const struct campaign *campaign = job->campaign;
	bool hangs = job->outcome.ending == HUNG, ran;
	struct lab *lab = &job->target->lab;

	job_load(job, &job->trial);
	tamper_use_questions(job->target->tamper);
	job->target->tamper->capture_limit = campaign->suspect_replies;
	unlink(path); /* a campaign that was killed may have left it */
	if (lab_start_capture(lab, path, &job->error) < 0)
		return campaign_fail(job);
	capture_writer_confirm(lab->capture);
	if (!hangs)
		job->target->repeat_limit = 0;
	if (hangs)
		ran = job_run(job, RUN_FAST,
			      MAX(campaign->hang_ms / HANG_CAPTURE_SHARE, campaign->suspect_ms),
			      outcome);
	else
		ran = job_run(job, RUN_READABLE, campaign->hang_ms + SYMBOLS_MS, outcome);
	if (lab_stop_capture(lab, &job->error) < 0)
		return campaign_fail(job);
	return ran;
}

static void write_files(struct job *job, const struct finding_paths *paths)
{
	const struct campaign_options *options = job->campaign->options;
	struct failure *failure = &job->outcome.failure;
	const struct target *target = job->target;
	struct case_header header = {
		.command = options->command,
		.lab = &options->lab,
		.failure = failure,
		.hang_ms = failure->kind == FAILURE_HANG ? job->campaign->hang_ms : 0,
	};
	struct outcome again = { 0 };

	if (!run_with_capture(job, paths->capture, &again))
		return;
	if (failure->kind == FAILURE_CRASH)
		job_note_crash(job);
	/* A crash that does not recur is still one. */
	header.recurred = again.ending != EXITED;
	/* UBSan prints a stack only in this run. */
	if (header.recurred && failure->kind == FAILURE_UNDEFINED &&
	    again.failure.key == failure->key) {
		*failure = again.failure;
		failure_locate(failure);
	}
	if (finding_write_log(paths, failure, target->out, target->err, &job->error) < 0 ||
	    case_write(paths->case_file, &header, &job->trial, target->tamper, &job->error) < 0)
		campaign_fail(job);
	else
		announce(job, paths->case_file, false);
}

static bool has_new_id(struct job *job)
{
	failure_locate(&job->outcome.failure);
	return add_key(job->campaign, &job->campaign->findings.ids, job->outcome.failure.id);
}

void job_save(struct job *job)
{
	const struct campaign *campaign = job->campaign;
	struct finding_paths paths;

	if (job->outcome.ending == CRASHED && !is_unexamined(job)) {
		job_save_variant(job);
		return;
	}
	if ((job->outcome.ending == HUNG && !confirm_hang(job)) || !has_new_id(job))
		return;
	if (finding_name(&paths, campaign->options->directory, &job->outcome.failure))
		write_files(job, &paths);
	else
		announce(job, paths.case_file, true);
}

void job_recognise(struct job *job, const char *path)
{
	if (job->outcome.ending == CRASHED)
		is_unexamined(job);
	else if (trial_goes_onwards(&job->trial))
		add_key(job->campaign, &job->campaign->findings.examined,
			trial_fields(&job->trial));
	else
		add_hang(job);
	if (has_new_id(job))
		announce(job, path, true);
}
