// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * The lines of iblinkinfo, each of which has a port's LID and number, its link and its peer:
 *
 *	Switch: 0x0002c90300aa0100 leaf:
 *	     1  2[  ] ==( 1X 53.125 Gbps Active/  LinkUp)==>  3  1[  ] "beta" ( Could be 4X )
 *	     1  3[  ] ==(                  Down/ Polling)==>      [  ] "" ( )
 *	CA: beta:
 *	     0x0002c90300bb0021  3  1[  ] ==( ... Active/  LinkUp)==>  1  2[  ] "leaf" ( )
 *
 * With -l there are no headings. A line starts with a GUID and a description, and has its peer's
 * GUID too.
 */
#include "survey/text/linkinfo.h"

#include "survey/text/unwrap.h"

#define MAX_TEXT_BYTES 256

struct linkinfo_scanner {
	struct format_reader *reader;
	struct unwrapper lines;
	struct ml_arena arena;
	struct linkinfo_heading *heading;
	struct linkinfo_line *first, *last;
	bool out_of_memory;
};

static bool take_guid(struct cursor *line, uint64_t *guid)
{
	return take_word(line, "0x") && take_hex(line, guid);
}

/* The number on a chassis's face. */
static bool take_label(struct cursor *line)
{
	unsigned int label;

	if (!take_char(line, '['))
		return false;
	take_decimal(line, &label);
	return take_char(line, ']');
}

static bool take_address(struct cursor *line, struct linkinfo_end *end)
{
	if (!take_decimal(line, &end->lid) || !take_decimal(line, &end->number) ||
	    !take_label(line))
		return false;
	if (!ml_lid_is_unicast(MIN(end->lid, UINT16_MAX)))
		end->lid = 0;
	return end->number >= 1 && end->number <= ML_NODE_MAX_PORTS;
}

/* Old versions have no colon after "Switch". */
static bool take_heading_start(struct cursor *line, struct linkinfo_heading *heading)
{
	if (take_word(line, "Switch")) {
		heading->type = NodeType_Switch;
		if (*line->at == ':')
			line->at++;
		return take_guid(line, &heading->guid);
	}
	if (take_word(line, "CA:"))
		heading->type = NodeType_CA;
	else if (take_word(line, "Router:"))
		heading->type = NodeType_Router;
	return heading->type;
}

static bool starts_heading(struct cursor line)
{
	if (!take_heading_start(&line, &(struct linkinfo_heading){ 0 }))
		return false;
	/* opensm's tables of multicast routes and of lanes start much the same. */
	return *line.at != ',' && !is_at_end(&line);
}

static bool starts_port(struct cursor line)
{
	struct linkinfo_end end;

	if (take_guid(&line, &end.guid) &&
	    (take_char(&line, '"') || take_word(&line, "\u201c") || take_word(&line, "\u201d")))
		return true;
	return take_address(&line, &end) && take_word(&line, "==");
}

static bool starts_linkinfo(struct cursor line)
{
	return starts_port(line) || starts_heading(line);
}

static bool is_whole(struct cursor line)
{
	trim_end(&line);
	if (line.end - line.at >= (long)strlen("( )") && memcmp(line.end - 3, "( )", 3) == 0)
		return true;
	return line.end > line.at && line.end[-1] == ':' && starts_heading(line);
}

static const char *keep_text(struct linkinfo_scanner *scanner, struct cursor text)
{
	const char *kept = format_keep_text(scanner->reader, text);

	scanner->out_of_memory |= !kept;
	return kept;
}

/* A description may hold colons itself, and other text may have been joined to the line. */
static void scan_heading(struct linkinfo_scanner *scanner, struct cursor line)
{
	struct linkinfo_heading *heading = ml_arena_alloc(&scanner->arena, 1, sizeof(*heading));
	char *colon;

	scanner->heading = heading;
	scanner->out_of_memory |= !heading;
	if (!heading)
		return;
	take_heading_start(&line, heading);
	skip_blanks(&line);
	line.end = MIN(line.end, line.at + MAX_TEXT_BYTES);
	colon = find_last(&line, ':');
	if (colon)
		heading->description = keep_text(scanner, (struct cursor){ line.at, colon });
}

