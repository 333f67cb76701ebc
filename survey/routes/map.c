// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "survey/routes/map.h"

#include <stdlib.h>

static bool is_down(const struct survey_port *port)
{
	if (port->state == PortState_Down && !survey_has(port, FACT_PORT_INFO))
		return true;
	return survey_link_is_down(port);
}

/* The ends were seen at different times, so the higher of their states counts. */
static bool is_initialising(const struct survey_port *port)
{
	return MAX(port->state, port->peer->state) == PortState_Init;
}

/* A text lists all the cables of the nodes that it describes. A capture need not. */
static enum route_end cross_uncabled(const struct route_map *map, const struct survey_port *port)
{
	if (port->state)
		return port->state == PortState_Down ? ROUTE_DEAD_PORT : ROUTE_UNKNOWN;
	if (map->survey->from_answers || port->node->is_inferred)
		return ROUTE_UNKNOWN;
	return ROUTE_DEAD_PORT;
}

enum route_end route_map_cross(const struct route_map *map, const struct survey_port *port)
{
	if (!port->number)
		return ROUTE_DELIVERED;
	if (!port->peer)
		return cross_uncabled(map, port);
	if (is_down(port) || is_down(port->peer))
		return ROUTE_DEAD_PORT;
	/* While no link is active, a manager is still at work, and its tables are what matters. */
	if (map->has_active_link && is_initialising(port))
		return ROUTE_DEAD_PORT;
	return ROUTE_DELIVERED;
}

bool route_map_is_host(const struct route_map *map, const struct survey_port *port)
{
	return !survey_is_switch(port->node) && ml_lid_is_unicast(port->lid) &&
	       route_map_cross(map, port) == ROUTE_DELIVERED;
}

static void count(struct route_map *map)
{
	survey_for_each_node(node, map->survey) {
		survey_for_each_port(port, node)
			map->has_active_link |= port->peer && port->state == PortState_Active;
		if (!survey_is_switch(node))
			continue;
		map->switch_of_node[node->index] = map->switch_count++;
		map->channel_count += node->port_count + 1;
		map->most_ports = MAX(map->most_ports, node->port_count);
	}
}

static void add_switch(struct route_map *map, const struct survey_node *node,
		       uint32_t first_channel)
{
	uint32_t index = map->switch_of_node[node->index];
	struct route_switch *added = &map->switches[index];

	*added = (struct route_switch){ .node = node,
					.first_channel = first_channel,
					.first_host = map->host_count,
					.island = ROUTE_NONE,
					.port_count = node->port_count };
	survey_for_each_port(port, node) {
		struct route_channel *channel = &map->channels[first_channel + port->number];

		*channel = (struct route_channel){ port, ROUTE_NONE, port->number,
						   route_map_cross(map, port) };
		if (!port->number || channel->end != ROUTE_DELIVERED)
			continue;
		if (survey_is_switch(port->peer->node))
			channel->to = map->switch_of_node[port->peer->node->index];
		else if (route_map_is_host(map, port->peer))
			map->hosts[map->host_count++] = (struct route_host){ port->peer, index };
	}
	added->host_count = map->host_count - added->first_host;
}

static void add_island(struct route_map *map, uint32_t first, uint32_t *leaf_count)
{
	struct route_island *island = &map->islands[map->island_count];
	uint32_t queued = 0;

	*island = (struct route_island){ .first_leaf = *leaf_count, .subnet = map->island_count };
	map->switches[first].island = map->island_count;
	map->queue[queued++] = first;
	for (uint32_t i = 0; i < queued; i++) {
		const struct route_switch *at = &map->switches[map->queue[i]];

		if (at->host_count)
			map->leaves[(*leaf_count)++] = map->queue[i];
		island->host_count += at->host_count;
		route_for_each_channel(channel, map, at)
		{
			if (channel->to == ROUTE_NONE ||
			    map->switches[channel->to].island != ROUTE_NONE)
				continue;
			map->switches[channel->to].island = map->island_count;
			map->queue[queued++] = channel->to;
		}
	}
	island->leaf_count = *leaf_count - island->first_leaf;
	map->island_count++;
}

/* Union-find, in which an island whose subnet is its own number stands for that subnet. */
static uint32_t find_subnet(struct route_island *islands, uint32_t island)
{
	while (islands[island].subnet != island) {
		islands[island].subnet = islands[islands[island].subnet].subnet;
		island = islands[island].subnet;
	}
	return island;
}

