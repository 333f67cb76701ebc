// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Keeps the linear forwarding tables of switches. */
#include "survey/survey.h"

static struct survey_routes *routes_of(struct survey *survey, struct survey_node *node)
{
	if (node->routes)
		return node->routes;
	node->routes = ml_arena_alloc(&survey->arena, 1, sizeof(*node->routes));
	if (node->routes)
		node->routes->top = ML_LID_MAX_UNICAST;
	return node->routes;
}

static struct survey_route_block *block_of(struct survey *survey, struct survey_node *node,
					   unsigned int number)
{
	struct survey_routes *routes = routes_of(survey, node);

	if (!routes)
		return NULL;
	if (!routes->blocks[number])
		routes->blocks[number] =
			ml_arena_alloc(&survey->arena, 1, sizeof(struct survey_route_block));
	return routes->blocks[number];
}

bool survey_set_route(struct survey *survey, struct survey_node *node, unsigned int lid,
		      uint8_t port)
{
	struct survey_route_block *block;

	if (!ml_lid_is_unicast(lid))
		return true;
	block = block_of(survey, node, lid / SURVEY_BLOCK_LIDS);
	if (!block)
		return false;
	block->known |= UINT64_C(1) << lid % SURVEY_BLOCK_LIDS;
	block->ports[lid % SURVEY_BLOCK_LIDS] = port;
	return true;
}

bool survey_set_route_block(struct survey *survey, struct survey_node *node, unsigned int number,
			    const uint8_t ports[SURVEY_BLOCK_LIDS])
{
	struct survey_route_block *block;

	if (number >= SURVEY_ROUTE_BLOCKS)
		return true;
	block = block_of(survey, node, number);
	if (!block)
		return false;
	block->known = UINT64_MAX;
	memcpy(block->ports, ports, sizeof(block->ports));
	return true;
}

bool survey_set_route_top(struct survey *survey, struct survey_node *node, unsigned int top)
{
	struct survey_routes *routes = routes_of(survey, node);

	if (routes)
		routes->top = MIN(top, ML_LID_MAX_UNICAST);
	return routes != NULL;
}

bool survey_complete_routes(struct survey *survey, struct survey_node *node, unsigned int first_lid,
			    unsigned int last_lid)
{
	for (unsigned int lid = first_lid; lid <= MIN(last_lid, ML_LID_MAX_UNICAST); lid++) {
		if (survey_route(node, lid) == SURVEY_ROUTE_UNKNOWN &&
		    !survey_set_route(survey, node, lid, SURVEY_NO_ROUTE))
			return false;
	}
	return true;
}

static void overlay_block(struct survey_route_block *to, const struct survey_route_block *from)
{
	if (from->known == UINT64_MAX || !to->known) {
		*to = *from;
		return;
	}
	for (unsigned int i = 0; i < SURVEY_BLOCK_LIDS; i++) {
		if (from->known >> i & 1)
			to->ports[i] = from->ports[i];
	}
	to->known |= from->known;
}

bool survey_copy_routes(struct survey *survey, struct survey_node *to,
			const struct survey_node *from)
{
	if (!from->routes)
		return true;
	for (unsigned int number = 0; number < SURVEY_ROUTE_BLOCKS; number++) {
		struct survey_route_block *block;

		if (!from->routes->blocks[number])
			continue;
		block = block_of(survey, to, number);
		if (!block)
			return false;
		overlay_block(block, from->routes->blocks[number]);
	}
	/* An older LinearFDBTop must not hide newer entries. */
	return survey_set_route_top(survey, to, from->routes->top);
}
