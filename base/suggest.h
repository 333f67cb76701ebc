/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Finds the valid name nearest to a misspelt one. */
#ifndef MADLAB_BASE_SUGGEST_H
#define MADLAB_BASE_SUGGEST_H

#include <stdbool.h>
#include <stddef.h>

/* Start with { .typed = text } and offer every valid name. */
struct ml_suggestion {
	const char *typed;
	size_t distance;
	char hint[160]; /* "; did you mean 'NAME'?", or empty if nothing is near */
};

/* True, and no hint is made, if @candidate is what was typed, in any letter case. */
bool ml_suggest(struct ml_suggestion *suggestion, const char *candidate);

#endif
