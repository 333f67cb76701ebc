// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * minhop takes the hosts in a fixed order, and of the ports on a shortest path it gives each the
 * one with the fewest hosts so far, the lowest if they tie. Engines that weigh whole paths, or that
 * route by switch or by dimension, agree with that rule only by chance.
 */
#include "survey/routes/minhop.h"

#include <stdlib.h>

/* A sample is enough, and keeps the work linear. */
#define MAX_SAMPLED_SWITCHES 64

/* Some entries may have been changed since, by hand or by later sweeps. */
#define MIN_PERCENT_AGREED 90
#define MIN_CHOICES 8

struct minhop_replay {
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

/* The port that minhop would take next; 0 if there is no choice. */
static unsigned int choose(const struct minhop_replay *replay, uint32_t sampled)
{
	const struct route_switch *at = &replay->map->switches[sampled];
	const uint32_t *loads = &replay->loads[at->first_channel];
	unsigned int candidates = 0, best = 0;

	route_for_each_channel(channel, replay->map, at)
	{
		if (channel->to == ROUTE_NONE ||
		    replay->distances[channel->to] >= replay->distances[sampled])
			continue;
		if (!candidates++ || loads[channel->number] < loads[best])
			best = channel->number;
	}
	return candidates > 1 ? best : 0;
}

/*
 * The hosts of one switch count as one choice. Any engine that balances deals them out in turn, so
 * most of them would agree one by one.
 */
static void replay_group(struct minhop_replay *replay, uint32_t sampled,
			 const struct route_host *hosts, uint32_t count)
{
	const struct route_switch *at = &replay->map->switches[sampled];
	bool had_choice = false, agrees = true;

	for (const struct route_host *host = hosts; host < hosts + count; host++) {
		unsigned int taken = survey_route(at->node, host->port->lid);
		unsigned int best = choose(replay, sampled);

		if (taken > at->port_count)
			continue;
		if (best) {
			had_choice = true;
			agrees &= taken == best;
		}
		/* Routes to switches do not count as load. */
		if (!survey_is_switch(host->port->node))
			replay->loads[at->first_channel + taken]++;
	}
	replay->choices += had_choice;
	replay->agreed += had_choice && agrees;
}

static void replay_destinations(struct minhop_replay *replay, const struct route_host *hosts,
				uint32_t count)
{
	uint32_t switches = replay->map->switch_count;

	route_map_distances(replay->map, hosts->leaf, replay->distances);
	for (uint32_t sampled = 0; sampled < switches;
	     sampled += howmany(switches, MAX_SAMPLED_SWITCHES))
		replay_group(replay, sampled, hosts, count);
}

int minhop_made_tables(struct route_map *map)
{
	const struct route_switch **order =
		ml_arena_alloc(&map->arena, map->switch_count, sizeof(*order));
	struct minhop_replay replay = {
		.map = map,
		.distances = ml_arena_alloc(&map->arena, map->switch_count, sizeof(uint32_t)),
		.loads = ml_arena_alloc(&map->arena, map->channel_count, sizeof(uint32_t)),
	};

	if (!order || !replay.distances || !replay.loads)
		return -1;
	for (uint32_t i = 0; i < map->switch_count; i++)
		order[i] = &map->switches[i];
	qsort(order, map->switch_count, sizeof(*order), compare_switches);

	for (uint32_t i = 0; i < map->switch_count && order[i]->host_count; i++)
		replay_destinations(&replay, &map->hosts[order[i]->first_host],
				    order[i]->host_count);
	for (uint32_t i = 0; i < map->switch_count; i++) {
		const struct route_host port0 = { survey_first_port(map->switches[i].node), i };

		if (port0.port->lid)
			replay_destinations(&replay, &port0, 1);
	}
	return replay.choices >= MIN_CHOICES &&
	       replay.agreed * 100 >= replay.choices * MIN_PERCENT_AGREED;
}
