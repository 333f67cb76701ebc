// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * Linear forwarding tables. ibroute, dump_fts and opensm-lfts.dump leave out the LIDs that have no
 * route, and end each table with a count:
 *
 *	Unicast lids [0x0-0x3] of switch Lid 1 guid 0x0002c90300aa0100 (leaf):
 *	0x0002 001 : (Channel Adapter portguid 0x0002c90300bb0011: 'alpha mlx5_0')
 *	1 valid lids dumped
 *
 * opensm.fdbs and ibdiagnet's .fdbs list every LID:
 *
 *	dump_ucast_routes: Switch 0x0002c90300aa0100
 *	0x0002 : 001  : 01   : yes
 *	0x0003 : UNREACHABLE
 */
#include <inttypes.h>

#include "survey/text/format.h"

#define MAX_TABLES 16384
#define PORT_DIGITS 3

/* Room for the longest directed path and description. */
#define HEADING_SIZE 512

/* LIDs of one switch. */
struct lid_range {
	struct lid_range *next;
	uint64_t guid;
	unsigned int first, last;
};

struct tables {
	struct survey_node *node; /* whose rows follow */
	struct lid_range range;	  /* that its heading gave */
	unsigned int row_count, next_lid;
	bool is_from_opensm;
	struct lid_range *failed; /* blocks that the tool could not read, yet printed */
	struct lid_range *whole;  /* dump_fts's tables that start at LID 0 */
	bool is_by_path;
	char heading[HEADING_SIZE]; /* if it was broken before its GUID's end */
	size_t heading_size;
};

static bool take_fdbs_heading(struct cursor *line)
{
	take_word(line, "osm_ucast_mgr_");
	return take_word(line, "dump_ucast_routes:") && take_word(line, "Switch");
}

static bool starts_tables(struct cursor line)
{
	return take_word(&line, "Unicast lids") || take_word(&line, "Multicast mlids") ||
	       take_word(&line, "SubnGet(LFT) failed") || take_word(&line, "SubnGet() failed") ||
	       take_fdbs_heading(&line);
}

static void forget_routes(struct survey_node *node, unsigned int first, unsigned int last)
{
	for (unsigned int lid = first; node->routes && lid <= MIN(last, ML_LID_MAX_UNICAST);
	     lid++) {
		struct survey_route_block *block = node->routes->blocks[lid / SURVEY_BLOCK_LIDS];

		if (block)
			block->known &= ~(UINT64_C(1) << lid % SURVEY_BLOCK_LIDS);
	}
}

static int keep_range(struct format_reader *reader, struct lid_range **list, struct lid_range range)
{
	struct lid_range *kept = ml_arena_alloc(&reader->survey.arena, 1, sizeof(*kept));

	if (!kept)
		return format_fail_for_room(reader);
	*kept = range;
	kept->next = *list;
	*list = kept;
	return 1;
}

static int open_table(struct format_reader *reader, struct lid_range range)
{
	const struct survey_node described = { .guid = range.guid,
					       .line = reader->line,
					       .type = NodeType_Switch,
					       .is_inferred = true };
	struct survey *survey = &reader->survey;
	struct tables *tables = reader->state;

	tables->node = survey_find_node(survey, range.guid);
	if (!tables->node && survey->node_count == MAX_TABLES)
		return ml_log_fail(reader->log, reader->line,
				   "a file is limited to the tables of %d switches", MAX_TABLES);
	if (!tables->node)
		tables->node = survey_add_node(survey, &described);
	if (!tables->node)
		return format_fail_for_room(reader);
	/* Of two tables of one switch, the later counts. */
	forget_routes(tables->node, range.first, range.last);
	if (!survey_set_route_top(survey, tables->node, ML_LID_MAX_UNICAST))
		return format_fail_for_room(reader);
	tables->range = range;
	tables->row_count = 0;
	tables->next_lid = 0;
	return 1;
}

static int name_switch(struct format_reader *reader, struct cursor line)
{
	struct tables *tables = reader->state;
	const char *closing = tables->is_from_opensm ? "'):" : "):";

	trim_end(&line);
	if (!take_word(&line, tables->is_from_opensm ? "('" : "(") ||
	    line.end - line.at < (long)strlen(closing))
		return 1;
	line.end -= strlen(closing);
	if (memcmp(line.end, closing, strlen(closing)) != 0)
		return 1;
	tables->node->description = format_keep_text(reader, line);
	return tables->node->description ? 1 : format_fail_for_room(reader);
}

