// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* A fat tree: a row for each level, with the leaves at the bottom and each pod kept together. */
#include <limits.h>
#include <math.h>

#include "dissect/report/layout.h"

#define NO_LEVEL UINT_MAX
#define MAX_LEVELS 6
#define MIN_FLAT_PITCH 76.0
#define MAX_NAMED_HOSTS 8
#define FEW_HOSTS 2

/* The gap grows with the drawing, to show when it is shrunk, yet stay bearable at full size. */
#define LEVEL_GAP 110.0
#define GAP_GROWTH 0.7

/* A true level has at least one switch for this many of the level below. */
#define MAX_TAPER 6

/* Any switch may have an aggregation node, and a spine may have the host that runs the manager. */
static bool is_leaf(const struct graph *graph, const struct graph_vertex *vertex)
{
	if (vertex->host_count <= FEW_HOSTS && vertex->host_count * 4 <= graph->most_hosts)
		return false;
	vertex_for_each_neighbour(other, vertex) {
		if (other->host_count > vertex->host_count)
			return false;
	}
	return true;
}

static void spread_level(const struct graph *graph, unsigned int level)
{
	for (unsigned int i = 0; i < graph->count; i++) {
		if (graph->vertices[i]->level != level)
			continue;
		vertex_for_each_neighbour(other, graph->vertices[i])
			other->level = MIN(other->level, level + 1);
	}
}

/* A leaf with few hosts or none looks like a core, but has the very spines of another leaf. */
static bool is_empty_leaf(const struct graph_vertex *vertex)
{
	vertex_for_each_neighbour(sibling, vertex->neighbours[0]) {
		unsigned int shared = 0;

		if (sibling->level != 0)
			continue;
		while (shared < vertex->degree &&
		       vertex_has_neighbour(sibling, vertex->neighbours[shared]))
			shared++;
		if (shared == vertex->degree)
			return true;
	}
	return false;
}

/* A pod without hosts is reached only by way of the cores, so it seems to stand on top of them. */
static void fold_down_empty_pods(const struct graph *graph)
{
	unsigned int counts[MAX_LEVELS] = { 0 }, top = 2;

	for (unsigned int i = 0; i < graph->count; i++)
		counts[graph->vertices[i]->level]++;
	while (top + 1 < MAX_LEVELS && counts[top + 1] * MAX_TAPER >= counts[top])
		top++;
	for (unsigned int i = 0; i < graph->count; i++) {
		struct graph_vertex *vertex = graph->vertices[i];

		if (vertex->level > top && vertex->level <= 2 * top)
			vertex->level = 2 * top - vertex->level;
	}
}

/* False if the levels make no tree. */
static bool find_levels(const struct graph *graph)
{
	unsigned int ends_within_level = 0;

	for (unsigned int i = 0; i < graph->count; i++) {
		struct graph_vertex *vertex = graph->vertices[i];

		vertex->level = is_leaf(graph, vertex) || graph->count <= 2 ? 0 : NO_LEVEL;
	}
	for (unsigned int level = 0; level < MAX_LEVELS - 1; level++)
		spread_level(graph, level);
	for (unsigned int i = 0; i < graph->count; i++) {
		struct graph_vertex *vertex = graph->vertices[i];

		if (vertex->level == NO_LEVEL)
			return false;
		vertex_for_each_neighbour(other, vertex)
			ends_within_level += other->level == vertex->level;
	}
	if (graph->count > 2 && ends_within_level > graph->link_count / 2)
		return false;
	for (unsigned int i = 0; i < graph->count; i++) {
		if (graph->vertices[i]->level == 2 && is_empty_leaf(graph->vertices[i]))
			graph->vertices[i]->level = 0;
	}
	fold_down_empty_pods(graph);
	return true;
}

