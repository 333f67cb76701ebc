// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "survey/routes/credit.h"

#include <strings.h>

#include "survey/lanes.h"
#include "survey/routes/minhop.h"

/* Data packets that a table maps to this lane are dropped. */
#define MANAGEMENT_VL 15

struct judge {
	struct route_map *map;
	struct route_tree *tree;
	struct ml_arena *arena;
	struct credit_loop *loop;
	uint64_t paths_without_sl;
	uint16_t sls; /* a bit for each SL that some path has */
};

static bool decide(struct judge *judge, enum credit_verdict verdict, const char *reason)
{
	judge->loop->verdict = verdict;
	judge->loop->reason = reason;
	if (verdict == CREDIT_NO_LOOP)
		judge->loop->length = 0;
	return true;
}

/* Without a table, each SL is taken to have a lane of its own. */
static unsigned int lane_of(const struct survey_port *out, unsigned int in, unsigned int sl)
{
	unsigned int lane = survey_lane(out, in, sl);

	return lane == SURVEY_LANE_UNKNOWN ? sl : lane;
}

static void add_path(struct route_waits *waits, const struct route_tree *tree,
		     const struct route_host *source, unsigned int sl)
{
	const struct route_branch *branch = &tree->branches[source->leaf];
	unsigned int in = source->port->peer->number, held_lane = 0;
	uint32_t held = ROUTE_NONE;

	if (branch->end == ROUTE_LOOP)
		return;
	for (; branch->next != ROUTE_NONE; branch = &tree->branches[branch->next]) {
		const struct survey_port *out = tree->map->channels[branch->channel].port;
		unsigned int lane = lane_of(out, in, sl);

		if (lane == MANAGEMENT_VL && survey_lane(out, in, sl) == MANAGEMENT_VL)
			return;
		if (held != ROUTE_NONE)
			route_waits_add(waits, held, held_lane, branch->channel, lane);
		held = branch->channel;
		held_lane = lane;
		in = out->peer->number;
	}
}

static void add_paths_to(struct judge *judge, struct route_waits *waits,
			 const struct route_host *destination, unsigned int lid)
{
	const struct route_map *map = judge->map;
	uint32_t island = map->switches[destination->leaf].island;

	route_tree_grow(judge->tree, destination->leaf, destination->port, lid);
	for (const struct route_host *source = map->hosts; source < map->hosts + map->host_count;
	     source++) {
		unsigned int sl;

		if (source->leaf == destination->leaf ||
		    map->switches[source->leaf].island != island)
			continue;
		sl = survey_path_sl(source->port, lid);
		if (sl == SURVEY_LANE_UNKNOWN) {
			judge->paths_without_sl++;
			continue;
		}
		judge->sls |= 1U << sl;
		add_path(waits, judge->tree, source, sl);
	}
}

/* Looks for a cycle among the paths whose SLs are known. */
static bool find_cycle_on_lanes(struct judge *judge, struct credit_loop *cycle)
{
	const struct route_map *map = judge->map;
	struct route_waits waits;
	bool done = route_waits_init(&waits, map, SURVEY_SLS);

	for (uint32_t i = 0; done && i < map->host_count; i++) {
		const struct route_host *host = &map->hosts[i];

		for (unsigned int lid = host->port->lid; lid < route_lids_end(map, host->port);
		     lid++)
			add_paths_to(judge, &waits, host, lid);
	}
	done = done && route_waits_find_cycle(&waits, judge->arena, cycle);
	route_waits_free(&waits);
	return done;
}

static void add_shortest_paths_to(struct route_tree *tree, struct route_waits *waits,
				  const uint32_t *distances, const struct route_host *host)
{
	for (unsigned int lid = host->port->lid; lid < route_lids_end(tree->map, host->port);
	     lid++) {
		route_tree_grow(tree, host->leaf, host->port, lid);
		for (uint32_t i = 0; i < tree->count; i++) {
			const struct route_branch *branch = &tree->branches[tree->order[i]];

			if (branch->hops <= distances[tree->order[i]])
				route_waits_add_branch(waits, tree, branch);
		}
	}
}

/* Looks for a cycle on one lane, among the routes that make no detour. */
static bool find_cycle_of_shortest_paths(struct judge *judge, struct credit_loop *cycle)
{
	struct route_map *map = judge->map;
	uint32_t *distances = ml_arena_alloc(&map->arena, map->switch_count, sizeof(*distances));
	struct route_waits waits;
	bool done = route_waits_init(&waits, map, 1) && distances;

	for (uint32_t i = 0; done && i < map->host_count; i++) {
		if (!i || map->hosts[i].leaf != map->hosts[i - 1].leaf)
			route_map_distances(map, map->hosts[i].leaf, distances);
		add_shortest_paths_to(judge->tree, &waits, distances, &map->hosts[i]);
	}
	done = done && route_waits_find_cycle(&waits, judge->arena, cycle);
	route_waits_free(&waits);
	return done;
}

