// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Pairs each node with itself in the other survey, or with the node that took its place. */
#include <ctype.h>
#include <stdlib.h>

#include "base/text.h"
#include "survey/diff/internal.h"
#include "survey/merge.h"

/* The description of a device that nobody named ends with this. */
#define FACTORY_SUFFIX "Mellanox Technologies"

/* NULL if the node has no name that a person gave it. */
static const char *given_name(const struct survey_node *node)
{
	const char *text = node->description ?: node->name;
	char name[GUID_NAME_SIZE];

	if (!text || !*text || strstr(text, FACTORY_SUFFIX) ||
	    strcmp(text, guid_name(name, node->type, node->guid)) == 0)
		return NULL;
	return text;
}

/* Of the letters and digits alone, since tools replace other bytes in their own ways. */
static uint64_t hash_of(const char *text, size_t length)
{
	char kept[2 * SIZEOF_NodeDescription];
	size_t count = 0;

	for (size_t i = 0; i < length && count < sizeof(kept) - 1; i++) {
		if (isalnum((unsigned char)text[i]))
			kept[count++] = text[i];
	}
	kept[count] = 0;
	return ml_hash_name(0, kept);
}

/* These keys are 0 for a node that has none. */
static uint64_t exact_key(const struct survey_node *node)
{
	const char *name = given_name(node);

	return name ? ml_hash_name(0, name) : 0;
}

static uint64_t whole_name_key(const struct survey_node *node)
{
	const char *name = given_name(node);

	return name ? hash_of(name, strlen(name)) : 0;
}

static uint64_t host_name_key(const struct survey_node *node)
{
	const char *name = given_name(node);

	if (!name)
		return 0;
	if (strncmp(name, MANAGED_SWITCH_PREFIX, strlen(MANAGED_SWITCH_PREFIX)) != 0)
		return hash_of(name, ml_first_word_length(name));
	name += strlen(MANAGED_SWITCH_PREFIX);
	return hash_of(name, strcspn(name, ":"));
}

/* "node01" agrees with "node01 HCA-1", but that does not with "node01 HCA-2". */
bool diff_names_agree(const struct survey_node *a, const struct survey_node *b)
{
	uint64_t whole_a = whole_name_key(a), whole_b = whole_name_key(b);

	return !whole_a || !whole_b || whole_a == whole_b || whole_a == host_name_key(b) ||
	       whole_b == host_name_key(a);
}

static bool is_another_device(const struct survey_node *older, const struct survey_node *newer)
{
	if (older->guid && newer->guid && !older->guid_is_guessed && !newer->guid_is_guessed)
		return older->guid != newer->guid;
	survey_for_each_port(port, older) {
		const struct survey_port *other = survey_port(newer, port->number);

		if (port->guid && other && other->guid)
			return port->guid != other->guid;
	}
	return !diff_names_agree(older, newer);
}

static void pair(struct diff *diff, const struct survey_node *older,
		 const struct survey_node *newer, bool is_replaced)
{
	*diff_node(diff, DIFF_OLD, older) =
		(struct diff_node){ .partner = newer, .is_replaced = is_replaced };
	*diff_node(diff, DIFF_NEW, newer) =
		(struct diff_node){ .partner = older, .is_replaced = is_replaced };
	diff->queue[diff->pair_count++] = older;
}

static bool can_pair(const struct diff *diff, const struct survey_node *older,
		     const struct survey_node *newer)
{
	return !diff_node(diff, DIFF_OLD, older)->partner &&
	       !diff_node(diff, DIFF_NEW, newer)->partner &&
	       (older->type == newer->type || older->is_inferred || newer->is_inferred);
}

static bool pair_by_identity(struct diff *diff)
{
	const struct survey *const *surveys = diff->options->surveys;
	struct survey_node **matches = survey_match(surveys[DIFF_OLD], surveys[DIFF_NEW]);

	if (!matches)
		return false;
	survey_for_each_node(newer, surveys[DIFF_NEW]) {
		const struct survey_node *older = matches[newer->index];

		if (older && diff_node(diff, DIFF_OLD, older)->partner)
			diff_node(diff, DIFF_NEW, newer)->partner = older;
		else if (older)
			pair(diff, older, newer, false);
	}
	free(matches);
	return true;
}

typedef uint64_t key_fn(const struct survey_node *node);

static bool index_unpaired(const struct diff *diff, enum diff_age age, key_fn *key_of,
			   struct ml_index *index)
{
	survey_for_each_node(node, diff->options->surveys[age]) {
		uint64_t key = diff_node(diff, age, node)->partner ? 0 : key_of(node);

		if (key && !ml_index_add_unique(index, key, node))
			return false;
	}
	return true;
}

static bool pair_by_name(struct diff *diff, key_fn *key_of)
{
	struct ml_index olds = { 0 }, news = { 0 };
	bool has_memory = index_unpaired(diff, DIFF_OLD, key_of, &olds) &&
			  index_unpaired(diff, DIFF_NEW, key_of, &news);

	survey_for_each_node(older, diff->options->surveys[DIFF_OLD]) {
		uint64_t key = diff_node(diff, DIFF_OLD, older)->partner ? 0 : key_of(older);
		const struct survey_node *newer = ml_index_find_unique(&news, key);

		if (newer && ml_index_find(&olds, key) == older && can_pair(diff, older, newer) &&
		    diff_names_agree(older, newer))
			pair(diff, older, newer, is_another_device(older, newer));
	}
	ml_index_free(&olds);
	ml_index_free(&news);
	return has_memory;
}

/* Pairs what is cabled to the same port of a pair. The queue grows as it is worked through. */
static void pair_by_place(struct diff *diff)
{
	for (unsigned int i = 0; i < diff->pair_count; i++) {
		survey_for_each_port(port, diff->queue[i]) {
			const struct survey_port *older = diff_peer(port);
			const struct survey_port *newer =
				diff_peer(diff_partner(diff, DIFF_OLD, port));

			if (older && newer && can_pair(diff, older->node, newer->node))
				pair(diff, older->node, newer->node,
				     is_another_device(older->node, newer->node));
		}
	}
}

/* Text that has no GUID for a switch's peers takes each port of an adapter for a node. */
static void join_split_adapters(struct diff *diff, enum diff_age age)
{
	survey_for_each_node(node, diff->options->surveys[age]) {
		if (node->guid || !node->is_inferred || diff_node(diff, age, node)->partner)
			continue;
		survey_for_each_port(port, node) {
			const struct survey_port *other =
				diff_peer(diff_partner(diff, age, diff_peer(port)));

			if (other && other->number == port->number && node->description &&
			    strcmp(node->description, other->node->description ?: "") == 0)
				diff_node(diff, age, node)->partner = other->node;
		}
	}
}

bool diff_pair_nodes(struct diff *diff)
{
	if (!pair_by_identity(diff) || !pair_by_name(diff, exact_key) ||
	    !pair_by_name(diff, whole_name_key) || !pair_by_name(diff, host_name_key))
		return false;
	pair_by_place(diff);
	join_split_adapters(diff, DIFF_OLD);
	join_split_adapters(diff, DIFF_NEW);
	return true;
}
