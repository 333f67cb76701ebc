// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/topology/dump/dump.h"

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
	*(dump->last ? &dump->last->next : &dump->first) = added;
	dump->last = added;
	return added;
}

int dump_add_port(struct dump *dump, struct dump_node *node, const struct dump_port *port)
{
	struct dump_port *added = ml_arena_alloc(&dump->arena, 1, sizeof(*added));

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

/* What a terminal, an editor or a mail program may leave in front of a line. */
static void skip_margin(struct cursor *line)
{
	for (;;) {
		if (take_word(line, "\x1b[")) {
			line->at += strspn(line->at, "0123456789;?");
			line->at += line->at < line->end;
		} else if (!take_word(line, "\xef\xbb\xbf") && !take_char(line, '>') &&
			   !(line->at < line->end && take_char(line, '\r'))) {
			return;
		}
	}
}

/* The ASCII for a quote or a dash of Unicode's General Punctuation at @at, else 0. */
static char plain_mark(const char *at)
{
	static const char last_bytes[] = "\x93\x94\x98\x99\x9c\x9d\xb3", marks[] = "--''\"\"\"";
	const char *found =
		at[0] == '\xe2' && at[1] == '\x80' && at[2] ? strchr(last_bytes, at[2]) : NULL;

	return found ? marks[found - last_bytes] : 0;
}

/*
 * Blogs and word processors curl every quote, so in a line that has straight ones the curly ones
 * are a description's own. This makes a copy, since the text may yet prove to be YAML.
 */
static int straighten(struct dump *dump, struct cursor *line)
{
	char *copy, *to;

	if (!find_first(line, '\xe2') || find_first(line, '"') || find_first(line, '\''))
		return 0;
	copy = to = ml_arena_alloc(&dump->arena, line->end - line->at + 1, 1);
	if (!copy)
		return loader_fail(dump->loader, dump->line, "out of memory");
	for (const char *at = line->at; at < line->end; at += plain_mark(at) ? 3 : 1)
		*to++ = (char)(plain_mark(at) ?: *at);
	*line = (struct cursor){ copy, to };
	return 0;
}

static int scan(struct dump *dump, struct list_scanner *list, struct ml_span text)
{
	char *at = (char *)text.data, *end = at + text.size;
	char newline = memchr(at, '\n', text.size) ? '\n' : '\r';
	struct net_scanner net;

	net_scanner_init(&net);
	while (at < end) {
		char *line_end = memchr(at, newline, end - at);
		struct cursor line = { at, line_end ? line_end : end };
		int taken;

		at = line.end + 1;
		dump->line++;
		skip_margin(&line);
		if (straighten(dump, &line))
			return -1;
		taken = list_scan_line(dump, list, line);
		if (taken < 0 || (!taken && net_scan_line(dump, &net, line)))
			return -1;
	}
	/* Of a log that holds both formats, the fuller one counts. */
	return dump->first ? 0 : list_gather_nodes(dump, list);
}

int dump_load(struct loader *loader, struct ml_span text)
{
	struct dump dump = { .loader = loader };
	struct list_scanner list = { 0 };
	int status = scan(&dump, &list, text);

	if (status == 0 && dump.first)
		status = dump_build(&dump) ? -1 : 1;
	index_free(&list.port_guids);
	index_free(&dump.names);
	ml_arena_free(&dump.arena);
	return status;
}
