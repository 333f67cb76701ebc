// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Finds the nodes of one survey in another. */
#include <stdlib.h>

#include "survey/merge.h"

/* What nodes are matched by, the surest first. */
enum clue {
	CLUE_NODE_GUID,
	CLUE_PORT_GUID,
	CLUE_GUESSED_GUID,
	CLUE_LID_AND_DESCRIPTION,
	CLUE_DESCRIPTION,
	CLUES,
};

struct matcher {
	struct survey_node **matches; /* by the index of the other survey's node */
	bool *is_taken;		      /* by the index of the survey's own */
	uint32_t match_count;
};

/* 0 if the port has no such clue. */
static uint64_t key_of(const struct survey_port *port, enum clue clue)
{
	const struct survey_node *node = port->node;
	const char *description = node->description ?: node->name;

	if (clue == CLUE_NODE_GUID)
		return node->guid_is_guessed ? 0 : node->guid;
	if (clue == CLUE_PORT_GUID)
		return port->guid;
	if (clue == CLUE_GUESSED_GUID)
		return node->guid;
	if (!description)
		return 0;
	if (clue == CLUE_LID_AND_DESCRIPTION)
		return port->lid ? ml_hash_name(port->lid, description) : 0;
	return *description ? ml_hash_name(0, description) : 0;
}

static bool index_node(struct ml_index *index, struct survey_node *node, enum clue clue)
{
	survey_for_each_port(port, node) {
		uint64_t key = key_of(port, clue);

		if (key && !ml_index_add_unique(index, key, node))
			return false;
		if (survey_is_switch(node))
			break;
	}
	return true;
}

/* Without GUIDs, a source cannot tell that two ports are of one adapter. */
static bool may_be_one_port(const struct survey_node *node, enum clue clue)
{
	return clue == CLUE_LID_AND_DESCRIPTION && !node->guid && !survey_is_switch(node);
}

static void match_node(struct matcher *matcher, const struct ml_index *own,
		       const struct ml_index *others, const struct survey_node *node,
		       enum clue clue)
{
	survey_for_each_port(port, node) {
		uint64_t key = key_of(port, clue);
		struct survey_node *found = key ? ml_index_find_unique(own, key) : NULL;

		if (!found || ml_index_find(others, key) != node)
			continue;
		if (matcher->is_taken[found->index] && !may_be_one_port(node, clue))
			continue;
		/* GUIDs that differ mean a replaced node, whatever it is called. */
		if (clue >= CLUE_LID_AND_DESCRIPTION && found->guid && node->guid)
			continue;
		matcher->matches[node->index] = found;
		matcher->is_taken[found->index] = true;
		matcher->match_count++;
		return;
	}
}

static bool match_by(struct matcher *matcher, const struct survey *survey,
		     const struct survey *other, enum clue clue)
{
	struct ml_index own = { 0 }, others = { 0 };
	bool has_memory = true;

	survey_for_each_node(node, survey) {
		if (!matcher->is_taken[node->index] || clue == CLUE_LID_AND_DESCRIPTION)
			has_memory &= index_node(&own, node, clue);
	}
	survey_for_each_node(node, other) {
		if (!matcher->matches[node->index])
			has_memory &= index_node(&others, node, clue);
	}
	survey_for_each_node(node, other) {
		if (!matcher->matches[node->index])
			match_node(matcher, &own, &others, node, clue);
	}
	ml_index_free(&own);
	ml_index_free(&others);
	return has_memory;
}

struct survey_node **survey_match(const struct survey *survey, const struct survey *other)
{
	struct matcher matcher = {
		.matches = calloc(other->node_count + 1, sizeof(*matcher.matches)),
		.is_taken = calloc(survey->node_count + 1, sizeof(*matcher.is_taken)),
	};
	uint32_t most = survey->node_count ? other->node_count : 0;
	bool has_memory = matcher.matches && matcher.is_taken;

	for (enum clue clue = 0; has_memory && clue < CLUES && matcher.match_count < most; clue++)
		has_memory = match_by(&matcher, survey, other, clue);
	free(matcher.is_taken);
	if (has_memory)
		return matcher.matches;
	free(matcher.matches);
	return NULL;
}
