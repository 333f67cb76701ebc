// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * opensm-subnet.lst and ibdiagnet's .lst: a line for each cable, with its numbers in hex.
 *
 *	{ END } { END } PHY=4x LOG=ACT SPD=50
 *
 * An END is
 *
 *	CA-SM Ports:01 SystemGUID:0002c90300bb0010 NodeGUID:0002c90300bb0010
 *	PortGUID:0002c90300bb0011 VenID:0002C9 DevID:1021 Rev:00000000 {alpha mlx5_0} LID:0002 PN:01
 */
#include "survey/text/format.h"
#include "survey/text/unwrap.h"

#define MAX_DESCRIPTION_BYTES 256

struct cable_end {
	struct cursor description;
	uint64_t port_count, system_guid, node_guid, port_guid, oui, device_id, lid, number;
	uint8_t type;
	bool is_manager;
};

static bool take_type(struct cursor *line, struct cable_end *end)
{
	if (!take_char(line, '{'))
		return false;
	if (take_word(line, "SW"))
		end->type = NodeType_Switch;
	else if (take_word(line, "CA"))
		end->type = NodeType_CA;
	else if (take_word(line, "Rt"))
		end->type = NodeType_Router;
	else
		return false;
	end->is_manager = take_word(line, "-SM");
	return take_word(line, "Ports:");
}

static bool starts_cable(struct cursor line)
{
	return take_type(&line, &(struct cable_end){ 0 });
}

static bool take_value(struct cursor *line, const char *key, uint64_t *value)
{
	return take_word(line, key) && take_hex(line, value);
}

/* It may hold braces itself. */
static bool take_description(struct cursor *line, struct cursor *description)
{
	if (!take_char(line, '{'))
		return true;
	description->at = line->at;
	while (line->at - description->at < MAX_DESCRIPTION_BYTES &&
	       take_through(line, "}", MAX_DESCRIPTION_BYTES)) {
		struct cursor rest = *line;

		description->end = line->at - 1;
		if (take_word(&rest, "LID:"))
			return true;
	}
	return false;
}

static bool take_end(struct cursor *line, struct cable_end *end)
{
	uint64_t revision;

	return take_type(line, end) && take_hex(line, &end->port_count) &&
	       take_value(line, "SystemGUID:", &end->system_guid) &&
	       take_value(line, "NodeGUID:", &end->node_guid) &&
	       take_value(line, "PortGUID:", &end->port_guid) &&
	       take_value(line, "VenID:", &end->oui) &&
	       take_value(line, "DevID:", &end->device_id) && take_value(line, "Rev:", &revision) &&
	       take_description(line, &end->description) && take_value(line, "LID:", &end->lid) &&
	       take_value(line, "PN:", &end->number) && take_char(line, '}') && end->node_guid &&
	       end->number >= 1 && MAX(end->number, end->port_count) <= ML_NODE_MAX_PORTS;
}

static uint8_t take_state(struct cursor *line)
{
	static const char *const names[] = { [PortState_Down] = "DWN",
					     [PortState_Init] = "INI",
					     [PortState_Armed] = "ARM",
					     [PortState_Active] = "ACT" };

	return take_name(line, names, ML_COUNT(names));
}

static void take_link(struct cursor *line, struct survey_port *link)
{
	if (take_word(line, "PHY="))
		link->active.widths = format_take_width(line);
	skip_question_marks(line);
	take_word(line, "UNKNOWN");
	if (take_word(line, "LOG="))
		link->state = take_state(line);
	if (take_word(line, "SPD="))
		link->active.speeds = format_take_lane_speed(line);
	skip_question_marks(line);
	if (link->state == PortState_Down)
		link->active = (struct ml_rates){ 0 };
}

static struct survey_node *add_node(struct format_reader *reader, const struct cable_end *end)
{
	struct survey_node node = {
		.guid = end->node_guid,
		.system_guid = end->system_guid,
		.line = reader->line,
		.oui = end->oui & ml_max(NodeInfo_VendorID),
		/* opensm swaps the far end's id as if it had 32 bits. */
		.device_id = end->device_id > UINT16_MAX ? end->device_id >> 16 : end->device_id,
		.type = end->type,
		.port_count = end->port_count,
	};

	if (end->description.at) {
		node.description = format_keep_text(reader, end->description);
		if (!node.description)
			return NULL;
	}
	return survey_add_node(&reader->survey, &node);
}

/* NULL if there is no room. */
static struct survey_node *describe_end(struct format_reader *reader, const struct cable_end *end)
{
	struct survey *survey = &reader->survey;
	struct survey_node *node = survey_find_node(survey, end->node_guid);
	struct survey_port *end_port;

	if (!node)
		node = add_node(reader, end);
	if (!node || !survey_add_ports(survey, node, end->number))
		return NULL;
	end_port = survey_end_port(&node->ports[end->number]);
	end_port->guid = end->port_guid;
	end_port->lid = ml_lid_is_unicast(MIN(end->lid, UINT16_MAX)) ? end->lid : 0;
	if (end->is_manager && end_port->lid && !survey_is_switch(node))
		survey->origin = node;
	return node;
}

static int add_cable(struct format_reader *reader, const struct cable_end ends[2],
		     const struct survey_port *link)
{
	struct survey_node *near_node = describe_end(reader, &ends[0]);
	struct survey_node *far_node = describe_end(reader, &ends[1]);
	struct survey_port *near, *far;

	if (!near_node || !far_node)
		return format_fail_for_room(reader);
	near = &near_node->ports[ends[0].number];
	far = &far_node->ports[ends[1].number];
	near->state = link->state;
	near->active = link->active;
	/* ibdiagnet lists a cable once, and opensm from each end. */
	if (far->peer != near) {
		far->state = link->state;
		far->active = link->active;
	}
	if (near != far && link->state != PortState_Down)
		survey_connect(near, far);
	return 0;
}

/* A filled paragraph has several cables in a line, and may be broken between two ends. */
static int scan_cables(struct format_reader *reader, struct unwrapper *lines, struct cursor line)
{
	do {
		struct cable_end ends[2] = { 0 };
		struct survey_port link = { 0 };
		bool is_whole = take_end(&line, &ends[0]);
		unsigned int number;

		if (is_whole && is_at_end(&line))
			unwrapper_next(lines, &line, &number);
		if (!is_whole || !take_end(&line, &ends[1])) {
			ml_log_warn(reader->log, reader->line,
				    "the line is damaged or cut short; left out");
			return 0;
		}
		take_link(&line, &link);
		if (add_cable(reader, ends, &link))
			return -1;
	} while (take_char(&(struct cursor){ line.at, line.end }, '{'));
	return 0;
}

static int read_subnet_list(struct format_reader *reader)
{
	struct unwrapper lines = { .section = &reader->section, .starts = starts_cable };
	struct cursor line;

	if (!reader->section.count)
		return 0;
	unwrapper_start(&lines);
	while (unwrapper_next(&lines, &line, &reader->line)) {
		if (scan_cables(reader, &lines, line))
			return -1;
	}
	return 0;
}

const struct text_format subnet_list_format = { .starts = starts_cable,
						.finish = read_subnet_list };
