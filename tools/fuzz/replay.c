// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/fuzz/replay.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "base/clock.h"
#include "sim/lab/capture_writer.h"
#include "sim/lab/child.h"
#include "tools/common/message.h"
#include "tools/common/overwrite.h"
#include "tools/fuzz/case.h"
#include "tools/fuzz/directory.h"
#include "tools/fuzz/server/server.h"
#include "tools/fuzz/target.h"

static bool names_debugger(char *const *command)
{
	static const char *const debuggers[] = { "gdb", "gdbserver", "cgdb", "lldb", "ddd" };

	for (; *command; command++) {
		const char *name = basename(*command);

		for (size_t i = 0; i < ML_COUNT(debuggers); i++) {
			if (strcspn(name, "- ") == strlen(debuggers[i]) &&
			    strncmp(name, debuggers[i], strlen(debuggers[i])) == 0)
				return true;
		}
	}
	return false;
}

/* What the command line gives wins over what the case has. */
static struct lab_options choose_lab(const struct lab_options *saved,
				     const struct lab_options *given)
{
	struct lab_options lab = given->settings ? *given : *saved;
	const struct lab_options *with_schemas = given->schema_count ? given : saved;
	const struct lab_options *with_sources = given->source_count ? given : saved;

	lab.sources = with_sources->sources;
	lab.source_count = with_sources->source_count;
	lab.schemas = with_schemas->schemas;
	lab.schema_count = with_schemas->schema_count;
	lab.settings_were_saved = !given->settings;
	lab.node = given->node ?: saved->node;
	lab.seed = given->seeded ? given->seed : saved->seed;
	lab.cold = given->cold || saved->cold;
	lab.capture = given->capture;
	return lab;
}

struct replay {
	const struct campaign_options *options;
	bool shows_output; /* one case, as text */
};

static void check_reach(const struct tamper *tamper, const struct case_file *file,
			struct replay_result *result)
{
	for (uint32_t i = 0; i < file->edit_count && result->verdict == REPLAY_PASSED; i++) {
		if (tamper->edits[i].hit)
			continue;
		result->verdict = REPLAY_UNREACHED;
		if (file->questions[i].time)
			ml_fail(&result->reason, "the program got no reply to %s with %s",
				file->questions[i].text, file->names[i]);
		else
			ml_fail(&result->reason, "the program got no reply %u with %s",
				file->edits[i].ordinal, file->names[i]);
	}
}

/* A sanitizer's report counts only if a healthy run lacks it, so that run is made when needed. */
static int discount_baseline(struct target *target, uint32_t limit_ms, struct outcome *outcome,
			     struct ml_error *error)
{
	struct probe_result result = outcome->result;
	char *err = strdup(target->err);
	int status;

	if (!err)
		return ml_fail(error, "%s", strerror(ENOMEM));
	target_reset(target);
	status = target_run(target, RUN_READABLE, limit_ms, outcome, error);
	if (status == 0) {
		baseline_learn(&target->baseline, target->err, NULL);
		outcome_read(outcome, &result, &target->tamper->tally, &target->baseline, "", err);
	}
	free(err);
	return status;
}

static int run_watched(const struct replay *replay, struct target *target,
		       const struct case_file *file, struct replay_result *result)
{
	uint32_t limit_ms = replay->options->hang_ms ?: file->hang_ms ?: PLAIN_RUN_LIMIT_MS;
	struct outcome outcome;
	char program[PATH_MAX];

	if (target->lab.capture && child_find(target->command[0], program))
		capture_writer_confirm(target->lab.capture);
	target->inspects_hangs = true;
	if (target_run(target, RUN_READABLE, limit_ms, &outcome, &result->reason) < 0 ||
	    lab_stop_capture(&target->lab, &result->reason) < 0)
		return -1;
	check_reach(target->tamper, file, result);
	if (replay->shows_output) {
		fputs(target->out, stdout);
		fflush(stdout);
		fputs(target->err, stderr);
	}
	if (outcome.ending == CRASHED && !outcome.failure.is_signal &&
	    discount_baseline(target, limit_ms, &outcome, &result->reason) < 0)
		return -1;
	if (outcome.ending != EXITED) {
		result->verdict = REPLAY_FAILED;
		result->failure = outcome.failure;
		failure_locate(&result->failure);
	} else if (replay->shows_output && result->verdict == REPLAY_PASSED) {
		message("not reproduced: %s exited with status %d", target->command[0],
			WEXITSTATUS(outcome.result.status));
	}
	return 0;
}

