/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The different failures that a campaign has found. */
#ifndef MADLAB_TOOLS_FUZZ_FINDINGS_H
#define MADLAB_TOOLS_FUZZ_FINDINGS_H

#include "tools/fuzz/outcome.h"
#include "tools/fuzz/trial.h"

#define MAX_FINDINGS 512

struct fuzz_finding {
	enum ending ending; /* EXITED if it turned out to be no failure */
	struct failure failure;
	uint64_t fields;     /* trial_fields() of its case */
	uint64_t said_shape; /* what the program said, apart from the values that it was fed */
	unsigned int hits;
};

struct fuzz_findings {
	struct fuzz_finding list[MAX_FINDINGS];
	size_t count;
};

/* NULL if there is no room, or if the shrunk @trial repeats a known finding, which gets a hit. */
struct fuzz_finding *fuzz_findings_add(struct fuzz_findings *findings, const struct trial *trial,
				       const struct outcome *outcome);

#endif
