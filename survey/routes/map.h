/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The switches, cables and hosts of a survey, in arrays that are quick to walk. */
#ifndef MADLAB_SURVEY_ROUTES_MAP_H
#define MADLAB_SURVEY_ROUTES_MAP_H

#include "survey/routes/routes.h"

#define ROUTE_NONE UINT32_MAX

/* A port of a switch, as a way out. */
struct route_channel {
	const struct survey_port *port;
	uint32_t to; /* the switch that its working link leads to, or ROUTE_NONE */
	uint8_t number;
	uint8_t end; /* what route_map_cross() says of it */
};

struct route_switch {
	const struct survey_node *node;
	uint32_t first_channel; /* that of port 0 */
	uint32_t first_host, host_count;
	uint32_t island;
	uint8_t port_count;
};

struct route_host {
	const struct survey_port *port;
	uint32_t leaf; /* the switch that it is cabled to */
};

/* Switches that working links join. */
struct route_island {
	uint32_t first_leaf, leaf_count; /* in route_map.leaves */
	uint32_t host_count;
	uint32_t subnet; /* the same for islands that any cable joins */
};

struct route_map {
	struct ml_arena arena;
	const struct survey *survey;
	struct route_switch *switches;
	struct route_channel *channels;
	struct route_host *hosts; /* by switch, then port */
	struct route_island *islands;
	uint32_t *leaves;	  /* the switches that have hosts, by island */
	uint32_t *switch_of_node; /* by survey_node.index */
	uint32_t *queue;	  /* room for searches */
	uint32_t switch_count, channel_count, host_count, island_count;
	uint8_t most_ports;
	uint8_t lmc; /* of all hosts, if only the tables tell it */
	bool has_active_link;
};

/* False if there is no memory. Free the map in either case. */
bool route_map_init(struct route_map *map, const struct survey *survey);
void route_map_free(struct route_map *map);

/* What becomes of a packet that leaves by @port: ROUTE_DELIVERED if it reaches the peer. */
enum route_end route_map_cross(const struct route_map *map, const struct survey_port *port);

bool route_map_is_host(const struct route_map *map, const struct survey_port *port);

/* Fills in the fewest links from each switch to @target; ROUTE_NONE for other islands. */
void route_map_distances(const struct route_map *map, uint32_t target, uint32_t *distances);

#define route_for_each_channel(channel_, map, switch_)                                          \
	for (const struct route_channel *channel_ = &(map)->channels[(switch_)->first_channel]; \
	     channel_ <= &(map)->channels[(switch_)->first_channel + (switch_)->port_count];    \
	     channel_++)

/* One past the last LID of an end port. */
static inline unsigned int route_lids_end(const struct route_map *map,
					  const struct survey_port *port)
{
	unsigned int lmc = survey_is_switch(port->node) ? port->lmc : MAX(port->lmc, map->lmc);

	return MIN(port->lid + (1U << lmc), ML_LID_MAX_UNICAST + 1U);
}

/* What one switch does with a packet. */
struct route_step {
	uint32_t channel;   /* the way out; port 0 if there is none */
	uint32_t next;	    /* the next switch, or ROUTE_NONE */
	enum route_end end; /* where there is no next switch */
};

static inline struct route_step route_map_step(const struct route_map *map, uint32_t index,
					       const struct survey_port *destination,
					       unsigned int lid)
{
	const struct route_switch *at = &map->switches[index];
	struct route_step step = { at->first_channel, ROUTE_NONE, ROUTE_UNKNOWN };
	unsigned int number = survey_route(at->node, lid);
	const struct route_channel *channel;

	if (number > at->port_count) {
		if (number == SURVEY_NO_ROUTE)
			step.end = ROUTE_NO_ENTRY;
		else if (number != SURVEY_ROUTE_UNKNOWN && !at->node->is_inferred)
			step.end = ROUTE_DEAD_PORT;
		return step;
	}
	step.channel += number;
	channel = &map->channels[step.channel];
	step.next = channel->to;
	step.end = channel->end;
	if (step.next == ROUTE_NONE && step.end == ROUTE_DELIVERED &&
	    (number ? channel->port->peer : channel->port) != destination)
		step.end = ROUTE_MISDELIVERED;
	return step;
}

#endif
