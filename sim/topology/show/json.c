// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* A fabric as one JSON object, with a line for each node and each link. */
#include <inttypes.h>

#include "sim/fabric/capability.h"
#include "sim/topology/show/writer.h"

static void print_node(const struct fabric *fabric, FILE *out, const struct node *node)
{
	const char *device = node_device(fabric, node)->name;

	fputs("{\"name\": ", out);
	show_quoted(out, shown_name(fabric, node));
	fputs(", \"description\": ", out);
	show_quoted(out, shown_description(node));
	fprintf(out, ", \"type\": \"%s\", \"device\": ", ml_generic_device(node->type)->name);
	show_string(out, device);
	fprintf(out, ", \"guid\": \"0x%016" PRIx64 "\", \"ports\": %u, \"lid\": %" PRIu64 "}",
		node->guid, node->port_count, port_get(node_first_end_port(node), PortInfo_LID));
}

static void print_end(const struct fabric *fabric, FILE *out, const struct port *port)
{
	fputs("{\"node\": ", out);
	show_quoted(out, shown_name(fabric, port_node(port)));
	fprintf(out, ", \"port\": %u, \"guid\": \"0x%016" PRIx64 "\", \"lid\": %" PRIu64 "}",
		port->number, end_port(port)->guid, port_get(end_port(port), PortInfo_LID));
}

static void print_link(const struct fabric *fabric, FILE *out, const struct port *port,
		       const struct port *peer)
{
	fputs("{\"ends\": [", out);
	print_end(fabric, out, port);
	fputs(", ", out);
	print_end(fabric, out, peer);
	fprintf(out, "], \"state\": \"%s\", ", link_state_name(port, peer));
	if (port_is_linked(port))
		fprintf(out, "\"width\": \"%s\", \"speed\": \"%s\", \"gbps\": %g, \"fec\": \"%s\"}",
			ml_width_name(port->width), ml_speed_name(port->speed),
			ml_link_mbps(port->speed, port->width) / 1000.0, fec_name(port->fec));
	else
		fputs("\"width\": null, \"speed\": null, \"gbps\": null, \"fec\": null}", out);
}

int show_json(struct fabric *fabric, FILE *out)
{
	const char *before = "\n  ";

	fputs("{\"nodes\": [", out);
	for_each_node(node, fabric) {
		fputs(node->index ? ",\n  " : "\n  ", out);
		print_node(fabric, out, node);
	}
	fputs("\n], \"links\": [", out);
	for_each_link(port, fabric) {
		fputs(before, out);
		print_link(fabric, out, port, port_peer(fabric, port));
		before = ",\n  ";
	}
	fputs("\n]}\n", out);
	return 0;
}