/* From after its first quote. It may hold quotes, so @follows tells which one ends it. */
static const char *take_description(struct linkinfo_scanner *scanner, struct cursor *line,
				    bool (*follows)(struct cursor rest))
{
	struct cursor text = *line, first = { 0 };

	while (line->at - text.at < MAX_TEXT_BYTES && take_through(line, "\"", MAX_TEXT_BYTES)) {
		text.end = line->at - 1;
		if (follows(*line))
			return keep_text(scanner, text);
		if (!first.at)
			first = text;
	}
	if (!first.at)
		return NULL;
	line->at = first.end + 1;
	return keep_text(scanner, first);
}

static bool is_address(struct cursor rest)
{
	return is_at_end(&rest) || take_address(&rest, &(struct linkinfo_end){ 0 });
}

static bool is_remark(struct cursor rest)
{
	return take_char(&rest, '(') && (take_char(&rest, ')') || take_word(&rest, "Could"));
}

static bool take_link(struct cursor *line, struct linkinfo_line *port)
{
	static const char *const states[] = { [PortState_Down] = "Down",
					      [PortState_Init] = "Initialize",
					      [PortState_Armed] = "Armed",
					      [PortState_Active] = "Active" };
	static const char *const physical_states[] = {
		[PortPhysicalState_Sleep] = "Sleep",
		[PortPhysicalState_Polling] = "Polling",
		[PortPhysicalState_Disabled] = "Disabled",
		[PortPhysicalState_Training] = "PortConfigurationTraining",
		[PortPhysicalState_LinkUp] = "LinkUp",
		[PortPhysicalState_ErrorRecovery] = "LinkErrorRecovery",
		[PortPhysicalState_PhyTest] = "PhyTest",
	};
	struct cursor link = *line;

	if (!take_word(&link, "==") || !take_char(&link, '(') ||
	    !take_through(line, ")==", MAX_TEXT_BYTES))
		return false;
	link.end = line->at;
	/* After a break it was taken for a mail's quote mark. */
	take_char(line, '>');
	port->active.widths = format_take_width(&link);
	/* A version prints "undefined (16)" for a width or speed that came after it. */
	if (!port->active.widths && take_word(&link, "undefined"))
		take_through(&link, ")", MAX_TEXT_BYTES);
	port->active.speeds = format_take_lane_speed(&link);
	for (; link.at < link.end && !port->state; link.at += !port->state)
		port->state = take_name(&link, states, ML_COUNT(states));
	if (take_char(&link, '/'))
		port->physical_state = take_name(&link, physical_states, ML_COUNT(physical_states));
	if (port->state == PortState_Down)
		port->active = (struct ml_rates){ 0 };
	return true;
}

/* "( Could be 4X Could be 25.78125 Gbps)" */
static void take_remark(struct cursor *line, struct linkinfo_line *port)
{
	struct ml_rates better = { 0 };

	if (!take_char(line, '('))
		return;
	while (take_word(line, "Could") && take_word(line, "be")) {
		uint8_t widths = format_take_width(line);

		better.widths |= widths;
		if (!widths)
			better.speeds |= format_take_lane_speed(line);
		if (take_word(line, "undefined") || take_char(line, '('))
			take_through(line, ")", MAX_TEXT_BYTES);
	}
	take_char(line, ')');
	if (better.speeds || better.widths)
		port->possible = (struct ml_rates){ better.speeds ?: port->active.speeds,
						    better.widths ?: port->active.widths };
}

static bool take_peer(struct linkinfo_scanner *scanner, struct cursor *line,
		      struct linkinfo_line *port)
{
	struct cursor rest = *line;

