// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/report/marks.h"

#include <math.h>

#include "dissect/report/html.h"

/* More would hide the fabric. Later findings still get their colour. */
#define MAX_PINS 40

/* On the screen, however far the drawing is shrunk. */
#define PIN_RADIUS 10.0
#define PIN_TRIES 64

/* Where a drawing is too small for its own labels, the first pins name what they point at. */
#define MAX_NAMED_PINS 12
#define ILLEGIBLE_SHRINK 1.4
#define PIN_NAME_ROOM 170.0

/* A pin and its name, which runs towards the middle of the drawing. */
struct pin_extent {
	double left, right, y;
};

struct marker {
	const struct survey *survey;
	const struct graph *graph;
	const struct layout *layout;
	FILE *out;
	struct pin_extent pins[MAX_PINS];
	size_t pin_count;
};

/* A switch, or one of its hosts. */
struct mark_spot {
	const struct graph_vertex *vertex; /* NULL if the subject is not in the drawing */
	const struct survey_port *port;	   /* of @vertex; NULL for the whole of it */
	bool is_host;
};

static struct mark_spot spot_at_port(const struct marker *marker, const struct survey_port *port)
{
	return (struct mark_spot){ marker->graph->by_node[port->node->index], port,
				   graph_leads_to_host(port) };
}

static struct mark_spot find_spot(const struct marker *marker,
				  const struct finding_subject *subject)
{
	const struct survey_node *node = survey_find_node(marker->survey, subject->guid);
	const struct survey_port *port;

	if (!node)
		return (struct mark_spot){ 0 };
	port = subject->port ? survey_port(node, subject->port) : NULL;
	if (marker->graph->by_node[node->index])
		return port ? spot_at_port(marker, port)
			    : (struct mark_spot){ .vertex = marker->graph->by_node[node->index] };
	if (port && port->peer)
		return spot_at_port(marker, port->peer);
	survey_for_each_port(cabled, node) {
		if (cabled->peer)
			return spot_at_port(marker, cabled->peer);
	}
	return (struct mark_spot){ 0 };
}

/* The vertex at the far end of the cable; NULL if there is none. */
static const struct graph_vertex *far_vertex(const struct marker *marker,
					     const struct mark_spot *spot)
{
	if (!spot->port || !spot->port->peer)
		return NULL;
	return marker->graph->by_node[spot->port->peer->node->index];
}

static struct point host_offset(const struct marker *marker, const struct mark_spot *spot)
{
	unsigned int index = 0;

	for (unsigned int number = 1; number < spot->port->number; number++)
		index += graph_leads_to_host(&spot->vertex->node->ports[number]);
	return vertex_host_offset(marker->layout, spot->vertex, index);
}

static void write_frame(const struct marker *marker, const struct graph_vertex *vertex,
			struct point offset, double width, double height)
{
	const struct point at = vertex_point(vertex, offset);

	fprintf(marker->out,
		"<rect transform=\"translate(%.1f %.1f) rotate(%.1f)\" x=\"%.1f\" y=\"%.1f\" "
		"width=\"%.0f\" height=\"%.0f\" rx=\"3\"/>",
		at.x, at.y, vertex->angle * 180 / M_PI, -width / 2, -height / 2, width, height);
}

static void write_spot(const struct marker *marker, const struct mark_spot *spot)
{
	const struct graph_vertex *vertex = spot->vertex, *far = far_vertex(marker, spot);

	if (spot->is_host && marker->layout->names_hosts) {
		write_frame(marker, vertex, host_offset(marker, spot), vertex->width - 12,
			    NAMED_HOST_PITCH - 3);
	} else if (spot->is_host) {
		write_frame(marker, vertex, host_offset(marker, spot), HOST_PITCH, HOST_PITCH);
	} else if (far && far != vertex) {
		const struct curve curve = curve_between(marker->layout, vertex, far);

		fprintf(marker->out, "<path%s d=\"",
			survey_link_is_down(spot->port) ? " class=\"down\"" : "");
		curve_write(&curve, marker->out);
		fputs("\"/>", marker->out);
	} else {
		write_frame(marker, vertex, (struct point){ 0 }, vertex->width, vertex->height);
	}
}

static struct point middle_of(const struct marker *marker, const struct mark_spot *spot)
{
	const struct graph_vertex *vertex = spot->vertex, *far = far_vertex(marker, spot);
	struct point offset = { vertex->width / 2, -vertex->height / 2 };

	if (far && far != vertex) {
		const struct curve curve = curve_between(marker->layout, vertex, far);

		return curve_middle(&curve);
	}
	if (spot->is_host)
		offset = host_offset(marker, spot);
	if (spot->is_host && marker->layout->names_hosts)
		offset.x = vertex->width / 2 - 6;
	return vertex_point(vertex, offset);
}

static double shrink_of(const struct marker *marker)
{
	return marker->layout->width / PAGE_WIDTH;
}

static bool names_next_pin(const struct marker *marker)
{
	return marker->pin_count < MAX_NAMED_PINS && shrink_of(marker) > ILLEGIBLE_SHRINK;
}

