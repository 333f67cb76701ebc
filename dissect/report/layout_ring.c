// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * The switches in a circle, with their hosts outside and their cables inside. Those that are all
 * cabled to each other, as a dragonfly's groups are, stay together.
 */
#include <math.h>

#include "dissect/report/layout.h"

#define MIN_RADIUS 110.0

/* A global link of a dragonfly has ends with no neighbour in common, or hardly one. */
static bool are_in_one_group(const struct graph_vertex *vertex, const struct graph_vertex *other)
{
	unsigned int shared = 0;

	vertex_for_each_neighbour(third, vertex)
		shared += vertex_has_neighbour(other, third);
	return shared > vertex->degree / 4;
}

/* Returns how many groups have more than one member. */
static unsigned int find_groups(const struct graph *graph)
{
	unsigned int groups = 0;

	for (unsigned int i = 0; i < graph->count; i++) {
		graph->vertices[i]->group = 0;
		graph->vertices[i]->level = 0;
	}
	for (unsigned int i = 0; i < graph->count; i++) {
		struct graph_vertex *vertex = graph->vertices[i];

		if (vertex->group)
			continue;
		vertex_for_each_neighbour(other, vertex) {
			if (other->group || !are_in_one_group(vertex, other))
				continue;
			if (!vertex->group)
				vertex->group = ++groups;
			other->group = vertex->group;
		}
	}
	return groups;
}

static int by_group(const struct graph_vertex *a, const struct graph_vertex *b)
{
	return ML_COMPARE(a->group, b->group) ?: vertex_by_name(a, b);
}

void layout_as_ring(struct layout *layout, struct graph *graph)
{
	const struct graph_vertex box = { .width = BOX_THICKNESS };
	unsigned int slots, slot = 0;
	double inner_radius, radius, outer_radius;

	graph_sort(graph, vertex_by_name);
	slots = graph->count + find_groups(graph);
	graph_sort(graph, by_group);
	inner_radius = MAX(MIN_RADIUS, slots * UPRIGHT_PITCH / (2 * M_PI));
	radius = inner_radius + BOX_LENGTH / 2;
	outer_radius =
		inner_radius + BOX_LENGTH + layout_hosts_height(layout, &box, graph->most_hosts);
	layout->shape = LAYOUT_SHAPE_RING;
	layout->height = 2 * (outer_radius + PAGE_MARGIN);
	/* The margins at the sides keep the circle from being taller than a screen. */
	layout->width = MAX(PAGE_WIDTH, 1.25 * layout->height);
	for (unsigned int i = 0; i < graph->count; i++) {
		struct graph_vertex *vertex = graph->vertices[i];

		if (i && vertex->group != graph->vertices[i - 1]->group)
			slot++;
		vertex->angle = M_PI + 2 * M_PI * slot / slots;
		vertex->width = BOX_THICKNESS;
		vertex->height = BOX_LENGTH;
		vertex->x = layout->width / 2 - radius * sin(vertex->angle);
		vertex->y = layout->height / 2 + radius * cos(vertex->angle);
		slot++;
	}
}
