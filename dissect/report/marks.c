// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/report/marks.h"

#include <math.h>

#include "dissect/report/html.h"

/* More would hide the fabric. Later findings still get their colour. */
#define MAX_PINS 40

/* On the screen, however far the drawing is shrunk. */
#define PIN_RADIUS 10.0
#define PIN_TRIES 48

struct marker {
	const struct survey *survey;
	const struct graph *graph;
	const struct layout *layout;
	FILE *out;
	struct point pins[MAX_PINS];
	size_t pin_count;
};

/* A switch, or one of its hosts. */
struct spot {
	const struct vertex *vertex;	/* NULL if the subject is not in the drawing */
	const struct survey_port *port; /* of @vertex; NULL for the whole of it */
	bool is_host;
};

static struct spot spot_at_port(const struct marker *marker, const struct survey_port *port)
{
	return (struct spot){ marker->graph->by_node[port->node->index], port,
			      graph_leads_to_host(port) };
}

static struct spot find_spot(const struct marker *marker, const struct finding_subject *subject)
{
	const struct survey_node *node = survey_find_node(marker->survey, subject->guid);
	const struct survey_port *port;

	if (!node)
		return (struct spot){ 0 };
	port = subject->port ? survey_port(node, subject->port) : NULL;
	if (marker->graph->by_node[node->index])
		return port ? spot_at_port(marker, port) :
			      (struct spot){ .vertex = marker->graph->by_node[node->index] };
	if (port && port->peer)
		return spot_at_port(marker, port->peer);
	survey_for_each_port(cabled, node) {
		if (cabled->peer)
			return spot_at_port(marker, cabled->peer);
	}
	return (struct spot){ 0 };
}

/* The vertex at the far end of the cable; NULL if there is none. */
static const struct vertex *far_vertex(const struct marker *marker, const struct spot *spot)
{
	if (!spot->port || !spot->port->peer)
		return NULL;
	return marker->graph->by_node[spot->port->peer->node->index];
}

static struct point host_offset(const struct marker *marker, const struct spot *spot)
{
	unsigned int index = 0;

	for (unsigned int number = 1; number < spot->port->number; number++)
		index += graph_leads_to_host(&spot->vertex->node->ports[number]);
	return vertex_host_offset(marker->layout, spot->vertex, index);
}

static void write_frame(const struct marker *marker, const struct vertex *vertex,
			struct point offset, double width, double height)
{
	const struct point at = vertex_point(vertex, offset);

	fprintf(marker->out,
		"<rect transform=\"translate(%.1f %.1f) rotate(%.1f)\" x=\"%.1f\" y=\"%.1f\" "
		"width=\"%.0f\" height=\"%.0f\" rx=\"3\"/>",
		at.x, at.y, vertex->angle * 180 / M_PI, -width / 2, -height / 2, width, height);
}

static void write_spot(const struct marker *marker, const struct spot *spot)
{
	const struct vertex *vertex = spot->vertex, *far = far_vertex(marker, spot);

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

static struct point middle_of(const struct marker *marker, const struct spot *spot)
{
	const struct vertex *vertex = spot->vertex, *far = far_vertex(marker, spot);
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

static bool is_free(const struct marker *marker, struct point point, double radius)
{
	if (point.x < radius || point.x > marker->layout->width - radius || point.y < radius ||
	    point.y > marker->layout->height - radius)
		return false;
	for (size_t i = 0; i < marker->pin_count; i++) {
		if (hypot(point.x - marker->pins[i].x, point.y - marker->pins[i].y) < 2.2 * radius)
			return false;
	}
	return true;
}

/* Along a spiral that starts beside @target, so that the pin does not hide it. */
static struct point find_room(const struct marker *marker, struct point target)
{
	const double radius = PIN_RADIUS * marker->layout->width / PAGE_WIDTH;

	for (unsigned int step = 0; step < PIN_TRIES; step++) {
		const double distance = radius * (2.2 + 0.15 * step), angle = 0.9 * step - 0.5;
		const struct point point = { target.x + distance * cos(angle),
					     target.y + distance * sin(angle) };

		if (is_free(marker, point, radius))
			return point;
	}
	return target;
}

static void write_pin(struct marker *marker, const struct finding *finding, size_t number)
{
	struct spot spot = { 0 };
	struct point target, pin;

	for (size_t i = 0; i < finding->subject_count && !spot.vertex; i++)
		spot = find_spot(marker, &finding->subjects[i]);
	if (!spot.vertex)
		return;
	target = middle_of(marker, &spot);
	pin = find_room(marker, target);
	marker->pins[marker->pin_count++] = pin;
	fprintf(marker->out, "<a class=\"pin %s\" href=\"#finding-%zu\"><title>",
		finding_severity_name(finding->severity), number);
	html_text(marker->out, finding->text);
	fprintf(marker->out,
		"</title><path d=\"M%.0f %.0fL%.0f %.0f\"/><g transform=\"translate(%.0f %.0f)\">"
		"<circle r=\"%.0f\"/><text>%zu</text></g></a>\n",
		target.x, target.y, pin.x, pin.y, pin.x, pin.y, PIN_RADIUS, number);
}

static void write_fault(const struct marker *marker, const struct finding *finding)
{
	const struct survey_port *last_port = NULL;

	fprintf(marker->out, "<g class=\"fault %s\"><title>",
		finding_severity_name(finding->severity));
	html_text(marker->out, finding->text);
	fputs("</title>", marker->out);
	for (size_t i = 0; i < finding->subject_count; i++) {
		const struct spot spot = find_spot(marker, &finding->subjects[i]);

		/* Both ends of one cable. */
		if (last_port && spot.port && (spot.port == last_port || spot.port->peer == last_port))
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
