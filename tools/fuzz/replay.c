// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Runs a program once, with the changes of a saved case. */
#include <stdlib.h>
#include <sys/wait.h>

#include "sim/lab/capture_writer.h"
#include "sim/lab/child.h"
#include "tools/common/message.h"
#include "tools/common/overwrite.h"
#include "tools/fuzz/campaign.h"
#include "tools/fuzz/case.h"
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

static void load(struct target *target, const struct case_file *file)
{
	struct tamper *tamper = target->tamper;

	target->ignores_leaks = file->ignores_leaks;
	tamper->by_name = true;
	tamper->per_process = !file->several_processes;
	tamper->edit_count = file->edit_count;
	memcpy(tamper->edits, file->edits, file->edit_count * sizeof(*file->edits));
	memcpy(tamper->names, file->names, file->edit_count * sizeof(*file->names));
}

static void warn_of_misses(const struct tamper *tamper, const struct case_file *file)
{
	for (uint32_t i = 0; i < file->edit_count; i++) {
		if (!tamper->edits[i].hit)
			message("the program got no reply %u with %s", file->edits[i].ordinal,
				file->names[i]);
	}
}

static int run_watched(struct target *target, uint32_t limit_ms, struct ml_error *error)
{
	struct outcome outcome;
	char program[PATH_MAX];

	if (target->lab.capture && child_find(target->command[0], program))
		capture_writer_confirm(target->lab.capture);
	if (target_run(target, RUN_READABLE, limit_ms, &outcome, error) < 0)
		return -1;
	fputs(target->out, stdout);
	fflush(stdout);
	fputs(target->err, stderr);
	if (outcome.ending == EXITED)
		message("not reproduced: %s exited with status %d", target->command[0],
			WEXITSTATUS(outcome.status));
	else
		message("reproduced: %s", outcome.failure.what);
	return outcome.ending != EXITED;
}

static int run_case(const struct case_file *file, const struct campaign_options *options,
		    struct ml_error *error)
{
	struct lab_options lab = choose_lab(&file->lab, &options->lab);
	struct target *target = target_create(options->command, &lab, error);
	uint32_t limit_ms = options->hang_ms ?: file->hang_ms;
	int found;

	if (!target)
		return -1;
	load(target, file);
	if (names_debugger(options->command))
		found = target_run_attended(target, error) < 0 ? -1 : 0;
	else
		found = run_watched(target, limit_ms ?: PLAIN_RUN_LIMIT_MS, error);
	if (found >= 0)
		warn_of_misses(target->tamper, file);
	if (found >= 0 && lab_stop_capture(&target->lab, error) < 0)
		found = -1;
	target_destroy(target);
	return found;
}

int replay_case(const char *path, const struct campaign_options *options, struct ml_error *error)
{
	const char *capture = options->lab.capture;
	struct case_file *file;
	int found;

	if (capture && (refuse_to_overwrite(capture, &path, 1, error) < 0 ||
			refuse_to_overwrite_command(capture, options->command, error) < 0))
		return -1;
	file = case_read(path, error);
	found = file ? run_case(file, options, error) : -1;
	case_free(file);
	return found;
}
