/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Where the ports and cables of a graph that has its layout lie in the drawing. */
#ifndef MADLAB_DISSECT_REPORT_GEOMETRY_H
#define MADLAB_DISSECT_REPORT_GEOMETRY_H

#include <stdio.h>

#include "dissect/report/layout.h"

struct point {
	double x, y;
};

/* A quadratic Bezier curve. */
struct curve {
	struct point from, control, to;
};

/* From a point relative to the middle of the box, before that is turned. */
struct point vertex_point(const struct graph_vertex *vertex, struct point offset);

/* The middle of a host, relative to the box. @index counts the hosts of @vertex in port order. */
struct point vertex_host_offset(const struct layout *layout, const struct graph_vertex *vertex,
				unsigned int index);

struct curve curve_between(const struct layout *layout, const struct graph_vertex *a,
			   const struct graph_vertex *b);
struct point curve_middle(const struct curve *curve);

/* As a part of an SVG path. */
void curve_write(const struct curve *curve, FILE *out);

#endif
