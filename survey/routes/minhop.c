// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * minhop takes the hosts in a fixed order, and of the ports on a shortest path it gives each the one
 * with the fewest hosts so far, the lowest if they tie. Engines that weigh whole paths, or that
 * route by switch or by dimension, agree with that rule only by chance.
 */
#include "survey/routes/minhop.h"

#include <stdlib.h>

/* A sample is enough, and keeps the work linear. */
#define MAX_WITNESSES 64

/* Some entries may have been changed since, by hand or by later sweeps. */
#define MIN_PERCENT_AGREED 95
#define MIN_CHOICES 8

struct replay {
	const struct route_map *map;
	uint32_t *distances;
	uint32_t *loads; /* by channel */
	uint64_t choices, agreed;
};

/* opensm's order: most hosts first, then by the GUID as a little-endian machine compares it. */
static int compare_switches(const void *left, const void *right)
{
	const struct route_switch *a = *(const struct route_switch *const *)left;
	const struct route_switch *b = *(const struct route_switch *const *)right;

	if (a->host_count != b->host_count)
		return ML_COMPARE(b->host_count, a->host_count);
	return ML_COMPARE(__builtin_bswap64(a->node->guid), __builtin_bswap64(b->node->guid));
}

static void replay_entry(struct replay *replay, uint32_t witness,
			 const struct survey_port *destination)
{
	const struct route_map *map = replay->map;
	const struct route_switch *at = &map->switches[witness];
	unsigned int taken = survey_route(at->node, destination->lid), candidates = 0, best = 0;
	uint32_t *loads = &replay->loads[at->first_channel];

	if (taken > at->port_count)
		return;
	route_for_each_channel(channel, map, at) {
		if (channel->to == ROUTE_NONE ||
		    replay->distances[channel->to] >= replay->distances[witness])
			continue;
		if (!candidates++ || loads[channel->number] < loads[best])
			best = channel->number;
	}
	if (candidates > 1) {
		replay->choices++;
		replay->agreed += taken == best;
	}
	/* Routes to switches do not count as load. */
	if (!survey_is_switch(destination->node))
		loads[taken]++;
}

static void replay_destination(struct replay *replay, const struct survey_port *destination)
{
	uint32_t count = replay->map->switch_count;

	if (!destination->lid)
		return;
	for (uint32_t witness = 0; witness < count; witness += howmany(count, MAX_WITNESSES))
		replay_entry(replay, witness, destination);
}

int minhop_made_tables(struct route_map *map)
{
	const struct route_switch **order =
		ml_arena_alloc(&map->arena, map->switch_count, sizeof(*order));
	struct replay replay = {
		.map = map,
		.distances = ml_arena_alloc(&map->arena, map->switch_count, sizeof(uint32_t)),
		.loads = ml_arena_alloc(&map->arena, map->channel_count, sizeof(uint32_t)),
	};

	if (!order || !replay.distances || !replay.loads)
		return -1;
	for (uint32_t i = 0; i < map->switch_count; i++)
		order[i] = &map->switches[i];
	qsort(order, map->switch_count, sizeof(*order), compare_switches);

	for (uint32_t i = 0; i < map->switch_count && order[i]->host_count; i++) {
		route_map_distances(map, order[i] - map->switches, replay.distances);
		for (uint32_t host = 0; host < order[i]->host_count; host++)
			replay_destination(&replay, map->hosts[order[i]->first_host + host].port);
	}
	for (uint32_t i = 0; i < map->switch_count; i++) {
		route_map_distances(map, i, replay.distances);
		replay_destination(&replay, survey_first_port(map->switches[i].node));
	}
	return replay.choices >= MIN_CHOICES &&
	       replay.agreed * 100 >= replay.choices * MIN_PERCENT_AGREED;
}
