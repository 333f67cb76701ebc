/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Gives each vertex of a graph its place. Lengths are in pixels of the drawing at full size. */
#ifndef MADLAB_DISSECT_REPORT_LAYOUT_H
#define MADLAB_DISSECT_REPORT_LAYOUT_H

#include "dissect/report/graph.h"

/* What the page has room for. A larger drawing is shrunk to fit, until the reader enlarges it. */
#define PAGE_WIDTH 1120.0
#define PAGE_MARGIN 24.0

/* A box lies flat where there is room, and else stands upright. */
#define BOX_LENGTH 112.0
#define BOX_THICKNESS 18.0
#define UPRIGHT_PITCH 21.0

/* Hosts are squares in rows under their switch, or in a small fabric a list of names. */
#define HOST_PITCH 9.0
#define NAMED_HOST_PITCH 21.0
#define HOSTS_GAP 5.0

enum layout_shape {
	LAYOUT_SHAPE_TREE,
	LAYOUT_SHAPE_GRID,
	LAYOUT_SHAPE_RING,
};

struct layout {
	enum layout_shape shape;
	double width, height;
	bool names_hosts;
};

/* Each is false if the graph has another shape, or if there is no memory. */
bool layout_as_tree(struct layout *layout, struct graph *graph);
bool layout_as_grid(struct layout *layout, struct graph *graph);

/* Suits any graph. */
void layout_as_ring(struct layout *layout, struct graph *graph);

static inline unsigned int layout_host_columns(const struct layout *layout,
					       const struct graph_vertex *vertex)
{
	return layout->names_hosts ? 1 : (unsigned int)(vertex->width / HOST_PITCH);
}

/* The room that @count hosts take under @vertex. */
static inline double layout_hosts_height(const struct layout *layout,
					 const struct graph_vertex *vertex, unsigned int count)
{
	unsigned int rows = howmany(count, layout_host_columns(layout, vertex));

	return HOSTS_GAP + rows * (layout->names_hosts ? NAMED_HOST_PITCH : HOST_PITCH);
}

#endif
