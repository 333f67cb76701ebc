// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Follows every path, and counts what becomes of them. */
#include "survey/routes/routes.h"

#include <stdlib.h>

#include "base/progress.h"
#include "survey/routes/credit.h"
#include "survey/routes/faults.h"

/* The cables from a host to its switch and from the last switch to the other host. */
#define HOST_HOPS 2

struct analysis {
	struct routes_report *report;
	struct route_map map;
	struct route_tree tree;
	struct route_waits waits;
	struct route_faults faults;
	uint64_t *loads; /* delivered paths, by channel */
	uint8_t *worst;	 /* by switch: the worst end of its paths to the LIDs of one host */
};

bool routes_are_known(const struct survey *survey)
{
	survey_for_each_node(node, survey) {
		if (node->routes)
			return true;
	}
	return false;
}

/* Returns the worst end of any path. */
static enum route_end count_tree(struct analysis *analysis)
{
	const struct route_tree *tree = &analysis->tree;
	enum route_end worst = ROUTE_DELIVERED;

	for (uint32_t i = 0; i < tree->count; i++) {
		uint32_t at = tree->order[i];
		const struct route_branch *branch = &tree->branches[at];

		route_waits_add_branch(&analysis->waits, tree, branch);
		if (branch->end == ROUTE_DELIVERED) {
			analysis->loads[branch->channel] += branch->paths;
			analysis->report->hops[MIN(branch->hops + HOST_HOPS, ROUTES_MAX_HOPS)] +=
				branch->sources;
		} else if (branch->sources) {
			analysis->worst[at] = MAX(analysis->worst[at], branch->end);
			worst = MAX(worst, branch->end);
		}
	}
	return worst;
}

/* A pair is unreachable if any of its paths fails. */
static void count_failed_pairs(struct analysis *analysis)
{
	const struct route_tree *tree = &analysis->tree;

	for (uint32_t i = 0; i < tree->count; i++) {
		uint32_t at = tree->order[i];

		if (analysis->worst[at] == ROUTE_UNKNOWN)
			analysis->report->unknown_pairs += tree->branches[at].sources;
		else if (analysis->worst[at] != ROUTE_DELIVERED)
			analysis->report->unreachable_pairs += tree->branches[at].sources;
		analysis->worst[at] = ROUTE_DELIVERED;
	}
}

static void follow_paths_to_host(struct analysis *analysis, const struct route_host *host)
{
	const struct route_map *map = &analysis->map;
	bool all_arrive = true;

	analysis->report->pairs += map->islands[map->switches[host->leaf].island].host_count - 1;
	for (unsigned int lid = host->port->lid; lid < route_lids_end(map, host->port); lid++) {
		enum route_end worst;

		route_tree_grow(&analysis->tree, host->leaf, host->port, lid);
		worst = count_tree(analysis);
		if (worst > ROUTE_UNKNOWN)
			route_faults_add_tree(&analysis->faults, &analysis->tree, host, lid);
		all_arrive &= worst == ROUTE_DELIVERED;
	}
	if (!all_arrive)
		count_failed_pairs(analysis);
}

static void follow_paths_to_switch(struct analysis *analysis, uint32_t index)
{
	const struct survey_port *port = survey_first_port(analysis->map.switches[index].node);
	struct route_tree *tree = &analysis->tree;

	if (!ml_lid_is_unicast(port->lid))
		return;
	route_tree_grow(tree, index, port, port->lid);
	for (uint32_t i = 0; i < tree->count; i++) {
		const struct route_branch *branch = &tree->branches[tree->order[i]];

		if (branch->end > ROUTE_UNKNOWN)
			analysis->report->lost_switch_paths += branch->sources;
	}
}

static int compare_lids(const void *left, const void *right)
{
	const struct route_host *a = left, *b = right;

	return ML_COMPARE(a->port->lid, b->port->lid) ?: ML_COMPARE(a->leaf, b->leaf);
}

