/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* A finding's files and its line of output. Each takes a failure that has been located. */
#ifndef MADLAB_TOOLS_FUZZ_FINDING_H
#define MADLAB_TOOLS_FUZZ_FINDING_H

#include <limits.h>
#include <stdio.h>

#include "base/error.h"
#include "tools/fuzz/failure.h"

#define CASE_SUFFIX ".case"
#define VARIANT_FOLDER "variants"

/* The names come from the failure's id, so folders merge by copying. */
struct finding_paths {
	char case_file[PATH_MAX], capture[PATH_MAX], log[PATH_MAX];
};

/* "DIRECTORY/crash-5d0c41e7" and @suffix. */
void finding_name_file(char path[PATH_MAX], const char *directory, const struct failure *failure,
		       const char *suffix);

/* False if @directory has this finding's case already. Write the case last. */
bool finding_name(struct finding_paths *paths, const char *directory,
		  const struct failure *failure);

/* The program's output, and then the stack. */
int finding_write_log(const struct finding_paths *paths, const struct failure *failure,
		      const char *out, const char *err, struct ml_error *error);

/* "PATH: heap-buffer-overflow in file.c:function" and a new line. */
void finding_print(FILE *file, const char *path, const struct failure *failure);

void finding_print_stack(FILE *file, const struct failure *failure);

/* "2 crashes, 1 hang", and the other kinds if there are any. */
void finding_print_counts(FILE *file, const unsigned int counts[FAILURE_KINDS]);

#endif
