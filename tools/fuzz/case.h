/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* A case file: the fabric, and the changes to its replies that made a program fail. */
#ifndef MADLAB_TOOLS_FUZZ_CASE_H
#define MADLAB_TOOLS_FUZZ_CASE_H

#include <stdio.h>

#include "base/yaml_tree.h"
#include "sim/lab/lab.h"
#include "tools/fuzz/directory.h"
#include "tools/fuzz/finding.h"
#include "tools/fuzz/trial.h"

struct case_header {
	char *const *command;
	const struct lab_options *lab;
	const struct failure *failure; /* NULL for changes that cause no failure */
	uint32_t hang_ms;	       /* 0 for a crash */
	bool recurred;
};

/* Prints "reply 14, PortInfo.NeighborMTU = 7" for each change that @tamper's run made. */
void case_print_changes(FILE *file, const struct trial *trial, const struct tamper *tamper,
			const char *prefix);

/* The keys that say what failed, and with which command and fabric. */
void case_print_header(FILE *file, const struct case_header *header);

/* @tamper's run must have been made with tamper_use_questions(). */
int case_write(const char *path, const struct case_header *header, const struct trial *trial,
	       const struct tamper *tamper, struct ml_error *error);

struct case_file {
	struct ml_yaml *yaml; /* owns the strings */
	struct lab_options lab;
	bool ignores_leaks, several_processes;
	uint64_t hang_ms;
	const char *failure;		/* NULL if it names none */
	const struct ml_yaml *requests; /* NULL unless it is a server's case */
	uint32_t edit_count;
	struct tamper_edit edits[TAMPER_MAX_EDITS];
	char names[TAMPER_MAX_EDITS][ML_SITE_NAME_MAX];
	struct question questions[TAMPER_MAX_EDITS];
};

/* Lists the cases of a campaign's folder, and then their variants. */
int case_list_read(struct file_list *list, const char *directory, struct ml_error *error);

struct case_file *case_read(const char *path, struct ml_error *error);

/* Has a tamper that was just reset make the changes of @file. */
void case_load(const struct case_file *file, struct tamper *tamper);
void case_free(struct case_file *file);

#endif
