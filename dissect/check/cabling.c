// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/check/cabling.h"

#include <stdlib.h>

static struct cabling_vertex *vertex_of(struct cabling *cabling, const struct known_node *node)
{
	struct cabling_vertex *vertex = cabling_find_vertex(cabling, node->entry.key);

	if (vertex)
		return vertex;
	vertex = ml_table_add(&cabling->vertices, node->entry.key);
	vertex->node = node;
	vertex->distance = NO_DISTANCE;
	vertex->index = cabling->vertices.count - 1;
	return vertex;
}

static struct cabling_edge *add_edge(struct cabling *cabling, const struct known_port *port,
				     const struct known_node *from, const struct known_node *to)
{
	struct cabling_edge *edge = ml_table_add(&cabling->edges, port->entry.key);

	edge->port = port;
	edge->from = vertex_of(cabling, from);
	edge->to = vertex_of(cabling, to);
	edge->next = edge->from->edges;
	edge->index = cabling->edges.count - 1;
	edge->from->edges = edge;
	return edge;
}

static void add_cable(struct cabling *cabling, const struct known_port *port,
		      const struct known_port *peer)
{
	const struct known_node *near = known_node_by_key(cabling->nodes, port->node);
	const struct known_node *far = known_node_by_key(cabling->nodes, peer->node);
	struct cabling_edge *edge;

	if (!near || !far)
		return;
	edge = add_edge(cabling, port, near, far);
	edge->back = add_edge(cabling, peer, far, near);
	edge->back->back = edge;
}

size_t cabling_walk(const struct cabling *cabling, struct cabling_vertex **queue, size_t count,
		    cabling_step *step, void *context)
{
	for (size_t i = 0; i < count; i++) {
		if (!cabling_forwards(cabling, queue[i]))
			continue;
		cabling_for_each_edge(edge, queue[i]) {
			if (step(context, edge))
				queue[count++] = edge->to;
		}
	}
	return count;
}

static bool measure_distance(void *context, struct cabling_edge *edge)
{
	(void)context;
	if (edge->to->distance == edge->from->distance + 1)
		edge->to->only_way_in = NULL;
	if (edge->to->distance != NO_DISTANCE)
		return false;
	edge->to->distance = edge->from->distance + 1;
	edge->to->only_way_in = edge;
	return true;
}

int cabling_build(struct cabling *cabling, const struct known_ports *ports,
		  const struct known_nodes *nodes, uint64_t origin)
{
	cabling->nodes = nodes;
	cabling->vertices = (struct ml_table){ .entry_size = sizeof(struct cabling_vertex),
					       .limit = ML_NO_LIMIT };
	cabling->edges = (struct ml_table){ .entry_size = sizeof(struct cabling_edge),
					    .limit = ML_NO_LIMIT };
	if (ml_table_init(&cabling->vertices) || ml_table_init(&cabling->edges))
		return -1;
	known_ports_for_each(port, ports) {
		const struct known_port *peer = known_ports_peer(ports, port);

		if (peer && port->entry.key < peer->entry.key)
			add_cable(cabling, port, peer);
	}
	cabling->by_distance = calloc(cabling->vertices.count + 1, sizeof(struct cabling_vertex *));
	if (!cabling->by_distance || cabling->vertices.forgotten || cabling->edges.forgotten)
		return -1;
	cabling->origin = cabling_find_vertex(cabling, origin);
	if (!cabling->origin)
		return 0;
	cabling->origin->distance = 0;
	cabling->by_distance[0] = cabling->origin;
	cabling->reached = cabling_walk(cabling, cabling->by_distance, 1, measure_distance, NULL);
	return 0;
}

void cabling_free(struct cabling *cabling)
{
	ml_table_destroy(&cabling->vertices);
	ml_table_destroy(&cabling->edges);
	free(cabling->by_distance);
}

static size_t directed_route(const struct cabling *cabling, struct place place,
			     const struct cabling_edge *route[PLACE_MAX_PATH])
{
	size_t length = 0;

	while (place.kind == PLACE_PATH && place.hops) {
		unsigned int exit = place_exit(&place);
		const struct known_node *node;

		place = place_before(&place);
		node = known_node_at(cabling->nodes, &place);
		route[length] = node ? cabling_find_edge(cabling, node->entry.key, exit) : NULL;
		if (route[length])
			length++;
	}
	return length;
}

size_t cabling_route(const struct cabling *cabling, const struct place *place, uint64_t node,
		     const struct cabling_edge *route[PLACE_MAX_PATH])
{
	const struct cabling_vertex *vertex = cabling_find_vertex(cabling, node);
	size_t length = 0;

	if (place->kind == PLACE_PATH)
		return directed_route(cabling, *place, route);
	if (!vertex || vertex == cabling->origin || vertex->distance == NO_DISTANCE)
		return 0;
	for (; vertex->only_way_in && length < PLACE_MAX_PATH - 1; vertex = route[length++]->from)
		route[length] = vertex->only_way_in;
	/* Wherever the ways part, they share the cable of a requester that has only one. */
	if (vertex != cabling->origin && !cabling->origin->edges->next)
		route[length++] = cabling->origin->edges;
	return length;
}

struct suspect cabling_last_exit(const struct cabling *cabling, const struct place *place)
{
	struct place before;

	if (place->kind != PLACE_PATH || !place->hops)
		return (struct suspect){ 0 };
	before = place_before(place);
	return suspect_at(NULL, known_node_at(cabling->nodes, &before), place_exit(place));
}

const struct cabling_vertex *cabling_target(const struct cabling *cabling,
					    const struct open_request *request)
{
	const struct suspect exit = cabling_last_exit(cabling, &request->target.place);
	const struct cabling_edge *edge = cabling_find_edge(cabling, exit.node, exit.port);
	const struct known_node *node = known_node_at(cabling->nodes, &request->target.place);

	if (edge)
		return edge->to;
	return cabling_find_vertex(cabling, request->node)
		       ?: cabling_find_vertex(cabling, node ? node->entry.key : 0);
}
