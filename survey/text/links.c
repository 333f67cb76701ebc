// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Cables the ports of a dump, once all its nodes are known. */
#include "survey/text/records.h"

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

static struct survey_node *add_peer(struct dump *dump, const struct dump_port *line)
{
	const struct survey_node described = {
		.name = line->peer_name,
		.description = line->peer_description,
		.guid = dump_guid_in_name(line->peer_name),
		.type = type_in_name(line->peer_name),
		.is_inferred = true,
	};
	struct survey_node *peer = dump_add_node(dump, &described);

	if (peer && survey_is_switch(peer))
		peer->ports[0].lid = line->peer_lid;
	return peer;
}

static void connect_port(struct dump *dump, const struct dump_port *line,
			 const struct survey_node *peer)
{
	struct survey_port *near = &line->node->ports[line->number];
	struct survey_port *far = line->peer_number ? survey_port(peer, line->peer_number) : NULL;

	if (!far)
		ml_log_warn(dump->log, line->line, "%s/%u links to %s/%u, which does not exist",
			    line->node->name, line->number, peer->name, line->peer_number);
	else if (!near->peer && !far->peer && near != far)
		survey_connect(near, far);
	else if (near->peer != far)
		ml_log_warn(dump->log, line->line,
			    "the link from %s/%u to %s/%u uses a port twice; left out",
			    line->node->name, line->number, line->peer_name, line->peer_number);
}

/* A port's line tells enough of its peer to stand in for the lines that an excerpt lacks. */
static int add_link(struct dump *dump, const struct dump_port *line)
{
	struct dump_port far = {
		.node = ml_index_find_any_case(&dump->names, line->peer_name),
		.guid = line->peer_guid,
		.lid = line->peer_lid,
		.rate = line->rate,
		.number = line->peer_number,
	};

	dump->line = line->line;
	if (!far.node && (!far.number || !type_in_name(line->peer_name))) {
		ml_log_warn(dump->log, line->line,
			    "%s/%u links to %s, which is missing from the file", line->node->name,
			    line->number, line->peer_name);
		return 0;
	}
	if (!far.node)
		far.node = add_peer(dump, line);
	if (!far.node || (far.node->is_inferred && far.number && dump_describe_port(dump, &far)))
		return -1;
	connect_port(dump, line, far.node);
	return 0;
}

int dump_add_links(struct dump *dump)
{
	const struct survey_node *last_given = dump->survey->last_node;
	uint32_t given = dump->survey->node_count;

	for (const struct dump_port *line = dump->first; line; line = line->next) {
		if (line->peer_name && add_link(dump, line))
			return -1;
	}
	if (dump->survey->node_count > given)
		ml_log_warn(
			dump->log, last_given->next->line,
			"%s is known only from its peers' lines, and has a generic device (%u such in all)",
			last_given->next->name, dump->survey->node_count - given);
	return 0;
}
