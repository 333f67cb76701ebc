// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* A fabric for Graphviz. A link's colour tells its speed, and its stroke its state and width. */
#include "sim/topology/show/writer.h"

#define DOWN_COLOUR "#d7191c"

/* Red is kept for links that are down. */
static const char *const speed_colours[ML_SPEEDS] = {
	[ML_SDR] = "#999999",	[ML_DDR] = "#555555", [ML_QDR] = "#8c510a",
	[ML_FDR10] = "#b8a000", [ML_FDR] = "#e69f00", [ML_EDR] = "#00a6c8",
	[ML_HDR] = "#0050b3",	[ML_NDR] = "#009e73", [ML_XDR] = "#8e44ad",
};

static void print_node(const struct fabric *fabric, FILE *out, const struct node *node)
{
	struct ml_span name = shown_name(fabric, node), description = shown_description(node);
	const char *title = node_device(fabric, node)->title;

	fprintf(out, "  n%u [label=\"", node->index);
	ml_escape_write(out, name, ML_TEXT_DOT);
	if (name.size != description.size || memcmp(name.data, description.data, name.size) != 0) {
		fputs("\\n", out);
		ml_escape_write(out, description, ML_TEXT_DOT);
	}
	fputs("\\n", out);
	ml_escape_print(out, title, ML_TEXT_DOT);
	fputs(node_is_switch(node) ? "\", style=filled];\n" : "\"];\n", out);
}

/* Switches are drawn above adapters, and a later switch above an earlier one. */
static void print_link(FILE *out, const struct port *lower, const struct port *upper)
{
	const char *state = link_state_name(lower, upper);
	bool active = strcmp(state, "Active") == 0;

	fprintf(out, "  n%u -- n%u [taillabel=%u, headlabel=%u, ", port_node(upper)->index,
		port_node(lower)->index, upper->number, lower->number);
	if (!port_is_linked(lower)) {
		fputs("label=\" Down\", color=\"" DOWN_COLOUR "\", style=dashed];\n", out);
		return;
	}
	fprintf(out, "label=\" %s %s%s%s\", color=\"%s\", penwidth=%d%s];\n",
		ml_width_name(lower->width), ml_speed_name(lower->speed), active ? "" : " ",
		active ? "" : state, speed_colours[lower->speed], lower->width < ML_4X ? 1 : 2,
		active ? "" : ", style=dotted");
}

int show_dot(struct fabric *fabric, FILE *out)
{
	fputs("graph fabric {\n"
	      "  node [shape=box, style=rounded, fillcolor=\"#eeeeee\", fontname=sans, fontsize=11];\n"
	      "  edge [fontname=sans, fontsize=10, labelfontsize=8, labeldistance=1.5];\n",
	      out);
	for_each_node(node, fabric)
		print_node(fabric, out, node);
	for_each_link(port, fabric) {
		const struct port *peer = port_peer(fabric, port);

		if (node_is_switch(port_node(peer)))
			print_link(out, port, peer);
		else
			print_link(out, peer, port);
	}
	fputs("}\n", out);
	return 0;
}