/* In the order of the LIDs, each block of a table is fetched into the cache once. */
static bool follow_all_paths(struct analysis *analysis)
{
	struct route_map *map = &analysis->map;
	struct route_host *hosts = ml_arena_alloc(&map->arena, map->host_count, sizeof(*hosts));

	if (!hosts)
		return false;
	memcpy(hosts, map->hosts, map->host_count * sizeof(*hosts));
	qsort(hosts, map->host_count, sizeof(*hosts), compare_lids);
	for (uint32_t i = 0; i < map->host_count; i++) {
		ml_progress_show("followed the paths to %u of %u hosts", i, map->host_count);
		follow_paths_to_host(analysis, &hosts[i]);
	}
	for (uint32_t i = 0; i < map->switch_count; i++)
		follow_paths_to_switch(analysis, i);
	return true;
}

/* Two adapters that are cabled back to back are a subnet, which needs no table. */
static void count_adapter_port(struct analysis *analysis, const struct survey_port *port)
{
	struct routes_report *report = analysis->report;
	enum route_end link = route_map_cross(&analysis->map, port);

	if (!route_map_is_host(&analysis->map, port)) {
		bool has_lid = ml_lid_is_unicast(port->lid);

		report->unplaced_ports += link == (has_lid ? ROUTE_UNKNOWN : ROUTE_DELIVERED);
		return;
	}
	report->hosts++;
	if (!route_map_is_host(&analysis->map, port->peer))
		return;
	report->pairs++;
	report->hops[1] += route_lids_end(&analysis->map, port->peer) - port->peer->lid;
	report->subnets += (uintptr_t)port < (uintptr_t)port->peer;
}

static void count_nodes(struct analysis *analysis)
{
	survey_for_each_node(node, analysis->map.survey) {
		if (survey_is_switch(node)) {
			analysis->report->switches++;
			analysis->report->switches_with_tables += node->routes != NULL;
			continue;
		}
		survey_for_each_port(port, node)
			count_adapter_port(analysis, port);
	}
}

static void find_busiest(struct analysis *analysis)
{
	struct routes_report *report = analysis->report;

	for (uint32_t i = 0; i < analysis->map.channel_count; i++) {
		const struct route_channel *channel = &analysis->map.channels[i];
		const struct route_link link = { .port = channel->port,
						 .paths = analysis->loads[i] };
		size_t place = report->busiest_count;

		if (channel->to == ROUTE_NONE || !link.paths)
			continue;
		for (; place && report->busiest[place - 1].paths < link.paths; place--) {
			if (place < ROUTES_BUSIEST)
				report->busiest[place] = report->busiest[place - 1];
		}
		if (place < ROUTES_BUSIEST)
			report->busiest[place] = link;
		report->busiest_count = MIN(report->busiest_count + 1, ROUTES_BUSIEST);
	}
}

static bool analyse(struct analysis *analysis, const struct survey *survey)
{
	struct route_map *map = &analysis->map;
	bool followed;

	if (!route_map_init(map, survey) || !route_tree_init(&analysis->tree, map) ||
	    !route_waits_init(&analysis->waits, map, 1))
		return false;
	analysis->loads = ml_arena_alloc(&map->arena, map->channel_count, sizeof(uint64_t));
	analysis->worst = ml_arena_alloc(&map->arena, map->switch_count, sizeof(uint8_t));
	if (!analysis->loads || !analysis->worst)
		return false;

	count_nodes(analysis);
	analysis->faults = (struct route_faults){ .map = map, .report = analysis->report };
	route_faults_add_islands(&analysis->faults);
	followed = follow_all_paths(analysis);
	if (!route_faults_finish(&analysis->faults) || !followed)
		return false;
	find_busiest(analysis);
	return credit_judge(map, &analysis->tree, &analysis->waits, analysis->report);
}

int routes_analyse(const struct survey *survey, struct routes_report *report,
		   struct ml_error *error)
{
	struct analysis analysis = { .report = report };
	bool done;

	*report = (struct routes_report){ 0 };
	done = analyse(&analysis, survey);
	ml_progress_clear();
	route_waits_free(&analysis.waits);
	route_map_free(&analysis.map);
	return done ? 0 : ml_fail(error, "out of memory");
}

void routes_report_free(struct routes_report *report)
{
	ml_arena_free(&report->arena);
}
