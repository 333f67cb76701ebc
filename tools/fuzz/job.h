/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* One of a campaign's threads, and what they share. */
#ifndef MADLAB_TOOLS_FUZZ_JOB_H
#define MADLAB_TOOLS_FUZZ_JOB_H

#include <pthread.h>
#include <stdatomic.h>

#include "tools/fuzz/campaign.h"
#include "tools/fuzz/findings.h"
#include "tools/fuzz/plan.h"
#include "tools/fuzz/target.h"

struct campaign {
	const struct campaign_options *options;
	uint64_t started_at;
	uint32_t suspect_ms; /* a run that takes this long is stopped, and may be a hang */
	uint32_t hang_ms;
	uint32_t capture_limit;
	atomic_bool ending;		 /* no new trials */
	atomic_bool interrupted;	 /* no more shrinking either */
	atomic_ullong runs, timeouts;

	pthread_mutex_t lock; /* for all below, and the terminal */
	struct knowledge knowledge;
	struct fuzz_plan plan;
	struct fuzz_findings findings;
	struct baseline passed_over; /* the healthy run's reports, and findings that end no run */
	bool status_shown;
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

/* Takes the status line off the terminal. Call it with the lock held. */
void campaign_clear_status(struct campaign *campaign);

/* Resets the job's fabric, and has it make the changes of @trial. */
void job_load(struct job *job, const struct trial *trial);

/* Runs what is loaded. False, with the campaign failed, if that cannot be done. */
bool job_run(struct job *job, enum run_mode mode, uint32_t limit_ms, struct outcome *outcome);

/* Saves the job's trial, which failed and has been shrunk, unless its finding is known. */
void job_save(struct job *job);

/* Counts the failure of the job's last run as the finding that the case @path holds. */
void job_recognise(struct job *job, const char *path);

/* The thread's function. */
void *job_main(void *job);

#endif
