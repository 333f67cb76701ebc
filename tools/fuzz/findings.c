// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/fuzz/findings.h"

bool key_set_has(const struct key_set *set, uint64_t key)
{
	for (size_t i = 0; i < set->count; i++) {
		if (set->keys[i] == key)
			return true;
	}
	return false;
}

bool key_set_add(struct key_set *set, uint64_t key)
{
	if (set->count == MAX_FINDINGS || key_set_has(set, key))
		return false;
	set->keys[set->count++] = key;
	return true;
}

unsigned int fuzz_findings_total(const struct fuzz_findings *findings)
{
	unsigned int total = 0;

	for (int kind = 0; kind < FAILURE_KINDS; kind++)
		total += findings->counts[kind];
	return total;
}
