// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The output of ibnetdiscover (plain, -f, -g, -p), and ibsim net files. */
#include <inttypes.h>

#include "survey/text/lines.h"
#include "survey/text/pattern.h"
#include "survey/text/records.h"

static struct survey_node *add_new_node(struct dump *dump, const struct survey_node *node)
{
	const struct survey_node *other = survey_find_node(dump->survey, node->guid);
	struct survey_node *added;

	if (other) {
		ml_log_fail(dump->log, dump->line, "%s and %s both have GUID 0x%016" PRIx64,
			    other->name, node->name, node->guid);
		return NULL;
	}
	added = survey_add_node(dump->survey, node);
	if (!added || !ml_index_add_name(&dump->names, node->name, added)) {
		survey_fail_for_room(dump->survey, dump->log, dump->line);
		return NULL;
	}
	added->line = dump->line;
	return added;
}

struct survey_node *dump_add_node(struct dump *dump, const struct survey_node *node)
{
	struct survey_node *added = ml_index_find_name(&dump->names, node->name);

	if (added && added->type == node->type && added->port_count == node->port_count) {
		ml_log_warn(dump->log, dump->line, "%s is on line %u too; taken as one node",
			    node->name, added->line);
		return added;
	}
	if (added) {
		ml_log_fail(dump->log, dump->line, "%s names a different node on line %u",
			    node->name, added->line);
		return NULL;
	}
	return add_new_node(dump, node);
}

int dump_too_many_ports(const struct dump *dump)
{
	return ml_log_fail(dump->log, dump->line, "a dump is limited to %d ends of links",
			   DUMP_MAX_PORT_LINES);
}

int dump_describe_port(struct dump *dump, const struct dump_port *line)
{
	struct survey_port *port;

	if (!survey_add_ports(dump->survey, line->node, line->number))
		return survey_fail_for_room(dump->survey, dump->log, dump->line);
	port = &line->node->ports[line->number];
	port->active.speeds |= line->rate.speeds;
	port->active.widths |= line->rate.widths;
	port->active = ml_rates_best(port->active);
	port->vl_cap = line->vl_cap ?: port->vl_cap;
	if (survey_end_port(port) == port) {
		port->guid = line->guid ?: port->guid;
		port->lid = line->lid;
		port->lmc = line->lmc;
		port->has_lmc = line->has_lmc;
	}
	return 0;
}

int dump_add_port(struct dump *dump, const struct dump_port *port)
{
	struct dump_port *added;

	if (++dump->port_count > DUMP_MAX_PORT_LINES)
		return dump_too_many_ports(dump);
	added = ml_arena_alloc(&dump->arena, 1, sizeof(*added));
	if (!added)
		return survey_fail_for_room(dump->survey, dump->log, dump->line);
	*added = *port;
	added->line = dump->line;
	if (dump->last)
		dump->last->next = added;
	else
		dump->first = added;
	dump->last = added;
	return dump_describe_port(dump, port);
}

bool dump_take_rate(struct cursor *cursor, struct ml_rates *rate)
{
	uint8_t widths = 0;

	if (!take_word(cursor, "??")) {
		const char *start = cursor->at;

		widths = format_take_width(cursor);
		if (cursor->at == start)
			return false;
	}
	*rate = (struct ml_rates){ format_take_speed_name(cursor), widths };
	skip_question_marks(cursor);
	return true;
}

/* Early versions and ibsim's files have no rates at all. */
static void warn_of_lost_rates(const struct dump *dump)
{
	if (!dump->has_rates)
		return;
	for (const struct dump_port *port = dump->first; port; port = port->next) {
		if (!port->rate.speeds || !port->rate.widths)
			ml_log_warn(
				dump->log, port->line,
				"the line of %s/%u lacks its rate; assumed the peer's, or else the device's",
				port->node->name, port->number);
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
	if (!dump->survey->node_count && list_gather_nodes(dump, list))
		return -1;
	warn_of_lost_rates(dump);
	return dump_add_links(dump);
}

/* So far they lie in the section. */
static bool keep_texts(struct survey *survey)
{
	survey_for_each_node(node, survey) {
		if (!survey_keep_text(survey, &node->name, node->name) ||
		    !survey_keep_text(survey, &node->description, node->description))
			return false;
	}
	return true;
}

static int read_dump(struct format_reader *reader)
{
	struct survey *survey = &reader->survey;
	struct dump dump = { .survey = survey, .log = reader->log };
	struct list_scanner list = { 0 };
	struct dump_lines lines;
	int status;

	if (!reader->section.count)
		return 0;
	dump_lines_open(&lines, &reader->section);
	status = scan(&dump, &list, &lines);
	if (status == 0 && !keep_texts(survey))
		status = format_fail_for_room(reader);
	survey->origin = survey_find_node(survey, dump.origin);
	ml_index_free(&list.port_guids);
	ml_index_free(&dump.names);
	ml_arena_free(&dump.arena);
	return status;
}

static bool starts_dump(struct cursor line)
{
	/* Patterns read on past a newline, and this is more than the start of any record. */
	char start[80] = "";

	skip_blanks(&line);
	memcpy(start, line.at, MIN((size_t)(line.end - line.at), sizeof(start) - 1));
	return starts_record(start) || take_word(&line, "# Initiated");
}

const struct text_format dump_format = {
	.starts = starts_dump,
	.goes_on = dump_line_is_usual,
	.finish = read_dump,
};
