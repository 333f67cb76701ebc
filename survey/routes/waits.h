/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * The channel dependency graph. A packet holds a buffer of one link and lane while it waits for
 * credits of the next, so a cycle of such waits can deadlock.
 */
#ifndef MADLAB_SURVEY_ROUTES_WAITS_H
#define MADLAB_SURVEY_ROUTES_WAITS_H

#include "survey/routes/tree.h"

/* A vertex is a channel's index times @lanes, plus the lane. */
struct route_waits {
	const struct route_map *map;
	uint64_t *bits; /* for each vertex, a bit for each port and lane of the next switch */
	uint32_t lanes;
	uint32_t words; /* of one vertex */
};

/* False if there is no memory. Free it in either case. */
bool route_waits_init(struct route_waits *waits, const struct route_map *map, unsigned int lanes);
void route_waits_free(struct route_waits *waits);

static inline void route_waits_add(struct route_waits *waits, uint32_t channel, unsigned int lane,
				   uint32_t next_channel, unsigned int next_lane)
{
	const struct route_channel *next = &waits->map->channels[next_channel];
	size_t vertex = (size_t)channel * waits->lanes + lane;
	unsigned int bit = next->number * waits->lanes + next_lane;

	/* A host takes every packet, so nothing waits long for its link. */
	if (next->to != ROUTE_NONE)
		waits->bits[vertex * waits->words + bit / 64] |= UINT64_C(1) << bit % 64;
}

/* On lane 0. A forwarding loop is left out, for it is reported as that. */
static inline void route_waits_add_branch(struct route_waits *waits, const struct route_tree *tree,
					  const struct route_branch *branch)
{
	if (branch->next != ROUTE_NONE && branch->end != ROUTE_LOOP)
		route_waits_add(waits, branch->channel, 0, tree->branches[branch->next].channel, 0);
}

/* Sets the links and the length of @loop to a cycle, or the length to 0. False if no memory. */
bool route_waits_find_cycle(const struct route_waits *waits, struct ml_arena *arena,
			    struct credit_loop *loop);

#endif
