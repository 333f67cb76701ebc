// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/topology/show/routes.h"

#include "sim/topology/file/file.h"

#define SHORTEST_RUN 3

void routes_writer_init(struct routes_writer *writer, const struct fabric *fabric)
{
	writer->fabric = fabric;
	memset(writer->is_owned, 0, sizeof(writer->is_owned));
	for_each_node(node, fabric) {
		for_each_port(port, node) {
			unsigned int lid = port_get(port, PortInfo_LID);

			while (end_port(port) == port && port_has_lid(port, lid))
				writer->is_owned[lid++] = true;
		}
	}
}

bool routes_writer_take(struct routes_writer *writer, const struct node *node)
{
	bool has_any = false;

	if (!node_is_switch(node) || !switch_state(writer->fabric, node)->written_blocks)
		return false;
	memset(writer->first, 0, sizeof(writer->first));
	for (unsigned int lid = ML_LID_MAX_UNICAST; lid > 0; lid--) {
		unsigned int port = route_written(writer->fabric, node, lid);

		if (port == ROUTE_NOT_WRITTEN || (port == NO_ROUTE && !writer->is_owned[lid]))
			continue;
		writer->next[lid] = writer->first[port];
		writer->first[port] = lid;
		has_any = true;
	}
	return has_any;
}

/* Writes the LIDs from @first that are evenly spaced, and returns the one after them. */
static unsigned int write_run(const uint16_t *next, FILE *out, unsigned int first)
{
	unsigned int step = next[first] - first, last = first, count = 1;

	for (; next[last] && next[last] - last == step; last = next[last])
		count++;
	fprintf(out, "%u", first);
	if (count < SHORTEST_RUN)
		return next[first];
	fprintf(out, step > 1 ? "-%u/%u" : "-%u", last, step);
	return next[last];
}

void routes_writer_write(const struct routes_writer *writer, FILE *out)
{
	for (unsigned int port = 0; port <= NO_ROUTE; port++) {
		unsigned int lid = writer->first[port];

		if (!lid)
			continue;
		if (port == NO_ROUTE)
			fputs("    " NO_ROUTE_KEY ":", out);
		else
			fprintf(out, "    %u:", port);
		while (lid) {
			putc(' ', out);
			lid = write_run(writer->next, out, lid);
		}
		putc('\n', out);
	}
}