	if (take_word(line, "\"Port not available\""))
		return true;
	if (take_label(&rest)) {
		*line = rest;
		take_word(line, "\"\"");
		take_remark(line, port);
		return true;
	}
	take_guid(line, &port->far.guid);
	if (!take_address(line, &port->far) || !take_char(line, '"'))
		return false;
	port->far.description = take_description(scanner, line, is_remark);
	take_remark(line, port);
	return port->far.description;
}

static bool take_own_end(struct linkinfo_scanner *scanner, struct cursor *line,
			 struct linkinfo_line *port)
{
	unsigned int number;

	if (!take_guid(line, &port->near.guid)) {
		port->type = NodeType_Switch;
		return take_address(line, &port->near);
	}
	if (take_char(line, '"')) {
		/* It is padded on the left. */
		skip_blanks(line);
		port->near.description = take_description(scanner, line, is_address);
		if (!port->near.description)
			return false;
	} else {
		port->type = NodeType_CA;
	}
	/* What follows a break here looks like a switch's line. */
	if (is_at_end(line))
		unwrapper_next(&scanner->lines, line, &number);
	return take_address(line, &port->near);
}

/* grep and tail leave lines under the heading of another node. */
static bool is_under(const struct linkinfo_heading *heading, const struct linkinfo_line *port)
{
	if (!port->type || (port->type == NodeType_Switch) != (heading->type == NodeType_Switch))
		return false;
	if (port->type == NodeType_Switch && heading->last_number && port->near.lid != heading->lid)
		return false;
	return port->near.number > heading->last_number;
}

static void keep_port(struct linkinfo_scanner *scanner, const struct linkinfo_line *port)
{
	struct linkinfo_line *kept = ml_arena_alloc(&scanner->arena, 1, sizeof(*kept));
	struct linkinfo_heading *heading = scanner->heading;

	scanner->out_of_memory |= !kept;
	if (!kept)
		return;
	*kept = *port;
	if (heading && is_under(heading, port)) {
		kept->heading = heading;
		kept->type = heading->type;
		kept->near.guid = port->near.guid ?: heading->guid;
		kept->near.description = heading->description;
		heading->lid = port->near.lid;
		heading->last_number = port->near.number;
	} else {
		scanner->heading = NULL;
	}
	if (scanner->last)
		scanner->last->next = kept;
	else
		scanner->first = kept;
	scanner->last = kept;
}

/* A filled paragraph has several in a line. */
static void scan_ports(struct linkinfo_scanner *scanner, struct cursor line)
{
	do {
		struct linkinfo_line port = { .number = scanner->reader->line };

		if (!take_own_end(scanner, &line, &port) || !take_link(&line, &port) ||
		    !take_peer(scanner, &line, &port)) {
			ml_log_warn(scanner->reader->log, port.number,
				    "the line is damaged or cut short; left out");
			return;
		}
		keep_port(scanner, &port);
	} while (starts_port(line));
}

static int read_linkinfo(struct format_reader *reader)
{
	struct linkinfo_scanner scanner = {
		.reader = reader,
		.lines = { .section = &reader->section,
			   .starts = starts_linkinfo,
			   .is_whole = is_whole },
	};
	struct cursor line;
	int status;

	if (!reader->section.count)
		return 0;
	section_straighten(&reader->section);
	unwrapper_start(&scanner.lines);
	while (!scanner.out_of_memory && unwrapper_next(&scanner.lines, &line, &reader->line)) {
		if (starts_port(line))
			scan_ports(&scanner, line);
		else
			scan_heading(&scanner, line);
	}
	if (scanner.out_of_memory)
		status = format_fail_for_room(reader);
	else
		status = linkinfo_build(reader, scanner.first, &scanner.arena);
	ml_arena_free(&scanner.arena);
	return status;
}

const struct text_format linkinfo_format = { .starts = starts_linkinfo, .finish = read_linkinfo };
