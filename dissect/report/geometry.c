// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/report/geometry.h"

#include <math.h>

struct point vertex_point(const struct graph_vertex *vertex, struct point offset)
{
	const double sine = sin(vertex->angle), cosine = cos(vertex->angle);

	return (struct point){ vertex->x + offset.x * cosine - offset.y * sine,
			       vertex->y + offset.x * sine + offset.y * cosine };
}

struct point vertex_host_offset(const struct layout *layout, const struct graph_vertex *vertex,
				unsigned int index)
{
	const unsigned int columns = MIN(layout_host_columns(layout, vertex), vertex->host_count);
	const unsigned int column = index % columns, row = index / columns;
	const double pitch = layout->names_hosts ? NAMED_HOST_PITCH : HOST_PITCH;

	return (struct point){ (column - (columns - 1) / 2.0) * pitch,
			       vertex->height / 2 + HOSTS_GAP + (row + 0.5) * pitch };
}

static struct point between(struct point a, struct point b, double share)
{
	return (struct point){ a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share };
}

static struct point top_of(const struct graph_vertex *vertex)
{
	return vertex_point(vertex, (struct point){ 0, -vertex->height / 2 });
}

static struct curve straight(struct point from, struct point to)
{
	return (struct curve){ from, between(from, to, 0.5), to };
}

static struct curve curve_in_tree(const struct graph_vertex *a, const struct graph_vertex *b)
{
	const struct graph_vertex *upper = a->level > b->level ? a : b, *lower = upper == a ? b : a;
	struct curve curve = straight(top_of(upper), top_of(lower));

	if (a->level == b->level) {
		curve.control.y -= 1.5 * PAGE_MARGIN;
		return curve;
	}
	curve.from.y += upper->height;
	return straight(curve.from, curve.to);
}

/* Where the line from the middle of a box towards @aim leaves it. */
static struct point edge_towards(const struct graph_vertex *vertex, struct point aim)
{
	const struct point middle = { vertex->x, vertex->y };
	const double reach = MAX(fabs(aim.x - middle.x) / (vertex->width / 2),
				 fabs(aim.y - middle.y) / (vertex->height / 2));

	return between(middle, aim, 1 / MAX(reach, 1));
}

/* A cable that passes other switches, as one that closes a ring does, bends around them. */
static struct curve curve_in_grid(const struct graph_vertex *a, const struct graph_vertex *b)
{
	struct curve curve = straight((struct point){ a->x, a->y }, (struct point){ b->x, b->y });
	const double dx = fabs(a->x - b->x), dy = fabs(a->y - b->y);

	if (dy < 1 && dx > 2 * a->width)
		curve.control.y -= a->group == b->group ? 2.5 * a->height : 4 * a->height;
	else if (dx < 1 && dy > a->width)
		curve.control.x += a->width;
	curve.from = edge_towards(a, curve.control);
	curve.to = edge_towards(b, curve.control);
	return curve;
}

/* The farther apart the ends are, the nearer the cable comes to the centre. */
static struct curve curve_in_ring(const struct layout *layout, const struct graph_vertex *a,
				  const struct graph_vertex *b)
{
	const struct point centre = { layout->width / 2, layout->height / 2 };
	struct curve curve = straight(top_of(a), top_of(b));
	const double radius = hypot(curve.from.x - centre.x, curve.from.y - centre.y);
	const double length = hypot(curve.from.x - curve.to.x, curve.from.y - curve.to.y);

	curve.control = between(curve.control, centre, MIN(0.5, 0.6 * length / radius));
	return curve;
}

struct curve curve_between(const struct layout *layout, const struct graph_vertex *a,
			   const struct graph_vertex *b)
{
	if (layout->shape == LAYOUT_SHAPE_TREE)
		return curve_in_tree(a, b);
	if (layout->shape == LAYOUT_SHAPE_GRID)
		return curve_in_grid(a, b);
	return curve_in_ring(layout, a, b);
}

struct point curve_middle(const struct curve *curve)
{
	return between(between(curve->from, curve->to, 0.5), curve->control, 0.5);
}

void curve_write(const struct curve *curve, FILE *out)
{
	const struct point middle = between(curve->from, curve->to, 0.5);

	fprintf(out, "M%.0f %.0f", curve->from.x, curve->from.y);
	if (hypot(curve->control.x - middle.x, curve->control.y - middle.y) < 1)
		putc('L', out);
	else
		fprintf(out, "Q%.0f %.0f ", curve->control.x, curve->control.y);
	fprintf(out, "%.0f %.0f", curve->to.x, curve->to.y);
}
