/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* A case file: the fabric, and the changes to its replies that made a program fail. */
#ifndef MADLAB_TOOLS_FUZZ_CASE_H
#define MADLAB_TOOLS_FUZZ_CASE_H

#include <stdio.h>

#include "base/yaml_tree.h"
#include "sim/lab/lab.h"
#include "tools/fuzz/outcome.h"
#include "tools/fuzz/trial.h"

#define CASE_SUFFIX ".case"

struct case_header {
	char *const *command;
	const struct lab_options *lab;
	const struct failure *failure;
	uint32_t hang_ms; /* 0 for a crash */
	bool ignores_leaks;
	bool recurred;
};

/* Prints "reply 14, PortInfo.NeighborMTU = 7" for each change that reached a reply in @tamper's
 * run. */
void case_print_changes(FILE *file, const struct trial *trial, const struct tamper *tamper,
			const char *prefix);

int case_write(const char *path, const struct case_header *header, const struct trial *trial,
	       const struct tamper *tamper, struct ml_error *error);

struct case_file {
	struct ml_yaml *yaml; /* owns the strings */
	struct lab_options lab;
	bool ignores_leaks, several_processes;
	uint64_t hang_ms;
	uint32_t edit_count;
	struct tamper_edit edits[TAMPER_MAX_EDITS];
	char names[TAMPER_MAX_EDITS][ML_SITE_NAME_MAX];
};

struct case_file *case_read(const char *path, struct ml_error *error);
void case_free(struct case_file *file);

#endif
