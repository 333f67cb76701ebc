// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * Causes that share an error path share a stack, and so are one finding. The edges of a guided
 * program still tell them apart, and each further cause is saved as a variant of that finding.
 */
#include <inttypes.h>

#include "tools/fuzz/case.h"
#include "tools/fuzz/job.h"

/* True the first time that a crash comes from these fields. */
static bool add_cause(struct job *job)
{
	struct campaign *campaign = job->campaign;
	bool is_new;

	pthread_mutex_lock(&campaign->lock);
	is_new = key_set_add(&campaign->causes,
			     ml_hash(job->outcome.failure.key, trial_fields(&job->trial)));
	pthread_mutex_unlock(&campaign->lock);
	return is_new;
}

/* True if the last run took an edge that no other had. */
static bool add_edges(struct job *job)
{
	struct campaign *campaign = job->campaign;
	struct knowledge *knowledge = &campaign->knowledge;
	const struct coverage *coverage = &job->target->coverage;
	struct coverage_news news;
	bool is_new;

	pthread_mutex_lock(&campaign->lock);
	is_new = coverage_has_edge_beyond(coverage, &knowledge->seen, &knowledge->seen_in_crashes);
	coverage_merge(coverage, &knowledge->seen_in_crashes, &news);
	pthread_mutex_unlock(&campaign->lock);
	return is_new;
}

void job_note_crash(struct job *job)
{
	struct campaign *campaign = job->campaign;

	add_cause(job);
	add_edges(job);
	pthread_mutex_lock(&campaign->lock);
	key_set_add(&campaign->noted_crashes, job->outcome.failure.key);
	pthread_mutex_unlock(&campaign->lock);
}

/* Until then another job is saving the finding, and there is nothing to compare with. */
static bool is_noted(struct job *job)
{
	struct campaign *campaign = job->campaign;
	bool found;

	pthread_mutex_lock(&campaign->lock);
	found = key_set_has(&campaign->noted_crashes, job->outcome.failure.key);
	pthread_mutex_unlock(&campaign->lock);
	return found;
}

static int write_variant(struct job *job)
{
	struct campaign *campaign = job->campaign;
	struct failure *failure = &job->outcome.failure;
	const struct case_header header = { .command = campaign->options->command,
					    .lab = &campaign->options->lab,
					    .failure = failure,
					    .recurred = true };
	char path[PATH_MAX], suffix[32];

	failure_locate(failure);
	snprintf(suffix, sizeof(suffix), "-%08" PRIx32 CASE_SUFFIX,
		 (uint32_t)trial_hash(&job->trial));
	finding_name_file(path, campaign->variant_directory, failure, suffix);
	if (make_directory(campaign->variant_directory, &job->error) < 0 ||
	    case_write(path, &header, &job->trial, job->target->tamper, &job->error) < 0)
		return -1;
	job_print_failure(job, "variant: ", path, true);
	return 0;
}

void job_save_variant(struct job *job)
{
	const struct campaign *campaign = job->campaign;
	uint64_t key = job->outcome.failure.key;

	if (!campaign->plan.is_guided || job->outcome.failure.kind != FAILURE_CRASH ||
	    campaign->interrupted || !is_noted(job) || !add_cause(job))
		return;
	job_load(job, &job->trial);
	tamper_use_questions(job->target->tamper);
	if (job_run(job, RUN_FAST, campaign->suspect_ms, &job->outcome) &&
	    job->outcome.ending == CRASHED && job->outcome.failure.key == key && add_edges(job) &&
	    write_variant(job) < 0)
		campaign_fail(job);
}
