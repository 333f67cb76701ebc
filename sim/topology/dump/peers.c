// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* A port's line tells enough of its peer to stand in for the lines that an excerpt lacks. */
#include <sys/param.h>

#include "sim/topology/dump/records.h"

/* 0 for a name that is not ibnetdiscover's, and so tells neither type nor GUID. */
static uint8_t type_in_name(const char *name)
{
	if (!dump_guid_in_name(name))
		return 0;
	switch (lower_case(name[0])) {
	case 's':
		return NodeType_Switch;
	case 'h':
		return NodeType_CA;
	case 'r':
		return NodeType_Router;
	default:
		return 0;
	}
}

static struct dump_node *add_peer(struct dump *dump, const struct dump_port *line)
{
	const struct dump_node peer = {
		.name = line->peer_name,
		.description = line->peer_description,
		.guid = dump_guid_in_name(line->peer_name),
		.type = type_in_name(line->peer_name),
		.lid = line->peer_lid,
		.is_inferred = true,
	};

	return dump_add_node(dump, &peer);
}

static int add_far_end(struct dump *dump, const struct dump_port *line)
{
	struct dump_node *peer = index_find_any_case(&dump->names, line->peer_name);
	const struct dump_port end = {
		.guid = line->peer_guid,
		.lid = line->peer_lid,
		.rate = line->rate,
		.number = line->peer_number,
	};

	dump->line = line->line;
	if (!peer && end.number && type_in_name(line->peer_name)) {
		peer = add_peer(dump, line);
		if (!peer)
			return -1;
	}
	if (!peer || !peer->is_inferred || !end.number)
		return 0;
	peer->port_count = MAX(peer->port_count, end.number);
	return dump_add_port(dump, peer, &end);
}

int dump_add_missing_peers(struct dump *dump)
{
	const struct dump_node *last_given = dump->last;
	size_t given = dump->names.count;

	for (struct dump_node *node = dump->first; node && !node->is_inferred; node = node->next) {
		for (const struct dump_port *line = node->ports; line; line = line->next) {
			if (add_far_end(dump, line))
				return -1;
		}
	}
	if (last_given->next)
		loader_warn(
			dump->loader, last_given->next->line,
			"%s is known only from its peers' lines, and has a generic device (%zu such in all)",
			last_given->next->name, dump->names.count - given);
	return 0;
}
