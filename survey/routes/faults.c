// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "survey/routes/faults.h"

#include <stdlib.h>

struct fault_entry {
	struct route_fault fault;
	struct fault_entry *older;
	uint32_t generation; /* of the last tree that added to it */
};

/* @place tells faults of one cause apart. A new entry has no paths. NULL if there is no memory. */
static struct fault_entry *find_entry(struct route_faults *faults, enum route_end cause,
				      uint32_t place)
{
	uint64_t key = (uint64_t)place << 8 | cause;
	struct fault_entry *entry = ml_index_find(&faults->causes, key);

	if (entry)
		return entry;
	entry = ml_arena_alloc(&faults->map->arena, 1, sizeof(*entry));
	if (!entry || !ml_index_add(&faults->causes, key, entry)) {
		faults->out_of_memory = true;
		return NULL;
	}
	entry->fault.cause = cause;
	entry->older = faults->newest;
	faults->newest = entry;
	faults->report->fault_count++;
	return entry;
}

static void list_loop(struct route_faults *faults, const struct route_tree *tree,
		      struct route_fault *fault)
{
	const struct route_map *map = faults->map;
	uint32_t first = map->switch_of_node[fault->port->node->index], at = first;
	size_t length = 0;

	do {
		length++;
		at = tree->branches[at].next;
	} while (at != first);
	fault->loop = ml_arena_alloc(&faults->report->arena, length, sizeof(*fault->loop));
	if (!fault->loop) {
		faults->out_of_memory = true;
		return;
	}
	for (; fault->loop_length < length; at = tree->branches[at].next)
		fault->loop[fault->loop_length++].port =
			map->channels[tree->branches[at].channel].port;
}

/* Then the LID is to blame, and not each of the switches. */
static bool is_mostly_unrouted(const struct route_tree *tree)
{
	uint32_t known = 0, without = 0;

	for (uint32_t i = 0; i < tree->count; i++) {
		const struct route_branch *branch = &tree->branches[tree->order[i]];

		known += branch->next != ROUTE_NONE || branch->end != ROUTE_UNKNOWN;
		without += branch->next == ROUTE_NONE && branch->end == ROUTE_NO_ENTRY;
	}
	return without > 1 && without > known / 2;
}

static const struct survey_port *other_host(const struct route_map *map, uint32_t leaf,
					    const struct route_host *destination)
{
	const struct route_host *host = &map->hosts[map->switches[leaf].first_host];

	return host->port == destination->port ? host[1].port : host->port;
}

void route_faults_add_tree(struct route_faults *faults, const struct route_tree *tree,
			   const struct route_host *destination, unsigned int lid)
{
	const struct route_map *map = faults->map;
	bool is_unrouted = is_mostly_unrouted(tree);

	for (uint32_t i = 0; i < tree->count; i++) {
		const struct route_branch *branch = &tree->branches[tree->order[i]];
		bool blames_lid = is_unrouted && branch->end == ROUTE_NO_ENTRY;
		struct fault_entry *entry;
		struct route_fault *fault;

		if (!branch->sources || branch->end <= ROUTE_UNKNOWN)
			continue;
		if (blames_lid)
			entry = find_entry(faults, ROUTE_UNROUTED, destination->leaf);
		else
			entry = find_entry(faults, branch->end, branch->last_channel);
		if (!entry)
			return;
		fault = &entry->fault;
		if (!fault->paths) {
			fault->port = blames_lid ? destination->port
						 : map->channels[branch->last_channel].port;
			fault->source = other_host(map, tree->order[i], destination);
			fault->destination = destination->port;
			fault->lid = lid;
			if (fault->cause == ROUTE_LOOP)
				list_loop(faults, tree, fault);
		}
		fault->paths += branch->sources;
		fault->lid_count += entry->generation != tree->generation;
		entry->generation = tree->generation;
	}
}

struct subnet_tally {
	const struct route_island *largest;
	uint64_t hosts; /* of the islands that were counted */
};

static const struct survey_port *first_host(const struct route_map *map,
					    const struct route_island *island)
{
	return map->hosts[map->switches[map->leaves[island->first_leaf]].first_host].port;
}

static uint32_t island_of(const struct route_map *map, const struct survey_node *node)
{
	return map->switches[map->switch_of_node[node->index]].island;
}

/* @border is a port of the island, whose cable leads out of it. */
static void add_island(struct route_faults *faults, struct subnet_tally *subnet, uint32_t index,
		       const struct survey_port *border)
{
	const struct route_island *island = &faults->map->islands[index];
	struct fault_entry *entry = find_entry(faults, ROUTE_CUT_OFF, index);
	struct route_fault *fault;

	if (!entry || entry->fault.paths)
		return;
	fault = &entry->fault;
	fault->port = border->peer;
	fault->paths = 2 * subnet->hosts * island->host_count;
	fault->lid_count = island->host_count;
	fault->source = first_host(faults->map, subnet->largest);
	fault->destination = first_host(faults->map, island);
	fault->lid = fault->destination->lid;
	subnet->hosts += island->host_count;
	faults->report->pairs += fault->paths;
	faults->report->unreachable_pairs += fault->paths;
}

void route_faults_add_islands(struct route_faults *faults)
{
	struct route_map *map = faults->map;
	struct subnet_tally *subnets =
		ml_arena_alloc(&map->arena, map->island_count, sizeof(*subnets));

	if (!subnets) {
		faults->out_of_memory = true;
		return;
	}
	for (uint32_t i = 0; i < map->island_count; i++) {
		const struct route_island *island = &map->islands[i];
		struct subnet_tally *subnet = &subnets[island->subnet];

		if (island->host_count <= subnet->hosts)
			continue;
		faults->report->subnets += !subnet->largest;
		*subnet = (struct subnet_tally){ island, island->host_count };
	}
	for (uint32_t i = 0; i < map->channel_count; i++) {
		const struct survey_port *port = map->channels[i].port;
		uint32_t index = island_of(map, port->node);
		const struct route_island *island = &map->islands[index];

		if (port->peer && survey_is_switch(port->peer->node) &&
		    island_of(map, port->peer->node) != index && island->host_count &&
		    island != subnets[island->subnet].largest)
			add_island(faults, &subnets[island->subnet], index, port);
	}
}

static int compare_faults(const void *left, const void *right)
{
	const struct route_fault *a = left, *b = right;

	if (a->paths != b->paths)
		return ML_COMPARE(b->paths, a->paths);
	if (a->port->node != b->port->node)
		return ML_COMPARE(a->port->node->index, b->port->node->index);
	if (a->port != b->port)
		return ML_COMPARE(a->port->number, b->port->number);
	return ML_COMPARE(a->cause, b->cause);
}

bool route_faults_finish(struct route_faults *faults)
{
	struct routes_report *report = faults->report;
	size_t count = 0;

	ml_index_free(&faults->causes);
	report->faults =
		ml_arena_alloc(&report->arena, report->fault_count, sizeof(*report->faults));
	if (!report->faults || faults->out_of_memory)
		return false;
	for (const struct fault_entry *entry = faults->newest; entry; entry = entry->older)
		report->faults[count++] = entry->fault;
	qsort(report->faults, count, sizeof(*report->faults), compare_faults);
	return true;
}
