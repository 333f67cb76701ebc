// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * What decides the lanes of paths. opensm-sl2vl.dump has a VL for each SL, by both ports:
 *
 *	Switch 0x0002c90300aa0100, base LID 1, "leaf"
 *	2   1   : 0  1  2  3  4  5  6  7  0  1  2  3  4  5  6  7
 *
 * ibdiagnet's .slvl has the same as bytes, and its .psl has a path's source, DLID and SL:
 *
 *	0x0002c90300aa0100 2 1 0x01 0x23 0x45 0x67 0x01 0x23 0x45 0x67
 *	0x0002c90300bb0010 3 0
 *
 * opensm's log names the routing engine.
 */
#include "survey/lanes.h"
#include "survey/text/format.h"

#define ENGINE_SUFFIX " tables configured on all switches"

struct lane_tables {
	struct survey_node *node; /* whose heading came last, if it is a switch */
};

struct lane_row {
	uint64_t guid;
	unsigned int in, out;
	uint8_t vls[SURVEY_SLS];
};

/* *@guid is 0 unless it is of a switch. An adapter's heading does not tell its port's number. */
static bool take_heading(struct cursor line, uint64_t *guid)
{
	bool is_switch = take_word(&line, "Switch");

	if (!(is_switch || take_word(&line, "Channel Adapter") || take_word(&line, "Router")) ||
	    !take_whole_guid(&line, guid) || !take_word(&line, ", base LID"))
		return false;
	if (!is_switch)
		*guid = 0;
	return true;
}

static bool take_ports(struct cursor *line, struct lane_row *row)
{
	return take_decimal(line, &row->in) && take_decimal(line, &row->out) &&
	       MAX(row->in, row->out) <= ML_NODE_MAX_PORTS;
}

static bool take_opensm_row(struct cursor line, struct lane_row *row)
{
	if (!take_ports(&line, row) || !take_char(&line, ':'))
		return false;
	for (unsigned int sl = 0, vl; sl < SURVEY_SLS; sl++) {
		if (!take_decimal(&line, &vl) || vl >= SURVEY_SLS)
			return false;
		row->vls[sl] = vl;
	}
	return true;
}

static bool take_ibdiagnet_row(struct cursor line, struct lane_row *row)
{
	if (!take_whole_guid(&line, &row->guid) || !take_ports(&line, row))
		return false;
	take_word(&line, "-raw_vl_by_sl");
	for (unsigned int sl = 0; sl < SURVEY_SLS; sl += 2) {
		uint64_t pair;

		if (!take_word(&line, "0x") || !take_hex(&line, &pair) || pair > UINT8_MAX)
			return false;
		row->vls[sl] = pair >> 4;
		row->vls[sl + 1] = pair & 0xf;
	}
	return true;
}

/* With single blanks, which tell it from a piece of iblinkinfo's line. */
static bool take_path(struct cursor line, uint64_t *guid, unsigned int *lid, unsigned int *sl)
{
	return take_whole_guid(&line, guid) && take_decimal(&line, lid) && line.at[0] == ' ' &&
	       is_decimal_digit(line.at[1]) && take_decimal(&line, sl) && is_at_end(&line);
}

static bool take_engine(struct cursor line, struct cursor *name)
{
	const long length = strlen(ENGINE_SUFFIX);

	trim_end(&line);
	if (line.end - line.at <= length || memcmp(line.end - length, ENGINE_SUFFIX, length) != 0)
		return false;
	line.end -= length;
	name->end = line.end;
	name->at = find_last(&line, ' ');
	name->at = name->at ? name->at + 1 : line.at;
	return true;
}

static bool starts_lane_tables(struct cursor line)
{
	struct lane_row row;
	struct cursor name;

	return take_heading(line, &row.guid) || take_ibdiagnet_row(line, &row) ||
	       take_path(line, &row.guid, &row.in, &row.out) || take_engine(line, &name);
}

/* Another source tells what the node is. NULL if there is no room. */
static struct survey_node *node_of(struct format_reader *reader, uint64_t guid, uint8_t type)
{
	const struct survey_node described = {
		.guid = guid, .line = reader->line, .type = type, .is_inferred = true
	};

	return survey_find_node(&reader->survey, guid)
		       ?: survey_add_node(&reader->survey, &described);
}

static bool add_row(struct survey *survey, struct survey_node *node, const struct lane_row *row)
{
	return node && survey_add_ports(survey, node, row->out) &&
	       survey_set_lanes(survey, &node->ports[row->out], row->in, row->vls);
}

/* The line names a node and no port, so the SL is taken as that of the first. */
static bool add_path(struct format_reader *reader, uint64_t guid, unsigned int lid, unsigned int sl)
{
	struct survey_node *node = node_of(reader, guid, NodeType_CA);

	return node && survey_add_ports(&reader->survey, node, 1) &&
	       survey_set_path_sl(&reader->survey, survey_first_port(node), MIN(lid, UINT16_MAX),
				  sl);
}

static int scan_lane_tables(struct format_reader *reader, struct cursor line)
{
	struct survey *survey = &reader->survey;
	struct lane_tables *tables = reader->state;
	unsigned int lid, sl;
	struct lane_row row;
	struct cursor name;
	bool has_room;

	if (take_opensm_row(line, &row)) {
		has_room = !tables->node || add_row(survey, tables->node, &row);
	} else if (take_path(line, &row.guid, &lid, &sl)) {
		has_room = add_path(reader, row.guid, lid, sl);
	} else if (take_ibdiagnet_row(line, &row)) {
		has_room = add_row(survey, node_of(reader, row.guid, NodeType_Switch), &row);
	} else if (take_heading(line, &row.guid)) {
		tables->node = row.guid ? node_of(reader, row.guid, NodeType_Switch) : NULL;
		has_room = !row.guid || tables->node;
	} else if (take_engine(line, &name)) {
		survey->routing_engine = format_keep_text(reader, name);
		has_room = survey->routing_engine;
	} else {
		return 0;
	}
	return has_room ? 1 : format_fail_for_room(reader);
}

const struct text_format lane_tables_format = {
	.starts = starts_lane_tables,
	.scan = scan_lane_tables,
	.state_size = sizeof(struct lane_tables),
	.is_about_routes = true,
};
