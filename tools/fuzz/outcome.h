/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What a run of the program came to, as read from its status and its output. */
#ifndef MADLAB_TOOLS_FUZZ_OUTCOME_H
#define MADLAB_TOOLS_FUZZ_OUTCOME_H

#include "sim/umad/tamper.h"
#include "tools/fuzz/probe.h"

#define FEATURES_MAX 512
#define SAID_MAX 160
#define LEAK "memory-leak"

enum ending {
	EXITED,
	CRASHED,
	HUNG,
};

struct failure {
	char what[64];	     /* "SIGSEGV", "heap-buffer-overflow", "hang" */
	char said[SAID_MAX]; /* the program's last line on stderr, without addresses and its id */
	uint64_t place;	     /* the innermost frame of the program's own */
	uint64_t stack;	     /* a hash of that and its nearest callers */
	/* A compiler may merge calls of abort(), or stores to NULL, so that their stacks are one.
	 */
	bool stack_is_exact;
};

struct outcome {
	enum ending ending;
	int status; /* as from wait() */
	struct failure failure;
	struct tally tally;
	uint64_t output; /* a hash */
	/* Hashes of things done: first the status and the replies asked for, then lines printed. */
	uint32_t features[FEATURES_MAX];
	unsigned int path_feature_count, feature_count;
};

/* @out is the start of stdout and @err the end of stderr. */
void outcome_read(struct outcome *outcome, const struct probe_result *result,
		  const struct tally *tally, const char *out, const char *err);

bool outcome_has_feature(const struct outcome *outcome, uint32_t feature);

#endif
