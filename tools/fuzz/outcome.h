/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What a run of the program came to, as read from its status and its output. */
#ifndef MADLAB_TOOLS_FUZZ_OUTCOME_H
#define MADLAB_TOOLS_FUZZ_OUTCOME_H

#include "sim/umad/tamper.h"
#include "tools/fuzz/failure.h"
#include "tools/fuzz/probe.h"

#define FEATURES_MAX 512

enum ending {
	EXITED,
	CRASHED, /* or has a report from a sanitizer */
	HUNG,
};

struct outcome {
	enum ending ending;
	struct probe_result result;
	struct failure failure; /* unless it EXITED */
	struct tally tally;
	uint64_t output; /* a hash */
	/* Hashes of things done: first the status and the replies asked for, then lines printed. */
	uint32_t features[FEATURES_MAX];
	unsigned int path_feature_count, feature_count;
};

/* @out is the start of stdout and @err the end of stderr. */
void outcome_read(struct outcome *outcome, const struct probe_result *result,
		  const struct tally *tally, const struct baseline *baseline, const char *out,
		  const char *err);

bool outcome_has_feature(const struct outcome *outcome, uint32_t feature);

#endif