static bool is_on_left(const struct marker *marker, struct point point)
{
	return point.x < marker->layout->width / 2;
}

static struct pin_extent extent_at(const struct marker *marker, struct point point)
{
	const double radius = PIN_RADIUS * shrink_of(marker);
	struct pin_extent extent = { point.x - radius, point.x + radius, point.y };

	if (names_next_pin(marker) && is_on_left(marker, point))
		extent.right += PIN_NAME_ROOM * shrink_of(marker);
	else if (names_next_pin(marker))
		extent.left -= PIN_NAME_ROOM * shrink_of(marker);
	return extent;
}

static bool is_free(const struct marker *marker, struct point point)
{
	const struct pin_extent extent = extent_at(marker, point);
	const double radius = PIN_RADIUS * shrink_of(marker);

	if (extent.left < 0 || extent.right > marker->layout->width || point.y < radius ||
	    point.y > marker->layout->height - radius)
		return false;
	for (size_t i = 0; i < marker->pin_count; i++) {
		const struct pin_extent *other = &marker->pins[i];

		if (extent.left < other->right && other->left < extent.right &&
		    fabs(extent.y - other->y) < 2.1 * radius)
			return false;
	}
	return true;
}

/* Along a spiral that starts beside @target, so that the pin does not hide it. */
static struct point find_room(const struct marker *marker, struct point target)
{
	const double radius = PIN_RADIUS * shrink_of(marker);

	for (unsigned int step = 0; step < PIN_TRIES; step++) {
		const double distance = radius * (2.4 + 0.15 * step), angle = 0.9 * step + 0.8;
		const struct point point = { target.x + distance * cos(angle),
					     target.y + distance * sin(angle) };

		if (is_free(marker, point))
			return point;
	}
	return target;
}

static void write_pin_name(const struct marker *marker, const struct finding_subject *subject,
			   struct point pin)
{
	fprintf(marker->out, "<text class=\"name %s\" x=\"%.0f\">",
		is_on_left(marker, pin) ? "right" : "left",
		is_on_left(marker, pin) ? 1.3 * PIN_RADIUS : -1.3 * PIN_RADIUS);
	html_label(marker->out, survey_find_node(marker->survey, subject->guid),
		   0.7 * PIN_NAME_ROOM);
	if (subject->port)
		fprintf(marker->out, " port %u", subject->port);
	fputs("</text>", marker->out);
}

static void write_pin(struct marker *marker, const struct finding *finding, size_t number)
{
	const struct finding_subject *subject = NULL;
	struct mark_spot spot = { 0 };
	struct point target, pin;

	for (size_t i = 0; i < finding->subject_count && !spot.vertex; i++) {
		subject = &finding->subjects[i];
		spot = find_spot(marker, subject);
	}
	if (!spot.vertex)
		return;
	target = middle_of(marker, &spot);
	pin = find_room(marker, target);
	fprintf(marker->out, "<a class=\"pin %s\" href=\"#finding-%zu\"><title>",
		finding_severity_name(finding->severity), number);
	html_text(marker->out, finding->text);
	fprintf(marker->out,
		"</title><path d=\"M%.0f %.0fL%.0f %.0f\"/><g transform=\"translate(%.0f %.0f)\">"
		"<circle r=\"%.0f\"/><text>%zu</text>",
		target.x, target.y, pin.x, pin.y, pin.x, pin.y, PIN_RADIUS, number);
	if (names_next_pin(marker))
		write_pin_name(marker, subject, pin);
	fputs("</g></a>\n", marker->out);
	marker->pins[marker->pin_count] = extent_at(marker, pin);
	marker->pin_count++;
}

static void write_fault(const struct marker *marker, const struct finding *finding)
{
	const struct survey_port *last_port = NULL;

	fprintf(marker->out, "<g class=\"fault %s\"><title>",
		finding_severity_name(finding->severity));
	html_text(marker->out, finding->text);
	fputs("</title>", marker->out);
	for (size_t i = 0; i < finding->subject_count; i++) {
		const struct mark_spot spot = find_spot(marker, &finding->subjects[i]);

		/* Both ends of one cable. */
		if (last_port && spot.port &&
		    (spot.port == last_port || spot.port->peer == last_port))
			continue;
		if (spot.vertex)
			write_spot(marker, &spot);
		last_port = spot.port;
	}
	fputs("</g>\n", marker->out);
}

void marks_write(const struct finding_list *findings, const struct survey *survey,
		 const struct graph *graph, const struct layout *layout, FILE *out)
{
	struct marker marker = { .survey = survey, .graph = graph, .layout = layout, .out = out };

	/* The worst is drawn last, so it lies on top. */
	for (size_t i = findings->count; i-- > 0;)
		write_fault(&marker, &findings->findings[i]);
	for (size_t i = 0; i < MIN(findings->count, MAX_PINS); i++)
		write_pin(&marker, &findings->findings[i], i + 1);
}
