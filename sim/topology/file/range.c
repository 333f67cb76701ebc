// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/topology/file/range.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/quantity.h"

/* "7" or "01-16". It may count down. */
struct run {
	unsigned long first, last;
	int digits; /* to pad to */
};

static size_t run_length(const struct run *run)
{
	return (run->last > run->first ? run->last - run->first : run->first - run->last) + 1;
}

static const char *parse_number(const char *at, unsigned long *number, int *digits)
{
	const char *end;
	uint64_t value;

	at += strspn(at, " ");
	end = at;
	if (!ml_number_take(&end, 10, &value))
		return NULL;
	*number = value < UINT32_MAX ? value : UINT32_MAX;
	if (*at == '0' && end - at > *digits)
		*digits = (int)(end - at);
	return end + strspn(end, " ");
}

/* From a '[' or ','. Returns the ',' or ']' that follows the run, or NULL. */
static const char *parse_run(const char *at, struct run *run)
{
	*run = (struct run){ 0 };
	at = parse_number(at + 1, &run->first, &run->digits);
	run->last = run->first;
	if (at && *at == '-')
		at = parse_number(at + 1, &run->last, &run->digits);
	return at && (*at == ',' || *at == ']') ? at : NULL;
}

/* From a '['. Returns its ']', or NULL. */
static const char *parse_group(const char *at, size_t *count)
{
	struct run run;

	*count = 0;
	do {
		at = parse_run(at, &run);
		*count += run_length(&run);
	} while (at && *at == ',');
	return at;
}

int range_parse(struct range *range, const char *pattern, size_t length, struct ml_error *error)
{
	const char *end = pattern + length;
	size_t count;

	*range = (struct range){ pattern, length, 1 };
	if (length >= RANGE_TEXT_SIZE)
		return ml_fail(error, "a name is limited to %d bytes", RANGE_TEXT_SIZE - 1);
	for (const char *at = pattern; at < end; at++) {
		if (*at == '\\') {
			at++;
		} else if (*at == '[') {
			at = parse_group(at, &count);
			if (!at || at >= end)
				return ml_fail(
					error,
					"'%.*s' has a range that is not like [1-16] or [1,3,5-7]",
					(int)length, pattern);
			if (count > RANGE_MAX_NAMES / range->count)
				return ml_fail(error,
					       "'%.*s' is over the limit of %d names in a range",
					       (int)length, pattern, RANGE_MAX_NAMES);
			range->count *= count;
		}
	}
	return 0;
}

static int print_member(char *to, size_t room, const char *group, size_t index)
{
	struct run run;

	for (group = parse_run(group, &run); index >= run_length(&run);
	     group = parse_run(group, &run))
		index -= run_length(&run);
	return snprintf(to, room, "%0*lu", run.digits,
			run.last > run.first ? run.first + index : run.first - index);
}

char *range_name(const struct range *range, size_t index, char name[RANGE_TEXT_SIZE])
{
	const char *end = range->pattern + range->length;
	size_t period = range->count, count;
	char *to = name;

	/* No number is longer than the text that it comes from, so the name fits. */
	for (const char *at = range->pattern; at < end; at++) {
		if (*at == '[') {
			const char *group = at;

			parse_group(group, &count);
			at += strcspn(group, "]");
			period /= count;
			to += print_member(to, name + RANGE_TEXT_SIZE - to, group,
					   index / period % count);
		} else {
			at += *at == '\\' && at + 1 < end;
			*to++ = *at;
		}
	}
	*to = 0;
	return name;
}
