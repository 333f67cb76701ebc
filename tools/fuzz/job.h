/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* One of a campaign's threads, and what they share. */
#ifndef MADLAB_TOOLS_FUZZ_JOB_H
#define MADLAB_TOOLS_FUZZ_JOB_H

#include <pthread.h>
#include <stdatomic.h>

#include "tools/fuzz/campaign.h"
#include "tools/fuzz/findings.h"
#include "tools/fuzz/plan.h"
#include "tools/fuzz/progress.h"
#include "tools/fuzz/target.h"

struct campaign {
	const struct campaign_options *options;
	uint64_t started_at;
	uint32_t suspect_ms; /* a run that takes this long is stopped, and may be a hang */
	uint32_t hang_ms;
	/* The same two limits, in replies to a program that keeps asking. 0 is none. */
	uint32_t suspect_replies, hang_replies;
	atomic_bool ending;	 /* no new trials */
	atomic_bool interrupted; /* no more shrinking either */
	atomic_ullong runs, timeouts;
	char state_directory[PATH_MAX], variant_directory[PATH_MAX];
	struct file_list old_cases, old_bases; /* of earlier campaigns */
	atomic_size_t bases_resumed;

	pthread_mutex_t lock; /* for all below, and the terminal */
	struct knowledge knowledge;
	struct fuzz_plan plan;
	struct walk_progress progress;
	struct fuzz_findings findings;
	struct key_set noted_crashes;  /* the keys that job_note_crash() has had */
	struct key_set causes;	       /* of crashes: the stack, and the fields that were changed */
	struct key_set calls_to_hangs; /* the outer frames of each, to every depth */
	struct baseline passed_over;   /* the healthy run's reports, and findings that end no run */
	bool failed;
	struct ml_error error;
};

struct job {
	struct campaign *campaign;
	struct target *target;
	pthread_t thread;
	enum run_mode mode; /* of the trial, and of those that shrink it */
	struct trial trial;
	struct outcome outcome;
	struct ml_error error;
};

/* Ends the campaign with the job's error, unless it has one already. Returns false. */
bool campaign_fail(const struct job *job);

/* Resets the job's fabric, and has it make the changes of @trial. */
void job_load(struct job *job, const struct trial *trial);

/* Runs what is loaded. False, with the campaign failed, if that cannot be done. */
bool job_run(struct job *job, enum run_mode mode, uint32_t limit_ms, struct outcome *outcome);

/* Saves the job's trial, which failed and has been shrunk, unless its finding is known. */
void job_save(struct job *job);

/* Saves the job's trial, which crashed as a known finding does, if it took a new edge to that. */
void job_save_variant(struct job *job);

/* Notes the fields and the edges of the job's last run, which crashed, so that it is no variant. */
void job_note_crash(struct job *job);

/* Prints the job's failure as the case @path, after @label. */
void job_print_failure(struct job *job, const char *label, const char *path, bool with_changes);

/* Counts the failure of the job's last run as the finding that the case @path holds. */
void job_recognise(struct job *job, const char *path);

/* Makes the folder, and finds what earlier campaigns left in it. */
int campaign_open_folder(struct campaign *campaign, struct ml_error *error);

/* Runs the folder's cases, so that none is saved again. Call it before the threads start. */
void job_resume_findings(struct job *job);

/* Runs the folder's bases; the jobs share them out. */
void job_resume_bases(struct job *job);

/* Keeps the job's trial, which has just run, as a base if it did something new. */
void job_adopt_base(struct job *job);

/* Writes the job's trial, which has just run with tamper_use_questions(), for later campaigns. */
void job_save_base(struct job *job);

/* The thread's function. */
void *job_main(void *job);

#endif
