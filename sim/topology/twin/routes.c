// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Lays the forwarding tables that were seen over the built-in manager's. */
#include <inttypes.h>
#include <sys/param.h>

#include "sim/fabric/route.h"
#include "sim/topology/twin/internal.h"

/* No port will have a higher LID, even once the manager has assigned the open ones from 1. */
static unsigned int highest_lid(const struct fabric *fabric)
{
	unsigned int highest = 0, count = 0;

	for_each_node(node, fabric) {
		for_each_port(port, node) {
			unsigned int lids = 1U << port_get(port, PortInfo_LMC);

			if (end_port(port) != port)
				break;
			highest = MAX(highest, port_get(port, PortInfo_LID) + lids - 1);
			count += 2 * lids - 1; /* with the gap that aligns them */
		}
	}
	return MIN(MAX(highest, count), ML_LID_MAX_UNICAST);
}

static bool give_table(struct fabric *fabric, struct node *sw, const struct survey_node *seen,
		       unsigned int highest)
{
	for (unsigned int lid = 1; lid <= ML_LID_MAX_UNICAST; lid++) {
		unsigned int port = survey_route(seen, lid);

		if (lid > highest && !seen->routes->blocks[lid / SURVEY_BLOCK_LIDS])
			lid |= SURVEY_BLOCK_LIDS - 1;
		else if (port == SURVEY_ROUTE_UNKNOWN || (port == SURVEY_NO_ROUTE && lid > highest))
			continue;
		else if (!route_give(fabric, sw, lid, port))
			return false;
	}
	return true;
}

/* A LinearFDBTop alone may be from before the manager's first sweep. */
static bool has_entries(const struct survey_node *seen)
{
	for (unsigned int block = 0; seen->routes && block < SURVEY_ROUTE_BLOCKS; block++) {
		if (seen->routes->blocks[block])
			return survey_is_switch(seen);
	}
	return false;
}

bool twin_set_routes(const struct twin *twin)
{
	unsigned int highest = highest_lid(twin->fabric);

	survey_for_each_node(seen, twin->survey) {
		if (twin->nodes[seen->index] && has_entries(seen) &&
		    !give_table(twin->fabric, twin->nodes[seen->index], seen, highest))
			return false;
	}
	return true;
}

struct switches {
	struct ml_index by_guid, by_name;
	struct ml_arena descriptions;
};

static bool index_switches(struct switches *switches, const struct loader *loader)
{
	for_each_node(node, loader->fabric) {
		char *description;

		if (!node_is_switch(node))
			continue;
		if (!ml_index_add(&switches->by_guid, node->guid, node))
			return false;
		if (loader->origins[node->index].guid_is_stated)
			continue;
		description = ml_arena_text(&switches->descriptions, node->description,
					    sizeof(node->description));
		if (!description || !ml_index_add_name(&switches->by_name, description, node))
			return false;
	}
	return true;
}

static int lay_tables(const struct loader *loader, const struct survey *survey,
		      const struct switches *switches)
{
	unsigned int highest = highest_lid(loader->fabric), laid = 0;

	survey_for_each_node(seen, survey) {
		struct node *sw = ml_index_find(&switches->by_guid, seen->guid);

		if (!has_entries(seen))
			continue;
		if (!sw && seen->description)
			sw = ml_index_find_name(&switches->by_name, seen->description);
		if (!sw) {
			twin_warn_of_stray_table(loader->log, seen);
			continue;
		}
		if (sw->guid != seen->guid && !laid && !port_get(&sw->ports[0], PortInfo_LID))
			ml_log_warn(
				loader->log, 0,
				"the fabric leaves its LIDs open; assumed that the tables use the built-in manager's");
		if (!give_table(loader->fabric, sw, seen, highest))
			return fabric_fail_no_room(loader->fabric, loader->log->error);
		laid++;
	}
	ml_log_finish(loader->log);
	return laid ? 0 : ml_log_fail(loader->log, 0, "no table is of a switch of the fabric");
}

int twin_lay_routes(const struct loader *loader, const struct survey *survey)
{
	struct switches switches = { 0 };
	int status;

	if (index_switches(&switches, loader))
		status = lay_tables(loader, survey, &switches);
	else
		status = ml_log_fail(loader->log, 0, "out of memory");
	ml_index_free(&switches.by_guid);
	ml_index_free(&switches.by_name);
	ml_arena_free(&switches.descriptions);
	return status;
}

void twin_warn_of_stray_table(struct ml_log *log, const struct survey_node *seen)
{
	ml_log_warn(log, 0,
		    "left out the table of 0x%016" PRIx64
		    ", a switch that no source has cables for",
		    seen->guid);
}
