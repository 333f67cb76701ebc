// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Keeps a campaign's bases in its folder, and takes up what earlier campaigns left there. */
#include <inttypes.h>
#include <unistd.h>

#include "tools/common/message.h"
#include "tools/fuzz/case.h"
#include "tools/fuzz/job.h"

#define STATE_FOLDER "state"
#define BASE_SUFFIX ".base"

int campaign_open_folder(struct campaign *campaign, struct ml_error *error)
{
	const struct campaign_options *options = campaign->options;
	char *state = campaign->state_directory, *variants = campaign->variant_directory;

	snprintf(state, PATH_MAX, "%s/" STATE_FOLDER, options->directory);
	snprintf(variants, PATH_MAX, "%s/" VARIANT_FOLDER, options->directory);
	if (make_directory(options->directory, error) < 0 || make_directory(state, error) < 0 ||
	    case_list_read(&campaign->old_cases, options->directory, error) < 0 ||
	    file_list_read(&campaign->old_bases, state, BASE_SUFFIX, error) < 0 ||
	    walk_progress_read(&campaign->progress, state, options->command, error) < 0)
		return -1;
	walk_progress_apply(&campaign->progress, &campaign->knowledge);
	/* The same seed would repeat the earlier campaigns' combinations. */
	campaign->plan.random.state += campaign->progress.runs + campaign->old_bases.count;
	return 0;
}

/* The names sort by the number of changes, so a base is read before those that build on it. */
void job_save_base(struct job *job)
{
	const struct campaign_options *options = job->campaign->options;
	const struct case_header header = { .command = options->command, .lab = &options->lab };
	char path[PATH_MAX + 64];

	snprintf(path, sizeof(path), "%s/%02u-%016" PRIx64 BASE_SUFFIX,
		 job->campaign->state_directory, job->trial.count, trial_hash(&job->trial));
	if (access(path, F_OK) < 0 &&
	    case_write(path, &header, &job->trial, job->target->tamper, &job->error) < 0)
		campaign_fail(job);
}

/* Makes the job's trial the changes that the last run made, to the replies that are known. */
static void recover_trial(struct job *job, const struct case_file *file)
{
	struct knowledge *knowledge = &job->campaign->knowledge;

	job->trial.count = 0;
	job->trial.base = knowledge->bases;
	pthread_mutex_lock(&job->campaign->lock);
	for (uint32_t i = 0; i < file->edit_count; i++) {
		const struct tamper_edit *edit = &file->edits[i],
					 *made = &job->target->tamper->edits[i];
		struct change change = { .value = edit->edit.value, .onwards = edit->onwards };

		change.spot = knowledge_find_spot(knowledge, made->hit_kind, made->hit_ordinal,
						  file->names[i]);
		if (edit->literal.size)
			change.literal = knowledge_keep_literal(knowledge, &edit->literal);
		if (change.spot)
			trial_add(&job->trial, change);
	}
	pthread_mutex_unlock(&job->campaign->lock);
}

/* False if the file holds nothing for this campaign. */
static bool run_file(struct job *job, const char *path)
{
	const struct campaign *campaign = job->campaign;
	struct case_file *file = case_read(path, &job->error);
	bool ran = false;

	if (!file) {
		message("%s; going on without it", job->error.message);
		return false;
	}
	if (!file->requests) {
		bool is_crash = file->failure && !file->hang_ms;

		target_reset(job->target);
		case_load(file, job->target->tamper);
		job->target->tamper->logging = true;
		job->target->logs_comparisons = true;
		job->mode = is_crash ? RUN_THOROUGH : RUN_FAST;
		job->target->inspects_hangs = file->hang_ms;
		ran = job_run(job, job->mode, is_crash ? campaign->hang_ms : campaign->suspect_ms,
			      &job->outcome);
		job->target->inspects_hangs = false;
		recover_trial(job, file);
		/* Only a case that was a hang before is taken for one in so short a run. */
		ran &= job->outcome.ending != HUNG || file->hang_ms;
	}
	case_free(file);
	return ran;
}

void job_resume_findings(struct job *job)
{
	struct campaign *campaign = job->campaign;

	for (size_t i = 0; i < campaign->old_cases.count && !campaign->ending; i++) {
		const char *path = campaign->old_cases.paths[i];

		if (!run_file(job, path) || job->outcome.ending == EXITED)
			continue;
		if (job->trial.count)
			knowledge_add_trigger(&campaign->knowledge, &job->trial,
					      job->outcome.ending == HUNG);
		if (job->outcome.ending == CRASHED)
			job_note_crash(job);
		job_recognise(job, path);
	}
}

void job_resume_bases(struct job *job)
{
	struct campaign *campaign = job->campaign;
	size_t i;

	while (!campaign->ending && (i = campaign->bases_resumed++) < campaign->old_bases.count) {
		if (run_file(job, campaign->old_bases.paths[i]) && job->trial.count)
			job_adopt_base(job);
	}
}