/* Hex from the diagnostics, decimal from opensm. */
static bool take_bound(struct cursor *line, unsigned int *lid, bool *is_decimal)
{
	uint64_t value;

	*is_decimal = !take_word(line, "0x");
	if (*is_decimal)
		return take_decimal(line, lid);
	if (!take_hex(line, &value))
		return false;
	*lid = MIN(value, UINT16_MAX);
	return true;
}

/* 0 if the heading lacks its end. */
static int scan_heading(struct format_reader *reader, struct cursor line)
{
	struct tables *tables = reader->state;
	struct lid_range range = { 0 };
	unsigned int lid = 0;

	if (!take_through(&line, "[", HEADING_SIZE) ||
	    !take_bound(&line, &range.first, &tables->is_from_opensm) || !take_char(&line, '-') ||
	    !take_bound(&line, &range.last, &tables->is_from_opensm) || !take_char(&line, ']') ||
	    !take_word(&line, "of") || !take_word(&line, "switch"))
		return 0;
	if (take_word(&line, "Lid"))
		take_decimal(&line, &lid);
	/* A LID in front of a path is where that starts. */
	tables->is_by_path = take_word(&line, "DR");
	if (!take_through(&line, "guid", HEADING_SIZE) || !take_whole_guid(&line, &range.guid))
		return 0;
	if (open_table(reader, range) < 0)
		return -1;
	if (!tables->is_by_path && ml_lid_is_unicast(lid))
		tables->node->ports[0].lid = lid;
	return name_switch(reader, line);
}

static void drop_heading(struct format_reader *reader)
{
	struct tables *tables = reader->state;

	if (tables->heading_size)
		ml_log_warn(reader->log, reader->line,
			    "the heading of a table is cut short; the table is left out");
	tables->heading_size = 0;
}

/* A mail program may have broken the heading. Its parts need no blanks between them. */
static int add_to_heading(struct format_reader *reader, struct cursor line)
{
	struct tables *tables = reader->state;
	size_t size = MIN((size_t)(line.end - line.at), HEADING_SIZE - 1 - tables->heading_size);
	int status;

	memcpy(tables->heading + tables->heading_size, line.at, size);
	tables->heading_size += size;
	tables->heading[tables->heading_size] = 0;
	status = scan_heading(
		reader, (struct cursor){ tables->heading, tables->heading + tables->heading_size });
	if (status)
		tables->heading_size = 0;
	return status ?: 1;
}

/* Only with all three digits, since a row that was cut short must not give another port. */
static bool take_row(struct cursor line, unsigned int *lid, unsigned int *port)
{
	const char *digits;
	uint64_t value;

	if (!take_word(&line, "0x") || !take_hex(&line, &value) || value > UINT16_MAX ||
	    *line.at == ':')
		return false;
	*lid = value;
	if (take_char(&line, ':') && take_word(&line, "UNREACHABLE")) {
		*port = SURVEY_NO_ROUTE;
		return true;
	}
	skip_blanks(&line);
	digits = line.at;
	return take_decimal(&line, port) && line.at - digits == PORT_DIGITS &&
	       *port <= SURVEY_NO_ROUTE;
}

static int add_row(struct format_reader *reader, unsigned int lid, unsigned int port)
{
	struct tables *tables = reader->state;

	drop_heading(reader);
	if (!tables->node)
		return 1;
	if (lid < tables->next_lid) {
		ml_log_warn(reader->log, reader->line,
			    "a table starts here without its heading; it is left out");
		tables->node = NULL;
		return 1;
	}
	tables->next_lid = lid + 1;
	tables->row_count++;
	if (!survey_set_route(&reader->survey, tables->node, lid, port))
		return format_fail_for_room(reader);
	return 1;
}