static int run_attended(struct target *target, const struct case_file *file,
			struct replay_result *result)
{
	bool is_undefined = file->failure && strcmp(file->failure, "undefined-behavior") == 0;

	if (target_run_attended(target, is_undefined, &result->reason) < 0 ||
	    lab_stop_capture(&target->lab, &result->reason) < 0)
		return -1;
	check_reach(target->tamper, file, result);
	return 0;
}

static int run_daemon(const struct replay *replay, const struct case_file *file,
		      const struct lab_options *lab, struct replay_result *result)
{
	struct campaign_options options = *replay->options;
	int failed;

	if (names_debugger(options.command))
		return ml_fail(&result->reason, "a daemon's case cannot be run in a debugger");
	options.lab = *lab;
	options.hang_ms = options.hang_ms ?: file->hang_ms;
	failed = server_replay(&options, file->requests, replay->shows_output, &result->failure,
			       &result->reason);
	if (failed > 0)
		result->verdict = REPLAY_FAILED;
	return MIN(failed, 0);
}

static int run_case(const struct replay *replay, const struct case_file *file,
		    struct replay_result *result)
{
	const struct campaign_options *options = replay->options;
	struct lab_options lab = choose_lab(&file->lab, &options->lab);
	struct target *target;
	int status;

	if (file->requests)
		return run_daemon(replay, file, &lab, result);
	target = target_create(options->command, &lab, &result->reason);
	if (!target)
		return -1;
	target->ignores_leaks = file->ignores_leaks;
	case_load(file, target->tamper);
	if (replay->shows_output && names_debugger(options->command))
		status = run_attended(target, file, result);
	else
		status = run_watched(replay, target, file, result);
	target_destroy(target);
	return status;
}

static void replay_file(const struct replay *replay, const char *path, struct replay_result *result)
{
	uint64_t start = ml_now(CLOCK_MONOTONIC);
	struct case_file *file = case_read(path, &result->reason);

	result->path = path;
	result->verdict = REPLAY_PASSED;
	if (!file || run_case(replay, file, result) < 0)
		result->verdict = REPLAY_ERROR;
	case_free(file);
	result->seconds = (double)(ml_now(CLOCK_MONOTONIC) - start) / ML_NS_PER_S;
}

static int replay_one(const char *path, enum replay_format format,
		      const struct campaign_options *options, struct ml_error *error)
{
	const struct replay replay = { options, format == REPLAY_TEXT };
	const char *capture = options->lab.capture;
	struct replay_result result;

	if (capture && (refuse_to_overwrite(capture, &path, 1, error) < 0 ||
			refuse_to_overwrite_command(capture, options->command, error) < 0))
		return -1;
	replay_file(&replay, path, &result);
	if (format != REPLAY_TEXT) {
		replay_report(&result, 1, format);
	} else if (result.verdict == REPLAY_FAILED) {
		finding_print(stderr, "madlab: reproduced", &result.failure);
		finding_print_stack(stderr, &result.failure);
	} else if (result.verdict != REPLAY_PASSED) {
		*error = result.reason;
		return -1;
	}
	return (int)result.verdict;
}

static int replay_folder(const char *directory, enum replay_format format,
			 const struct campaign_options *options, struct ml_error *error)
{
	const struct replay replay = { options, false };
	struct replay_result *results;
	struct file_list cases;
	int worst = REPLAY_PASSED;

	if (options->lab.capture || names_debugger(options->command))
		return ml_fail(error, "%s is a folder; --capture and a debugger need one case",
			       directory);
	if (case_list_read(&cases, directory, error) < 0)
		return -1;
	results = calloc(cases.count + 1, sizeof(*results));
	for (size_t i = 0; results && i < cases.count; i++) {
		replay_file(&replay, cases.paths[i], &results[i]);
		worst = MAX(worst, (int)results[i].verdict);
	}
	if (results)
		replay_report(results, cases.count, format);
	else
		worst = ml_fail(error, "%s", strerror(ENOMEM));
	free(results);
	file_list_free(&cases);
	return worst;
}

int replay_run(const char *path, enum replay_format format, const struct campaign_options *options,
	       struct ml_error *error)
{
	struct stat status;

	if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
		return replay_folder(path, format, options, error);
	return replay_one(path, format, options, error);
}
