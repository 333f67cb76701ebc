// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* A fabric as two tables, of nodes and of links. */
#include <inttypes.h>
#include <sys/param.h>

#include "sim/fabric/capability.h"
#include "sim/topology/show/writer.h"

#define PORT_SUFFIX "/254"

struct table {
	const struct fabric *fabric;
	FILE *out;
	int name_width, device_width;
};

static void print_node(const struct table *table, const struct node *node)
{
	char name[ML_ESCAPED_SIZE(NODE_NAME_MAX)];

	ml_escape(name, shown_name(table->fabric, node), ML_TEXT_TERMINAL);
	fprintf(table->out, "%-*s  %-*s  %5u  0x%016" PRIx64 "  %5" PRIu64 "  ", table->name_width,
		name, table->device_width, node_device(table->fabric, node)->name, node->port_count,
		node->guid, port_get(node_first_end_port(node), PortInfo_LID));
	ml_escape_write(table->out, shown_description(node), ML_TEXT_TERMINAL);
	putc('\n', table->out);
}

static void print_port(const struct table *table, const struct port *port)
{
	char name[ML_ESCAPED_SIZE(NODE_NAME_MAX) + sizeof(PORT_SUFFIX)];
	size_t length =
		ml_escape(name, shown_name(table->fabric, port_node(port)), ML_TEXT_TERMINAL);

	snprintf(name + length, sizeof(name) - length, "/%u", port->number);
	fprintf(table->out, "%-*s  ", table->name_width + (int)strlen(PORT_SUFFIX), name);
}

static void print_link(const struct table *table, const struct port *port, const struct port *peer)
{
	print_port(table, port);
	print_port(table, peer);
	if (port_is_linked(port))
		fprintf(table->out, "%-6s  %-5s  %-5s  %4g  %s\n", link_state_name(port, peer),
			ml_width_name(port->width), ml_speed_name(port->speed),
			ml_link_mbps(port->speed, port->width) / 1000.0, fec_name(port->fec));
	else
		fprintf(table->out, "%s\n", link_state_name(port, peer));
}

int show_table(struct fabric *fabric, FILE *out)
{
	struct table table = { fabric, out, strlen("NODE"), strlen("DEVICE") };
	int port_width;

	for_each_node(node, fabric) {
		table.name_width = MAX(table.name_width, (int)shown_name(fabric, node).size);
		table.device_width =
			MAX(table.device_width, (int)strlen(node_device(fabric, node)->name));
	}
	fprintf(out, "%-*s  %-*s  PORTS  %-18s    LID  DESCRIPTION\n", table.name_width, "NODE",
		table.device_width, "DEVICE", "GUID");
	for_each_node(node, fabric)
		print_node(&table, node);

	port_width = table.name_width + (int)strlen(PORT_SUFFIX);
	fprintf(out, "\n%-*s  %-*s  STATE   WIDTH  SPEED  Gb/s  FEC\n", port_width, "PORT",
		port_width, "PEER");
	for_each_link(port, fabric)
		print_link(&table, port, port_peer(fabric, port));
	return 0;
}
