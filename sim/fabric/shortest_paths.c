// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * The built-in manager's routes between switches, over the links that it saw in its last sweep.
 * The ways to a switch are worked out when a packet first heads there, so a start costs nothing.
 */
#include <stdlib.h>

#include "sim/fabric/route.h"

/* The ways to one switch. */
struct routes {
	uint32_t epoch;
	uint8_t exit[]; /* by switch index */
};

struct edge {
	uint16_t neighbour;
	uint8_t way_back; /* the neighbour's port */
};

/* The links between switches, packed so that a search stays in the cache. One allocation. */
struct switch_graph {
	uint32_t epoch;
	const struct switch_state *searched; /* the target that @exit leads to */
	uint32_t *first_edge;		     /* by switch index, and one more */
	struct edge *edges;
	uint16_t *queue;
	uint8_t *exit;
};

static struct switch_graph *new_graph(size_t switches, size_t edges)
{
	struct switch_graph *graph =
		calloc(1, sizeof(*graph) + (switches + 1) * sizeof(uint32_t) +
				  edges * sizeof(struct edge) + switches * (sizeof(uint16_t) + 1));

	if (!graph)
		return NULL;
	graph->first_edge = (uint32_t *)(graph + 1);
	graph->edges = (struct edge *)(graph->first_edge + switches + 1);
	graph->queue = (uint16_t *)(graph->edges + edges);
	graph->exit = (uint8_t *)(graph->queue + switches);
	return graph;
}

static struct switch_graph *current_graph(struct fabric *fabric, uint32_t epoch)
{
	const struct fabric_header *header = fabric->header;
	struct switch_graph *graph;
	uint32_t count = 0;

	if (!fabric->graph)
		fabric->graph = new_graph(header->switch_count, header->port_count);
	graph = fabric->graph;
	if (!graph || graph->epoch == epoch)
		return graph;

	for_each_node(node, fabric) {
		if (!node_is_switch(node))
			continue;
		graph->first_edge[switch_state(fabric, node)->index] = count;
		for_each_port(port, node) {
			const struct port *peer = fabric_at(fabric, port->routed_peer);

			if (peer && node_is_switch(port_node(peer))) {
				graph->edges[count++] = (struct edge){
					(uint16_t)switch_state(fabric, port_node(peer))->index,
					peer->number
				};
			}
		}
	}
	graph->first_edge[header->switch_count] = count;
	graph->epoch = epoch;
	graph->searched = NULL;
	return graph;
}

/* Each target starts at another of the edges, which spreads the routes over parallel paths. */
static void search(struct switch_graph *graph, uint32_t switches, uint32_t target)
{
	uint32_t found = 1;

	memset(graph->exit, NO_ROUTE, switches);
	graph->exit[target] = 0;
	graph->queue[0] = (uint16_t)target;
	for (uint32_t next = 0; next < found && found < switches; next++) {
		uint32_t first = graph->first_edge[graph->queue[next]];
		uint32_t degree = graph->first_edge[graph->queue[next] + 1] - first;
		uint32_t at = degree ? target % degree : 0;

		for (uint32_t left = degree; left; left--, at = at + 1 < degree ? at + 1 : 0) {
			struct edge edge = graph->edges[first + at];

			if (graph->exit[edge.neighbour] == NO_ROUTE) {
				graph->exit[edge.neighbour] = edge.way_back;
				graph->queue[found++] = edge.neighbour;
			}
		}
	}
}

static void share(struct fabric *fabric, struct switch_state *target,
		  const struct switch_graph *graph)
{
	uint32_t switches = fabric->header->switch_count;
	struct routes *routes = fabric_at(fabric, target->routes_here);

	if (graph->epoch != __atomic_load_n(&fabric->header->route_epoch, __ATOMIC_ACQUIRE))
		return;
	if (!routes)
		routes = fabric_alloc(fabric, sizeof(*routes) + switches);
	if (!routes)
		return;
	memcpy(routes->exit, graph->exit, switches);
	__atomic_store_n(&routes->epoch, graph->epoch, __ATOMIC_RELEASE);
	__atomic_store_n(&target->routes_here, fabric_ref(fabric, routes), __ATOMIC_RELEASE);
}

static __attribute__((noinline)) const uint8_t *
work_out(struct fabric *fabric, struct switch_state *target, uint32_t epoch)
{
	struct switch_graph *graph = current_graph(fabric, epoch);
	struct mutex *lock = &fabric->header->routes_lock;

	if (!graph)
		return NULL;
	if (graph->searched == target)
		return graph->exit;
	search(graph, fabric->header->switch_count, target->index);
	graph->searched = target;
	/* Sharing the result only saves others the work, so it is not worth a wait. */
	if (mutex_timedlock(fabric, lock, 0) != MUTEX_BUSY) {
		share(fabric, target, graph);
		mutex_unlock(lock);
	}
	return graph->exit;
}

unsigned int shortest_path_exit(struct fabric *fabric, const struct node *from,
				const struct node *to)
{
	uint32_t epoch = __atomic_load_n(&fabric->header->route_epoch, __ATOMIC_ACQUIRE);
	struct switch_state *target = switch_state(fabric, to);
	const struct routes *routes = fabric_at(fabric, target->routes_here);
	const uint8_t *exit = routes && __atomic_load_n(&routes->epoch, __ATOMIC_ACQUIRE) == epoch
				      ? routes->exit
				      : work_out(fabric, target, epoch);

	return exit ? exit[switch_state(fabric, from)->index] : NO_ROUTE;
}
