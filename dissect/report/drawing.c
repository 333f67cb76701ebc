// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/report/drawing.h"

#include <inttypes.h>
#include <math.h>

#include "dissect/report/html.h"
#include "dissect/report/marks.h"
#include "dissect/words/words.h"

/* With up to this many links, each is drawn at full strength. */
#define FEW_LINKS 30.0

static void write_identity(const struct survey_port *port, FILE *out)
{
	const struct survey_port *end = survey_end_port(port);

	html_node_name(out, port->node);
	if (port->node->guid)
		fprintf(out, "\nGUID 0x%016" PRIx64, port->node->guid);
	if (end->lid)
		fprintf(out, "\nLID %u", end->lid);
}

/* @port is the switch's. */
static void write_host_title(const struct survey_port *port, FILE *out)
{
	const struct ml_rates active = port->active.speeds ? port->active : port->peer->active;
	char link[WORDS_MAX];

	fputs("<title>", out);
	write_identity(port->peer, out);
	fprintf(out, "\nPort %u, on switch port %u", port->peer->number, port->number);
	if (active.speeds && active.widths && !survey_link_is_down(port))
		fprintf(out, "\n%s",
			link_text(link, ml_best_width(active.widths),
				  ml_best_speed(active.speeds)));
	fputs("</title>", out);
}

static void write_host(const struct layout *layout, const struct graph_vertex *vertex,
		       const struct survey_port *port, unsigned int index, FILE *out)
{
	const struct point at = vertex_host_offset(layout, vertex, index);
	const double width = layout->names_hosts ? vertex->width - 12 : HOST_PITCH - 2;
	const double height = layout->names_hosts ? NAMED_HOST_PITCH - 3 : HOST_PITCH - 2;

	fprintf(out, "<rect class=\"host%s\" x=\"%.1f\" y=\"%.1f\" width=\"%.0f\" height=\"%.0f\">",
		survey_link_is_down(port) ? " down" : "", at.x - width / 2, at.y - height / 2,
		width, height);
	write_host_title(port, out);
	fputs("</rect>", out);
	if (!layout->names_hosts)
		return;
	fprintf(out, "<text class=\"host\" y=\"%.1f\">", at.y);
	html_label(out, port->peer->node, width);
	fputs("</text>", out);
}

static const char *label_turn(const struct graph_vertex *vertex)
{
	if (vertex->width > vertex->height)
		return "";
	/* On the right half of a ring it would else be upside down. */
	if (sin(vertex->angle) < 0)
		return " transform=\"rotate(90)\"";
	return " transform=\"rotate(-90)\"";
}

static void write_vertex(const struct layout *layout, const struct graph_vertex *vertex, FILE *out)
{
	unsigned int hosts = 0;

	fprintf(out,
		"<g transform=\"translate(%.1f %.1f) rotate(%.1f)\"><rect class=\"switch\" "
		"x=\"%.1f\" y=\"%.1f\" width=\"%.0f\" height=\"%.0f\" rx=\"3\"><title>",
		vertex->x, vertex->y, vertex->angle * 180 / M_PI, -vertex->width / 2,
		-vertex->height / 2, vertex->width, vertex->height);
	write_identity(survey_first_port(vertex->node), out);
	if (vertex->host_count) {
		putc('\n', out);
		html_count(out, vertex->host_count, "host port", "host ports");
	}
	fprintf(out, "</title></rect><text%s>", label_turn(vertex));
	html_label(out, vertex->node, MAX(vertex->width, vertex->height));
	fputs("</text>", out);
	survey_for_each_port(port, vertex->node) {
		if (graph_leads_to_host(port))
			write_host(layout, vertex, port, hosts++, out);
	}
	fputs("</g>\n", out);
}

/* A path for each vertex, since the lines of one path would not darken where they cross. */
static void write_links(const struct graph *graph, const struct layout *layout, FILE *out)
{
	fprintf(out, "<g class=\"links\" stroke-opacity=\"%.3f\">\n",
		sqrt(FEW_LINKS / MAX(FEW_LINKS, graph->link_count)));
	for (unsigned int i = 0; i < graph->count; i++) {
		const struct graph_vertex *vertex = graph->vertices[i];

		fputs("<path d=\"", out);
		vertex_for_each_neighbour(other, vertex) {
			const struct curve curve = curve_between(layout, vertex, other);

			if (vertex->node->index < other->node->index)
				curve_write(&curve, out);
		}
		fputs("\"/>\n", out);
	}
	fputs("</g>\n", out);
}

static void write_legend(const struct graph *graph, const struct layout *layout, FILE *out)
{
	static const char *const shapes[] = {
		[LAYOUT_SHAPE_TREE] = "by level",
		[LAYOUT_SHAPE_GRID] = "as a grid",
		[LAYOUT_SHAPE_RING] = "in a ring",
	};

	fprintf(out,
		"<p class=\"note\"><i class=\"key switch\"></i>Switches, %s "
		"<i class=\"key host\"></i>Their hosts, in port order "
		"<i class=\"key critical\"></i>Critical <i class=\"key error\"></i>Error "
		"<i class=\"key warning\"></i>Warning<br>A dashed link is down. Parallel cables "
		"share a line. Point at a node or a fault for its details.",
		shapes[layout->shape]);
	if (graph->uncabled) {
		fputs(" Not drawn: ", out);
		html_count(out, graph->uncabled, "node", "nodes");
		fputs(" with no known cable.", out);
	}
	fputs("</p>\n", out);
}

static void write_figure(const struct survey *survey, const struct finding_list *findings,
			 struct graph *graph, FILE *out)
{
	struct layout layout = { 0 };

	if (!layout_as_tree(&layout, graph) && !layout_as_grid(&layout, graph))
		layout_as_ring(&layout, graph);
	if (layout.width > PAGE_WIDTH)
		fputs("<input type=\"checkbox\" id=\"enlarge\">"
		      "<label for=\"enlarge\">Full size, to read the names</label>\n",
		      out);
	fprintf(out,
		"<div class=\"fabric\"><svg viewBox=\"0 0 %.0f %.0f\" role=\"img\" "
		"aria-label=\"The fabric\" style=\"--width:%.0fpx;--shrink:%.2f\">\n",
		layout.width, layout.height, layout.width, layout.width / PAGE_WIDTH);
	write_links(graph, &layout, out);
	for (unsigned int i = 0; i < graph->count; i++)
		write_vertex(&layout, graph->vertices[i], out);
	marks_write(findings, survey, graph, &layout, out);
	fputs("</svg></div>\n", out);
	write_legend(graph, &layout, out);
}

int drawing_write(const struct survey *survey, const struct finding_list *findings, FILE *out)
{
	struct graph graph = { 0 };
	int status = graph_build(&graph, survey);

	if (status == 0 && graph.count)
		write_figure(survey, findings, &graph, out);
	else if (status == 0)
		fputs("<p class=\"note\">The sources show no cables. Add the output of "
		      "ibnetdiscover or iblinkinfo.</p>\n",
		      out);
	graph_free(&graph);
	return status;
}