/* Only a table that is known to be whole shows that the LIDs which it lacks have no route. */
static int close_table(struct format_reader *reader, unsigned int count)
{
	struct tables *tables = reader->state;
	struct survey_node *node = tables->node;
	struct lid_range range = tables->range;
	unsigned int last = range.last;

	tables->node = NULL;
	if (!tables->is_from_opensm && count != tables->row_count) {
		ml_log_warn(reader->log, reader->line,
			    "the table of 0x%016" PRIx64
			    " has %u of its %u rows; the others are unknown",
			    node->guid, tables->row_count, count);
		return 1;
	}
	/* The diagnostics do not read the last block if it holds just one LID. */
	if (!tables->is_from_opensm && last && last % SURVEY_BLOCK_LIDS == 0)
		last--;
	if (!survey_complete_routes(&reader->survey, node, range.first, last) ||
	    (tables->is_from_opensm && !survey_set_route_top(&reader->survey, node, last)))
		return format_fail_for_room(reader);
	if (tables->is_by_path && range.first == 0)
		return keep_range(reader, &tables->whole, range);
	return 1;
}

/* ibroute does not name the switch. */
static int note_failure(struct format_reader *reader, struct cursor line)
{
	struct tables *tables = reader->state;
	struct lid_range range = { .guid = tables->node ? tables->node->guid : 0 };
	uint64_t block;

	if (take_through(&line, "Node GUID", HEADING_SIZE))
		take_hex(&line, &range.guid);
	if (!take_through(&line, " AM ", HEADING_SIZE) || !take_hex(&line, &block) ||
	    block >= SURVEY_ROUTE_BLOCKS)
		return 1;
	range.first = block * SURVEY_BLOCK_LIDS;
	range.last = range.first + SURVEY_BLOCK_LIDS - 1;
	return keep_range(reader, &tables->failed, range);
}

static bool take_footer(struct cursor line, unsigned int *count)
{
	if (!take_decimal(&line, count))
		return false;
	take_word(&line, "valid");
	return take_word(&line, "lids dumped");
}

static int scan_start(struct format_reader *reader, struct cursor line)
{
	struct tables *tables = reader->state;
	struct lid_range range = { .last = ML_LID_MAX_UNICAST };

	if (take_word(&line, "SubnGet"))
		return note_failure(reader, line);
	drop_heading(reader);
	tables->node = NULL;
	if (take_word(&line, "Multicast"))
		return 1;
	if (take_fdbs_heading(&line) && take_whole_guid(&line, &range.guid))
		return open_table(reader, range);
	return add_to_heading(reader, line);
}

static int scan_tables(struct format_reader *reader, struct cursor line)
{
	struct tables *tables = reader->state;
	unsigned int lid, port, number;

	if (take_row(line, &lid, &port))
		return add_row(reader, lid, port);
	if (starts_tables(line))
		return scan_start(reader, line);
	if (tables->heading_size)
		return add_to_heading(reader, line) < 0 ? -1 : 0;
	if (tables->node && take_footer(line, &number))
		return close_table(reader, number);
	/* ibdiagnet lists the private tables of adaptive routing after the usual one. */
	if (take_word(&line, "PLFT_NUM:") && take_decimal(&line, &number) && number)
		tables->node = NULL;
	return 0;
}

/* A table that ends before the others ends at its LinearFDBTop, so the LIDs above have no route. */
static bool set_low_tops(struct survey *survey, const struct lid_range *whole)
{
	unsigned int highest = 0;

	for (const struct lid_range *range = whole; range; range = range->next)
		highest = MAX(highest, range->last);
	for (const struct lid_range *range = whole; range; range = range->next) {
		struct survey_node *node = survey_find_node(survey, range->guid);

		if (range->last < highest &&
		    !survey_complete_routes(survey, node, range->last + 1, highest))
			return false;
	}
	return true;
}

static int finish_tables(struct format_reader *reader)
{
	struct survey *survey = &reader->survey;
	struct tables *tables = reader->state;

	drop_heading(reader);
	if (!set_low_tops(survey, tables->whole))
		return format_fail_for_room(reader);
	for (const struct lid_range *range = tables->failed; range; range = range->next) {
		struct survey_node *node =
			range->guid ? survey_find_node(survey, range->guid) : survey->first_node;

		if (node)
			forget_routes(node, range->first, range->last);
	}
	return 0;
}

const struct text_format tables_format = {
	.starts = starts_tables,
	.scan = scan_tables,
	.finish = finish_tables,
	.state_size = sizeof(struct tables),
	.is_about_routes = true,
};
