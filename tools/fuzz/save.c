// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Writes a finding's case, capture and log. */
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sim/lab/capture_writer.h"
#include "tools/fuzz/case.h"
#include "tools/fuzz/directory.h"
#include "tools/fuzz/job.h"

#define CAPTURE_SUFFIX ".pcap"
#define LOG_SUFFIX ".log"
/* Looking up symbols can take a sanitizer longer than a hang is given. */
#define SYMBOLS_MS 20000

struct paths {
	char case_file[PATH_MAX], capture[PATH_MAX], log[PATH_MAX];
};

/* A link that leads nowhere is a name in use too. */
static bool is_free(const char *path)
{
	struct stat status;

	return lstat(path, &status) < 0;
}

static bool name_paths(struct paths *paths, const char *directory, bool hung, unsigned int number)
{
	const char *stem = hung ? "hang" : "crash";

	snprintf(paths->capture, PATH_MAX, "%s/%s-%02u" CAPTURE_SUFFIX, directory, stem, number);
	snprintf(paths->log, PATH_MAX, "%s/%s-%02u" LOG_SUFFIX, directory, stem, number);
	snprintf(paths->case_file, PATH_MAX, "%s/%s-%02u" CASE_SUFFIX, directory, stem, number);
	return is_free(paths->case_file) && is_free(paths->capture);
}

/* Making the log claims a name, so that nothing of another campaign is overwritten. */
static FILE *claim_paths(const struct job *job, struct paths *paths)
{
	FILE *log = NULL;

	for (unsigned int number = 1; !log; number++) {
		if (!name_paths(paths, job->campaign->options->directory,
				job->outcome.ending == HUNG, number))
			continue;
		log = fopen(paths->log, "wxe");
		if (!log && errno != EEXIST)
			break;
	}
	return log;
}

static void announce(struct job *job, const char *path)
{
	struct campaign *campaign = job->campaign;

	pthread_mutex_lock(&campaign->lock);
	campaign->hangs += job->outcome.ending == HUNG;
	campaign->crashes += job->outcome.ending == CRASHED;
	campaign_clear_status(campaign);
	printf("%s: %s\n", path, job->outcome.failure.what);
	case_print_changes(stdout, &job->trial, job->target->tamper, "    ");
	fflush(stdout);
	pthread_mutex_unlock(&campaign->lock);
}

static bool run_with_capture(struct job *job, const char *path, struct outcome *outcome)
{
	const struct campaign *campaign = job->campaign;
	struct lab *lab = &job->target->lab;
	bool ran;

	job_load(job, &job->trial);
	job->target->tamper->capture_limit = campaign->capture_limit;
	if (lab_start_capture(lab, path, &job->error) < 0)
		return campaign_fail(job);
	capture_writer_confirm(lab->capture);
	ran = job_run(job, RUN_READABLE,
		      campaign->hang_ms + (job->outcome.ending == HUNG ? 0 : SYMBOLS_MS), outcome);
	if (lab_stop_capture(lab, &job->error) < 0)
		return campaign_fail(job);
	return ran;
}

static bool write_case(struct job *job, const struct paths *paths, bool recurred)
{
	const struct campaign_options *options = job->campaign->options;
	const struct case_header header = {
		.command = options->command,
		.lab = &options->lab,
		.failure = &job->outcome.failure,
		.hang_ms = job->outcome.ending == HUNG ? job->campaign->hang_ms : 0,
		.ignores_leaks = job->target->ignores_leaks,
		.recurred = recurred,
	};

	if (case_write(paths->case_file, &header, &job->trial, job->target->tamper, &job->error) <
	    0)
		return campaign_fail(job);
	announce(job, paths->case_file);
	return true;
}

static bool fail_for_log(struct job *job, const char *path)
{
	fail_to_write(path, &job->error);
	return campaign_fail(job);
}

bool job_save(struct job *job)
{
	struct outcome outcome = { 0 };
	struct paths paths;
	FILE *log = claim_paths(job, &paths);
	bool is_failure;

	if (!log)
		return fail_for_log(job, paths.log);
	/* A crash that does not recur is still one. A run that ends, given time, is no hang. */
	is_failure = run_with_capture(job, paths.capture, &outcome) &&
		     (job->outcome.ending == CRASHED || outcome.ending == HUNG);
	fprintf(log, "%s%s", job->target->out, job->target->err);
	if (fclose(log) != 0)
		fail_for_log(job, paths.log);
	if (is_failure)
		return write_case(job, &paths, outcome.ending != EXITED);
	unlink(paths.capture);
	unlink(paths.log);
	return false;
}
