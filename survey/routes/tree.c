// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "survey/routes/tree.h"

bool route_tree_init(struct route_tree *tree, struct route_map *map)
{
	*tree = (struct route_tree){
		.map = map,
		.branches = ml_arena_alloc(&map->arena, map->switch_count, sizeof(*tree->branches)),
		.order = ml_arena_alloc(&map->arena, map->switch_count, sizeof(*tree->order)),
		.stack = ml_arena_alloc(&map->arena, map->switch_count, sizeof(*tree->stack)),
	};
	return tree->branches && tree->order && tree->stack;
}

/* Every path into a loop then names the same channel, wherever it enters. */
static void close_loop(struct route_tree *tree, uint32_t first)
{
	struct route_branch *start = &tree->branches[first];

	start->end = ROUTE_LOOP;
	for (uint32_t at = start->next; at != first; at = tree->branches[at].next)
		start->last_channel = MIN(start->last_channel, tree->branches[at].channel);
}

/* Follows the tables from @at to the end, or to a switch that is in the tree already. */
static void follow(struct route_tree *tree, uint32_t at, const struct survey_port *destination,
		   unsigned int lid)
{
	struct route_branch *branches = tree->branches;
	uint32_t depth = 0;

	while (at != ROUTE_NONE && branches[at].generation != tree->generation) {
		struct route_step step = route_map_step(tree->map, at, destination, lid);

		branches[at] = (struct route_branch){ .generation = tree->generation,
						      .channel = step.channel,
						      .next = step.next,
						      .last_channel = step.channel,
						      .end = step.end,
						      .is_open = true };
		tree->stack[depth++] = at;
		at = step.next;
	}
	if (at != ROUTE_NONE && branches[at].is_open)
		close_loop(tree, at);
	while (depth--) {
		struct route_branch *branch = &branches[tree->stack[depth]];

		if (branch->next != ROUTE_NONE) {
			branch->end = branches[branch->next].end;
			branch->last_channel = branches[branch->next].last_channel;
			branch->hops = branches[branch->next].hops + 1;
		}
		branch->is_open = false;
		tree->order[tree->count++] = tree->stack[depth];
	}
}

void route_tree_grow(struct route_tree *tree, uint32_t leaf, const struct survey_port *destination,
		     unsigned int lid)
{
	const struct route_map *map = tree->map;
	const struct route_island *island = &map->islands[map->switches[leaf].island];

	tree->generation++;
	tree->count = 0;
	for (uint32_t i = 0; i < island->leaf_count; i++) {
		uint32_t start = map->leaves[island->first_leaf + i];
		uint32_t sources = map->switches[start].host_count;

		if (start == leaf && !survey_is_switch(destination->node))
			sources--;
		if (!sources)
			continue;
		follow(tree, start, destination, lid);
		tree->branches[start].sources = sources;
		tree->branches[start].paths = sources;
	}
	for (uint32_t i = tree->count; i--;) {
		const struct route_branch *branch = &tree->branches[tree->order[i]];

		if (branch->next != ROUTE_NONE && branch->end != ROUTE_LOOP)
			tree->branches[branch->next].paths += branch->paths;
	}
}
