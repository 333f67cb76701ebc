// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/topology/dump/dump.h"

#include "sim/topology/dump/lines.h"
#include "sim/topology/dump/records.h"

struct dump_node *dump_add_node(struct dump *dump, const struct dump_node *node)
{
	struct dump_node *added = index_find_name(&dump->names, node->name);

	if (added && added->type == node->type && added->port_count == node->port_count) {
		loader_warn(dump->loader, dump->line, "%s is on line %u too; taken as one node",
			    node->name, added->line);
		return added;
	}
	if (added) {
		loader_fail(dump->loader, dump->line, "%s names a different node on line %u",
			    node->name, added->line);
		return NULL;
	}
	if (dump->names.count == FABRIC_MAX_NODES) {
		loader_fail(dump->loader, dump->line, "a fabric is limited to %d nodes",
			    FABRIC_MAX_NODES);
		return NULL;
	}
	added = ml_arena_alloc(&dump->arena, 1, sizeof(*added));
	if (!added || !index_add_name(&dump->names, node->name, added)) {
		loader_fail(dump->loader, dump->line, "out of memory");
		return NULL;
	}
	*added = *node;
	added->line = dump->line;
	if (dump->last)
		dump->last->next = added;
	else
		dump->first = added;
	dump->last = added;
	return added;
}

int dump_too_many_ports(const struct dump *dump)
{
	return loader_fail(dump->loader, dump->line, "a dump is limited to %d ends of links",
			   DUMP_MAX_PORT_LINES);
}

int dump_add_port(struct dump *dump, struct dump_node *node, const struct dump_port *port)
{
	struct dump_port *added;

	if (++dump->port_count > DUMP_MAX_PORT_LINES)
		return dump_too_many_ports(dump);
	added = ml_arena_alloc(&dump->arena, 1, sizeof(*added));
	if (!added)
		return loader_fail(dump->loader, dump->line, "out of memory");
	*added = *port;
	added->line = dump->line;
	added->next = node->ports;
	node->ports = added;
	return 0;
}

bool dump_take_rate(struct cursor *cursor, struct dump_rate *rate)
{
	unsigned int lanes = 0;

	if (!take_word(cursor, "??") && !(take_decimal(cursor, &lanes) && take_word(cursor, "x")))
		return false;
	*rate = (struct dump_rate){ 0 };
	for (enum ml_width width = 0; width < ML_WIDTHS; width++) {
		if (ml_width_lanes(width) == lanes)
			rate->width = 1U << width;
	}
	/* Slowest first, so that FDR10 is not taken for FDR. */
	for (enum ml_speed speed = 0; speed < ML_SPEEDS && !rate->speed; speed++) {
		if (take_word(cursor, ml_speed_name(speed)))
			rate->speed = 1U << speed;
	}
	while (take_char(cursor, '?'))
		;
	return true;
}

/* Early versions and ibsim's files have no rates at all. */
static void warn_of_lost_rates(const struct dump *dump)
{
	if (!dump->has_rates)
		return;
	for (const struct dump_node *node = dump->first; node; node = node->next) {
		for (const struct dump_port *port = node->ports; port; port = port->next) {
			if (!port->rate.speed || !port->rate.width)
				loader_warn(
					dump->loader, port->line,
					"the line of %s/%u lacks its rate; assumed the peer's, or else the device's",
					node->name, port->number);
		}
	}
}

static int scan(struct dump *dump, struct list_scanner *list, struct dump_lines *lines)
{
	struct net_scanner net;
	struct cursor line;

	net_scanner_init(&net);
	while (dump_lines_next(lines, &line, &dump->line)) {
		int taken = list_scan_line(dump, list, line);

		if (taken < 0 || (!taken && net_scan_line(dump, &net, line)))
			return -1;
	}
	/* Of a log that holds both formats, the fuller one counts. */
	if (!dump->first)
		return list_gather_nodes(dump, list);
	warn_of_lost_rates(dump);
	return dump_add_missing_peers(dump);
}

int dump_load(struct loader *loader, struct ml_span text)
{
	struct dump dump = { .loader = loader };
	struct list_scanner list = { 0 };
	struct dump_lines lines;
	int status;

	if (dump_lines_open(&lines, loader, text))
		return -1;
	status = scan(&dump, &list, &lines);
	if (status == 0 && dump.first)
		status = dump_build(&dump) ? -1 : 1;
	index_free(&list.port_guids);
	index_free(&dump.names);
	ml_arena_free(&dump.arena);
	dump_lines_close(&lines);
	return status;
}
