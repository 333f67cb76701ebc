/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * The paths of all hosts to one LID. A switch forwards by the LID alone, so the paths merge into a
 * tree, and each switch is looked at once however many of them pass it.
 */
#ifndef MADLAB_SURVEY_ROUTES_TREE_H
#define MADLAB_SURVEY_ROUTES_TREE_H

#include "survey/routes/map.h"

/* What becomes of the packets that reach one switch. */
struct route_branch {
	uint32_t generation;	/* the rest is valid if this is the tree's */
	uint32_t channel, next; /* as in struct route_step */
	uint32_t last_channel;	/* where the path ends; of a loop, its lowest channel */
	uint32_t hops;		/* links between switches, from here to the end */
	uint32_t sources;	/* hosts on this switch, but for the destination */
	uint32_t paths;		/* that start here or pass */
	uint8_t end;
	bool is_open; /* on the path that is being followed */
};

struct route_tree {
	const struct route_map *map;
	struct route_branch *branches; /* by switch */
	uint32_t *order;	       /* the switches that paths reach, each after its next */
	uint32_t *stack;
	uint32_t count, generation;
};

/* False if there is no memory. The tree lasts as long as the map. */
bool route_tree_init(struct route_tree *tree, struct route_map *map);

/* @destination is a host on the switch @leaf, or that switch's port 0. */
void route_tree_grow(struct route_tree *tree, uint32_t leaf, const struct survey_port *destination,
		     unsigned int lid);

#endif