static bool has_path_sls(const struct route_map *map)
{
	for (uint32_t i = 0; i < map->host_count; i++) {
		if (survey_has_path_sls(map->hosts[i].port))
			return true;
	}
	return false;
}

/* Whether all that comes in by port @in shares one lane of @out. */
static bool has_one_lane(const struct survey_port *out, unsigned int in)
{
	struct ml_span info = survey_image(out, FACT_PORT_INFO);
	unsigned int lanes = 0;

	if (out->vl_cap == VLs_VL0 || ml_get(info, PortInfo_OperationalVLs) == VLs_VL0)
		return true;
	for (unsigned int sl = 0; sl < SURVEY_SLS; sl++) {
		unsigned int lane = survey_lane(out, in, sl);

		if (lane == SURVEY_LANE_UNKNOWN)
			return false;
		if (lane != MANAGEMENT_VL)
			lanes |= 1U << lane;
	}
	return lanes == 1;
}

static bool cycle_has_one_lane(const struct credit_loop *loop)
{
	const struct survey_port *before = loop->links[loop->length - 1].port;

	for (size_t i = 0; i < loop->length; i++) {
		if (!has_one_lane(loop->links[i].port, before->peer->number))
			return false;
		before = loop->links[i].port;
	}
	return true;
}

bool routes_engine_is_known(const char *name, bool *uses_lanes)
{
	static const struct {
		const char *name;
		bool uses_lanes;
	} engines[] = {
		{ "minhop", false }, { "updn", false }, { "dnup", false }, { "ftree", false },
		{ "dor", false },    { "sssp", false }, { "lash", true },  { "torus-2QoS", true },
		{ "dfsssp", true },  { "nue", true },
	};

	for (size_t i = 0; name && i < ML_COUNT(engines); i++) {
		if (!strcasecmp(name, engines[i].name)) {
			*uses_lanes = engines[i].uses_lanes;
			return true;
		}
	}
	return false;
}

/* The tables are all that is left to go by. */
static bool judge_by_tables(struct judge *judge)
{
	struct credit_loop shortest = { 0 };
	int is_minhop = minhop_made_tables(judge->map);

	if (is_minhop < 0)
		return false;
	if (is_minhop)
		return decide(judge, CREDIT_LOOP,
			      "the tables are minhop's, which keeps all paths on one lane");
	if (!find_cycle_of_shortest_paths(judge, &shortest))
		return false;
	if (!shortest.length)
		return decide(judge, CREDIT_LOOP,
			      "a detour closes it, and shortest paths would need no second lane");
	return decide(judge, CREDIT_UNJUDGED,
		      "no source gives the path SLs, by which lash, dfsssp, torus-2QoS and nue "
		      "break such cycles");
}

static bool judge_without_sls(struct judge *judge)
{
	bool uses_lanes;

	if (judge->sls & (judge->sls - 1))
		return decide(judge, CREDIT_UNJUDGED,
			      "paths have different SLs, and the sources give only some");
	if (!routes_engine_is_known(judge->map->survey->routing_engine, &uses_lanes))
		return judge_by_tables(judge);
	if (uses_lanes)
		return decide(judge, CREDIT_UNJUDGED,
			      "the routing engine breaks such cycles by path SLs, which no source "
			      "gives");
	return decide(judge, CREDIT_LOOP, "the routing engine keeps all paths on one lane");
}

bool credit_judge(struct route_map *map, struct route_tree *tree, const struct route_waits *waits,
		  struct routes_report *report)
{
	struct judge judge = { map, tree, &report->arena, &report->credit, 0, 0 };
	struct credit_loop on_lanes = { 0 };

	if (!route_waits_find_cycle(waits, judge.arena, judge.loop))
		return false;
	if (!judge.loop->length)
		return decide(&judge, CREDIT_NO_LOOP, "not even with all paths on one lane");
	if (cycle_has_one_lane(judge.loop))
		return decide(&judge, CREDIT_LOOP, "its links carry data on one lane only");
	if (!has_path_sls(map))
		return judge_without_sls(&judge);

	if (!find_cycle_on_lanes(&judge, &on_lanes))
		return false;
	if (on_lanes.length) {
		*judge.loop = on_lanes;
		return decide(&judge, CREDIT_LOOP, "the SLs of its paths do not break it");
	}
	if (!judge.paths_without_sl)
		return decide(&judge, CREDIT_NO_LOOP, "the SLs of the paths break every cycle");
	return judge_without_sls(&judge);
}
