// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/check/silences.h"

struct silent_node {
	struct ml_entry entry;
	struct silence longest;
	uint64_t last_heard; /* before the silence that is open */
	bool is_open;
};

int silences_init(struct silences *silences)
{
	silences->nodes = (struct ml_table){ .entry_size = sizeof(struct silent_node),
					     .limit = MAX_KNOWN_NODES };
	silences->missed = (struct ml_table){ .entry_size = sizeof(struct missed_request),
					      .limit = MAX_WAITING };
	return ml_table_init(&silences->nodes) ?: ml_table_init(&silences->missed);
}

void silences_destroy(struct silences *silences)
{
	ml_table_destroy(&silences->nodes);
	ml_table_destroy(&silences->missed);
}

void silences_take_retry(struct silences *silences, const struct known_node *target)
{
	struct silent_node *node = ml_table_use(&silences->nodes, target->entry.key);

	if (node->is_open)
		return;
	node->is_open = true;
	node->last_heard = target->heard;
	silences->open++;
}

void silences_take_answer(struct silences *silences, const struct known_node *sender,
			  uint64_t frame)
{
	struct silent_node *node = ml_table_find(&silences->nodes, sender->entry.key);

	if (!node || !node->is_open)
		return;
	if (frame - node->last_heard > node->longest.until - node->longest.after)
		node->longest = (struct silence){ node->last_heard, frame };
	node->is_open = false;
	silences->open--;
}

struct silence silences_find(const struct silences *silences, const struct known_node *node,
			     uint64_t frame)
{
	const struct silent_node *silent = ml_table_find(&silences->nodes, node->entry.key);

	if (node->heard < frame)
		return (struct silence){ node->heard, FOREVER };
	if (silent && silence_holds(silent->longest, frame))
		return silent->longest;
	return (struct silence){ 0 };
}