static uint32_t subnet_of(struct route_map *map, const struct survey_node *node)
{
	return find_subnet(map->islands, map->switches[map->switch_of_node[node->index]].island);
}

static void join_subnets(struct route_map *map)
{
	for (uint32_t i = 0; i < map->channel_count; i++) {
		const struct survey_port *port = map->channels[i].port;
		uint32_t near, far;

		if (!port->peer || !survey_is_switch(port->peer->node))
			continue;
		near = subnet_of(map, port->node);
		far = subnet_of(map, port->peer->node);
		map->islands[near].subnet = far;
	}
	for (uint32_t island = 0; island < map->island_count; island++)
		map->islands[island].subnet = find_subnet(map->islands, island);
}

/* Whether each host has that many LIDs to itself, and their switches route the last to most. */
static bool fits_lid_count(const struct route_map *map, struct survey_port *const *owners,
			   unsigned int lid_count)
{
	uint32_t routed = 0;

	for (const struct route_host *host = map->hosts; host < map->hosts + map->host_count;
	     host++) {
		const struct survey_port *port = host->port;

		if (port->lmc || survey_has(port, FACT_PORT_INFO) || port->lid % lid_count)
			return false;
		for (unsigned int i = 1; i < lid_count; i++) {
			if (owners[port->lid + i])
				return false;
		}
		routed += survey_route(port->peer->node, port->lid + lid_count - 1) ==
			  port->peer->number;
	}
	return routed > map->host_count / 2;
}

/* opensm-subnet.lst and iblinkinfo give base LIDs alone. */
static bool infer_lmc(struct route_map *map)
{
	struct survey_port **owners = survey_lid_owners(map->survey);

	if (!owners)
		return false;
	while (map->lmc < ml_max(PortInfo_LMC) && fits_lid_count(map, owners, 2U << map->lmc))
		map->lmc++;
	free(owners);
	return true;
}

bool route_map_init(struct route_map *map, const struct survey *survey)
{
	struct ml_arena *arena = &map->arena;
	uint32_t channels = 0, leaves = 0;

	*map = (struct route_map){ .survey = survey };
	map->switch_of_node = ml_arena_alloc(arena, survey->node_count, sizeof(uint32_t));
	if (!map->switch_of_node)
		return false;
	count(map);
	map->switches = ml_arena_alloc(arena, map->switch_count, sizeof(*map->switches));
	map->channels = ml_arena_alloc(arena, map->channel_count, sizeof(*map->channels));
	map->hosts = ml_arena_alloc(arena, map->channel_count, sizeof(*map->hosts));
	map->islands = ml_arena_alloc(arena, map->switch_count, sizeof(*map->islands));
	map->leaves = ml_arena_alloc(arena, map->switch_count, sizeof(*map->leaves));
	map->queue = ml_arena_alloc(arena, map->switch_count, sizeof(*map->queue));
	if (!map->switches || !map->channels || !map->hosts || !map->islands || !map->leaves ||
	    !map->queue)
		return false;

	survey_for_each_node(node, survey) {
		if (!survey_is_switch(node))
			continue;
		add_switch(map, node, channels);
		channels += node->port_count + 1;
	}
	for (uint32_t i = 0; i < map->switch_count; i++) {
		if (map->switches[i].island == ROUTE_NONE)
			add_island(map, i, &leaves);
	}
	join_subnets(map);
	return infer_lmc(map);
}

void route_map_free(struct route_map *map)
{
	ml_arena_free(&map->arena);
}

void route_map_distances(const struct route_map *map, uint32_t target, uint32_t *distances)
{
	uint32_t queued = 0;

	for (uint32_t i = 0; i < map->switch_count; i++)
		distances[i] = ROUTE_NONE;
	distances[target] = 0;
	map->queue[queued++] = target;
	for (uint32_t i = 0; i < queued; i++) {
		uint32_t at = map->queue[i];

		route_for_each_channel(channel, map, &map->switches[at])
		{
			if (channel->to == ROUTE_NONE || distances[channel->to] != ROUTE_NONE)
				continue;
			distances[channel->to] = distances[at] + 1;
			map->queue[queued++] = channel->to;
		}
	}
}
