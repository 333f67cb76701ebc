// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * A torus or a mesh. Its switches are numbered along its dimensions, in their names or their GUIDs,
 * so at the right length of a row nearly every cable stays in its row or in its column. A third
 * dimension is drawn as planes side by side.
 */
#include <math.h>

#include "dissect/report/layout.h"

#define MAX_ROW 1024
#define CELL_WIDTH (BOX_LENGTH + 28)
#define ROW_GAP 34.0
#define PLANE_GAP 70.0

struct grid {
	unsigned int columns, rows; /* of one plane */
};

/* Needs each vertex's place in the order, as its group. */
static bool is_aligned(const struct graph *graph, unsigned int columns)
{
	unsigned int crooked_ends = 0;

	for (unsigned int i = 0; i < graph->count; i++) {
		vertex_for_each_neighbour(other, graph->vertices[i]) {
			if (other->group / columns != i / columns &&
			    other->group % columns != i % columns)
				crooked_ends++;
		}
	}
	return crooked_ends <= graph->link_count / 16;
}

/* The first aligned length that is a larger multiple of @step, or that of the whole graph. */
static unsigned int next_length(const struct graph *graph, unsigned int step)
{
	for (unsigned int length = 2 * step; length < MIN(graph->count, MAX_ROW); length += step) {
		if (graph->count % length == 0 && is_aligned(graph, length))
			return length;
	}
	return graph->count;
}

static bool find_grid(struct graph *graph, vertex_order *order, struct grid *grid)
{
	graph_sort(graph, order);
	for (unsigned int i = 0; i < graph->count; i++)
		graph->vertices[i]->group = i;
	grid->columns = next_length(graph, 1);
	if (grid->columns == graph->count)
		return false;
	grid->rows = next_length(graph, grid->columns) / grid->columns;
	return true;
}

bool layout_as_grid(struct layout *layout, struct graph *graph)
{
	const struct graph_vertex box = { .width = BOX_LENGTH };
	const double cell_height =
		BOX_THICKNESS + layout_hosts_height(layout, &box, graph->most_hosts) + ROW_GAP;
	double plane_width, plane_height, left;
	unsigned int planes, across;
	struct grid grid;

	if (!find_grid(graph, vertex_by_name, &grid) && !find_grid(graph, vertex_by_guid, &grid))
		return false;
	planes = graph->count / (grid.columns * grid.rows);
	plane_width = grid.columns * CELL_WIDTH + PLANE_GAP;
	plane_height = grid.rows * cell_height + PLANE_GAP;
	/* So that the whole is about twice as wide as it is high, with a full last row if that is
	 * near. */
	across = (unsigned int)ceil(sqrt(2 * planes * plane_height / plane_width));
	across = MIN(across, planes);
	if (across > 2 && planes % across && planes % (across - 1) == 0)
		across--;
	layout->shape = LAYOUT_SHAPE_GRID;
	layout->width = MAX(PAGE_WIDTH, across * plane_width);
	layout->height = ceil((double)planes / across) * plane_height;
	left = (layout->width - across * plane_width + PLANE_GAP + CELL_WIDTH) / 2;
	for (unsigned int i = 0; i < graph->count; i++) {
		struct graph_vertex *vertex = graph->vertices[i];
		unsigned int column = i % grid.columns, row = i / grid.columns % grid.rows;
		unsigned int plane = i / grid.columns / grid.rows, row_of_planes = plane / across;

		vertex->group = plane;
		vertex->width = BOX_LENGTH;
		vertex->height = BOX_THICKNESS;
		vertex->x = left + plane % across * plane_width + column * CELL_WIDTH;
		vertex->y = PLANE_GAP + row_of_planes * plane_height + row * cell_height;
	}
	return true;
}
