// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "base/suggest.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#define LONGEST_NAME 128

static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
	size_t row[LONGEST_NAME + 1];

	for (size_t j = 0; j <= b_length; j++)
		row[j] = j;
	for (size_t i = 0; i < a_length; i++) {
		size_t diagonal = row[0]++;

		for (size_t j = 0; j < b_length; j++) {
			size_t swap = tolower((unsigned char)a[i]) != tolower((unsigned char)b[j]);
			size_t best = MIN(diagonal + swap, MIN(row[j], row[j + 1]) + 1);

			diagonal = row[j + 1];
			row[j + 1] = best;
		}
	}
	return row[b_length];
}

/* As TID is of TransactionID. */
static bool is_abbreviation(const char *typed, const char *name)
{
	const char *rest = typed;

	for (; *name; name++) {
		if (isupper((unsigned char)*name) && *name != toupper((unsigned char)*rest++))
			return false;
	}
	return !*rest && rest - typed > 1;
}

bool ml_suggest(struct ml_suggestion *suggestion, const char *candidate)
{
	size_t typed_length = strlen(suggestion->typed), length = strlen(candidate), distance;

	if (strcasecmp(suggestion->typed, candidate) == 0)
		return true;
	if (typed_length > LONGEST_NAME || length > LONGEST_NAME)
		return false;
	if (is_abbreviation(suggestion->typed, candidate))
		distance = 1;
	else
		distance = edit_distance(suggestion->typed, typed_length, candidate, length);
	if (distance > (MAX(typed_length, length) + 1) / 2)
		return false;
	if (suggestion->hint[0] && distance >= suggestion->distance)
		return false;
	suggestion->distance = distance;
	snprintf(suggestion->hint, sizeof(suggestion->hint), "; did you mean '%s'?", candidate);
	return false;
}
