// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/report/graph.h"

#include <stdlib.h>

bool graph_leads_to_host(const struct survey_port *port)
{
	return port->peer && survey_is_switch(port->node) && !survey_is_switch(port->peer->node);
}

int vertex_by_guid(const struct graph_vertex *a, const struct graph_vertex *b)
{
	return ML_COMPARE(a->node->guid, b->node->guid)
		       ?: ML_COMPARE(a->node->index, b->node->index);
}

int vertex_by_name(const struct graph_vertex *a, const struct graph_vertex *b)
{
	char a_name[GUID_NAME_SIZE], b_name[GUID_NAME_SIZE];

	return strverscmp(survey_node_name(a->node, a_name), survey_node_name(b->node, b_name))
		       ?: vertex_by_guid(a, b);
}

static int compare(const void *a, const void *b, void *context)
{
	vertex_order **order = context;

	return (*order)(*(struct graph_vertex *const *)a, *(struct graph_vertex *const *)b);
}

void graph_sort(struct graph *graph, vertex_order *order)
{
	qsort_r(graph->vertices, graph->count, sizeof(struct graph_vertex *), compare, &order);
}

bool vertex_has_neighbour(const struct graph_vertex *vertex, const struct graph_vertex *other)
{
	for (unsigned int i = 0; i < vertex->degree; i++) {
		if (vertex->neighbours[i] == other)
			return true;
	}
	return false;
}

static int add_node(struct graph *graph, const struct survey_node *node)
{
	bool is_cabled = false;
	struct graph_vertex *vertex;

	survey_for_each_port(port, node) {
		if (port->peer && graph_leads_to_host(port->peer))
			return 0;
		is_cabled |= port->peer != NULL;
	}
	if (!is_cabled) {
		graph->uncabled++;
		return 0;
	}
	vertex = ml_arena_alloc(&graph->arena, 1, sizeof(*vertex));
	if (!vertex)
		return -1;
	vertex->node = node;
	vertex->neighbours =
		ml_arena_alloc(&graph->arena, node->port_count + 1, sizeof(struct graph_vertex *));
	graph->vertices[graph->count++] = vertex;
	graph->by_node[node->index] = vertex;
	return vertex->neighbours ? 0 : -1;
}

static void add_cables(struct graph *graph, struct graph_vertex *vertex)
{
	survey_for_each_port(port, vertex->node) {
		struct graph_vertex *other =
			port->peer ? graph->by_node[port->peer->node->index] : NULL;

		vertex->host_count += graph_leads_to_host(port);
		if (!other || other == vertex || vertex_has_neighbour(vertex, other))
			continue;
		vertex->neighbours[vertex->degree++] = other;
		graph->link_count += vertex->node->index < other->node->index;
	}
	graph->most_hosts = MAX(graph->most_hosts, vertex->host_count);
}

int graph_build(struct graph *graph, const struct survey *survey)
{
	const size_t room = survey->node_count + 1;

	graph->vertices = ml_arena_alloc(&graph->arena, room, sizeof(struct graph_vertex *));
	graph->by_node = ml_arena_alloc(&graph->arena, room, sizeof(struct graph_vertex *));
	if (!graph->vertices || !graph->by_node)
		return -1;
	survey_for_each_node(node, survey) {
		if (add_node(graph, node))
			return -1;
	}
	for (unsigned int i = 0; i < graph->count; i++)
		add_cables(graph, graph->vertices[i]);
	graph_sort(graph, vertex_by_name);
	return 0;
}

void graph_free(struct graph *graph)
{
	ml_arena_free(&graph->arena);
}
