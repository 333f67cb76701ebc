// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/fuzz/finding.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/plural.h"
#include "tools/fuzz/directory.h"

void finding_name_file(char path[PATH_MAX], const char *directory, const struct failure *failure,
		       const char *suffix)
{
	snprintf(path, PATH_MAX, "%s/%s-%08" PRIx32 "%s", directory,
		 failure_kind_name(failure->kind), (uint32_t)failure->id, suffix);
}

bool finding_name(struct finding_paths *paths, const char *directory, const struct failure *failure)
{
	struct stat status;

	finding_name_file(paths->case_file, directory, failure, CASE_SUFFIX);
	finding_name_file(paths->capture, directory, failure, ".pcap");
	finding_name_file(paths->log, directory, failure, ".log");
	return lstat(paths->case_file, &status) < 0;
}

void finding_print_stack(FILE *file, const struct failure *failure)
{
	for (size_t i = 0; i < failure->stack.count; i++) {
		const struct stack_frame *frame = &failure->stack.frames[i];

		fprintf(file, "    #%zu %s ", i, frame->function[0] ? frame->function : "?");
		if (frame->line)
			fprintf(file, "%s:%u\n", frame->file, frame->line);
		else
			fprintf(file, "%s+%#" PRIx64 "\n", basename(frame->module), frame->offset);
	}
}

int finding_write_log(const struct finding_paths *paths, const struct failure *failure,
		      const char *out, const char *err, struct ml_error *error)
{
	FILE *log;

	/* A campaign that was killed may have left a log without a case. */
	unlink(paths->log);
	log = fopen(paths->log, "wxe");
	if (!log)
		return fail_to_write(paths->log, error);
	fprintf(log, "%s%s\n", out, err);
	finding_print(log, "madlab", failure);
	finding_print_stack(log, failure);
	return fclose(log) ? fail_to_write(paths->log, error) : 0;
}

void finding_print(FILE *file, const char *path, const struct failure *failure)
{
	fprintf(file, "%s: %s%s%s\n", path, failure->what, failure->place[0] ? " in " : "",
		failure->place);
}

void finding_print_counts(FILE *file, const unsigned int counts[FAILURE_KINDS])
{
	fprintf(file, "%u crash%s, %u hang%s", counts[FAILURE_CRASH],
		counts[FAILURE_CRASH] == 1 ? "" : "es", counts[FAILURE_HANG],
		ml_plural(counts[FAILURE_HANG]));
	if (counts[FAILURE_LEAK])
		fprintf(file, ", %u leak%s", counts[FAILURE_LEAK], ml_plural(counts[FAILURE_LEAK]));
	if (counts[FAILURE_UNDEFINED])
		fprintf(file, ", %u of undefined behaviour", counts[FAILURE_UNDEFINED]);
}
