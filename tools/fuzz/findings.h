/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The different failures that a campaign has found. */
#ifndef MADLAB_TOOLS_FUZZ_FINDINGS_H
#define MADLAB_TOOLS_FUZZ_FINDINGS_H

#include "tools/fuzz/failure.h"

#define MAX_FINDINGS 4096

struct key_set {
	uint64_t keys[MAX_FINDINGS];
	size_t count;
};

struct fuzz_findings {
	struct key_set examined; /* the failures' keys */
	struct key_set ids;
	unsigned int counts[FAILURE_KINDS];
	unsigned int known; /* of those counted, the ones that the folder had already */
	unsigned int duplicates;
};

bool key_set_has(const struct key_set *set, uint64_t key);

/* False if it was there already, or there is no room. */
bool key_set_add(struct key_set *set, uint64_t key);

unsigned int fuzz_findings_total(const struct fuzz_findings *findings);

#endif