/* A pod is what hangs together in the two lowest levels. They count from 1, in order of name. */
static bool find_pods(struct graph *graph)
{
	struct graph_vertex **stack =
		ml_arena_alloc(&graph->arena, graph->count, sizeof(struct graph_vertex *));
	unsigned int pods = 0, depth = 0;

	if (!stack)
		return false;
	for (unsigned int i = 0; i < graph->count; i++) {
		if (graph->vertices[i]->level != 0 || graph->vertices[i]->group)
			continue;
		graph->vertices[i]->group = ++pods;
		stack[depth++] = graph->vertices[i];
		while (depth) {
			const struct graph_vertex *vertex = stack[--depth];

			vertex_for_each_neighbour(other, vertex) {
				if (other->level > 1 || other->group)
					continue;
				other->group = pods;
				stack[depth++] = other;
			}
		}
	}
	return true;
}

static int top_level_first(const struct graph_vertex *a, const struct graph_vertex *b)
{
	return ML_COMPARE(b->level, a->level) ?: ML_COMPARE(a->group, b->group) ?: vertex_by_name(a, b);
}

struct level_row {
	struct graph_vertex **vertices;
	unsigned int count;
	unsigned int slots; /* one for each vertex, and one between two pods */
};

static struct level_row row_at(const struct graph *graph, unsigned int first)
{
	struct level_row row = { .vertices = &graph->vertices[first], .count = 1, .slots = 1 };

	for (; first + row.count < graph->count; row.count++) {
		const struct graph_vertex *vertex = row.vertices[row.count];
		const struct graph_vertex *before = row.vertices[row.count - 1];

		if (vertex->level != before->level)
			break;
		row.slots += vertex->group == before->group ? 1 : 2;
	}
	return row;
}

/* Returns the bottom of the row, with its hosts. */
static double place_row(const struct layout *layout, const struct level_row *row, double top)
{
	const double pitch = (layout->width - 2 * PAGE_MARGIN) / row->slots;
	const bool is_flat = pitch >= MIN_FLAT_PITCH;
	double x = PAGE_MARGIN + pitch / 2, bottom = top;

	for (unsigned int i = 0; i < row->count; i++) {
		struct graph_vertex *vertex = row->vertices[i];

		if (i && vertex->group != row->vertices[i - 1]->group)
			x += pitch;
		vertex->width = is_flat ? MIN(pitch - 8, 2 * BOX_LENGTH) : BOX_THICKNESS;
		vertex->height = is_flat ? BOX_THICKNESS + 6 : BOX_LENGTH;
		vertex->x = x;
		vertex->y = top + vertex->height / 2;
		x += pitch;
		bottom = MAX(bottom,
			     top + vertex->height +
				     layout_hosts_height(layout, vertex, vertex->host_count));
	}
	return bottom;
}

bool layout_as_tree(struct layout *layout, struct graph *graph)
{
	unsigned int most_slots = 0;
	double top = PAGE_MARGIN;
	struct level_row row;

	if (!find_levels(graph) || !find_pods(graph))
		return false;
	graph_sort(graph, top_level_first);
	for (unsigned int first = 0; first < graph->count; first += row.count) {
		row = row_at(graph, first);
		most_slots = MAX(most_slots, row.slots);
	}
	layout->shape = LAYOUT_SHAPE_TREE;
	layout->width = MAX(PAGE_WIDTH, most_slots * UPRIGHT_PITCH + 2 * PAGE_MARGIN);
	layout->names_hosts = graph->most_hosts <= MAX_NAMED_HOSTS &&
			      most_slots * MIN_FLAT_PITCH <= PAGE_WIDTH - 2 * PAGE_MARGIN;
	for (unsigned int first = 0; first < graph->count; first += row.count) {
		row = row_at(graph, first);
		layout->height = place_row(layout, &row, top);
		top = layout->height + LEVEL_GAP * pow(layout->width / PAGE_WIDTH, GAP_GROWTH);
	}
	layout->height += 1.5 * PAGE_MARGIN * layout->width / PAGE_WIDTH;
	return true;
}
