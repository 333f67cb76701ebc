/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* How far the campaigns in a folder have walked the fields, with one program and command line. */
#ifndef MADLAB_TOOLS_FUZZ_PROGRESS_H
#define MADLAB_TOOLS_FUZZ_PROGRESS_H

#include "tools/fuzz/directory.h"
#include "tools/fuzz/knowledge.h"

struct spot_progress {
	uint64_t key;
	char verdicts[ML_ODD_MAX + 1]; /* a digit for each value that was walked */
	bool is_taken;		       /* a spot of this campaign has it */
};

struct walk_progress {
	char suffix[32];	/* of the files for this program */
	struct file_list files; /* those that were read */
	uint64_t runs;
	struct spot_progress *spots; /* sorted by key */
	size_t spot_count;
	size_t replies_done;
};

/* Merges the files in @directory that are for @command. */
int walk_progress_read(struct walk_progress *progress, const char *directory, char *const *command,
		       struct ml_error *error);

/* Gives the replies that are new in @knowledge what was learnt about them before. */
void walk_progress_apply(struct walk_progress *progress, struct knowledge *knowledge);

/* Writes one file in place of those that were read. */
int walk_progress_write(const struct walk_progress *progress, const struct knowledge *knowledge,
			const char *directory, uint64_t new_runs, struct ml_error *error);

void walk_progress_free(struct walk_progress *progress);

#endif
