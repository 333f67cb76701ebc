// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/fuzz/shrink.h"

#include <stdlib.h>
#include <sys/param.h>

/* Drops ever smaller runs of items, and single ones until none can go. */
size_t shrink_items(void *items, size_t count, size_t item_size, shrink_test *holds, void *context)
{
	char *all = items, *rest = count > 1 ? malloc(count * item_size) : NULL;
	size_t size = count, before;

	if (!rest)
		return count;
	do {
		before = count;
		size = (MIN(size, count) + 1) / 2;
		for (size_t first = 0; first < count && size < count;) {
			size_t end = MIN(first + size, count), left = count - (end - first);

			memcpy(rest, all, first * item_size);
			memcpy(rest + first * item_size, all + end * item_size,
			       (count - end) * item_size);
			if (holds(context, rest, left)) {
				memcpy(all, rest, left * item_size);
				count = left;
			} else {
				first = end;
			}
		}
	} while (size > 1 || count < before);
	free(rest);
	return count;
}

struct trial_test {
	bool (*holds)(void *context, const struct trial *trial);
	void *context;
};

static bool holds_for_changes(void *context, const void *changes, size_t count)
{
	const struct trial_test *test = context;
	struct trial trial;

	trial.count = count;
	memcpy(trial.changes, changes, count * sizeof(*trial.changes));
	return test->holds(test->context, &trial);
}

/* A change to each retry in turn can become one change to them all. */
static bool spread_onwards(struct trial *to, const struct trial *from)
{
	*to = *from;
	for (unsigned int i = 0; i < to->count; i++)
		to->changes[i].onwards = true;
	return trial_goes_onwards(from) && to->count > 1;
}

/* The last reply of its kind before @reply that @trial changes, or NULL. */
static const struct reply *find_changed_before(const struct trial *trial, const struct reply *reply)
{
	const struct reply *last = NULL;

	for (unsigned int i = 0; i < trial->count; i++) {
		const struct reply *other = trial->changes[i].spot->reply;

		if (other->kind == reply->kind && other->ordinal < reply->ordinal &&
		    (!last || other->ordinal > last->ordinal))
			last = other;
	}
	return last;
}

/* Gives the changes of @retry to the changed reply before it, in place of that reply's own. */
static bool skip_retry(struct trial *to, const struct trial *from, const struct reply *retry)
{
	const struct reply *before = find_changed_before(from, retry);

	if (!before)
		return false;
	to->base = from->base;
	to->count = 0;
	for (unsigned int i = 0; i < from->count; i++) {
		struct change change = from->changes[i];

		if (change.spot->reply == before)
			continue;
		if (change.spot->reply == retry)
			change.spot = reply_find_spot(before, change.spot->name);
		if (!change.spot)
			return false;
		trial_add(to, change);
	}
	return true;
}

static bool is_first_of_its_reply(const struct trial *trial, unsigned int index)
{
	unsigned int first = 0;

	while (trial->changes[first].spot->reply != trial->changes[index].spot->reply)
		first++;
	return first == index;
}

/* A change that only makes the program ask again cannot be dropped while the retry is changed. */
static bool skip_any_retry(struct trial *trial, const struct trial_test *test)
{
	struct trial smaller;

	for (unsigned int i = 0; i < trial->count; i++) {
		if (is_first_of_its_reply(trial, i) &&
		    skip_retry(&smaller, trial, trial->changes[i].spot->reply) &&
		    test->holds(test->context, &smaller)) {
			*trial = smaller;
			return true;
		}
	}
	return false;
}

void shrink(struct trial *trial, bool (*holds)(void *context, const struct trial *trial),
	    void *context)
{
	struct trial_test test = { holds, context };
	struct trial smaller;

	if (spread_onwards(&smaller, trial) && holds(context, &smaller))
		*trial = smaller;
	do
		trial->count = shrink_items(trial->changes, trial->count, sizeof(*trial->changes),
					    holds_for_changes, &test);
	while (skip_any_retry(trial, &test));

	for (unsigned int i = 0; i < trial->count; i++) {
		if (trial->changes[i].onwards) {
			trial->changes[i].onwards = false;
			trial->changes[i].onwards = !holds(context, trial);
		}
	}
}
