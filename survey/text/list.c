// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * The lines of `ibnetdiscover -p`, one for each port, which tell of no node GUID or device:
 *
 *	CA 139  1 0x0002c903004e26b1 4x QDR - SW 142 36 0x0008f10500108c9e ( 'host' - 'leaf' )
 *	SW 142 35 0x0008f10500108c9e 4x ???                                  'leaf'
 */
#include "survey/text/records.h"

#define BETWEEN_DESCRIPTIONS "' - '"
#define EN_DASH "\xe2\x80\x93"

struct list_end {
	struct list_end *next, *peer;
	struct survey_node *node;
	const char *description;
	uint64_t guid;
	unsigned int lid, number, line;
	struct ml_rates rate;
	uint8_t type;
};

static bool take_end(struct cursor *line, struct list_end *end)
{
	if (take_word(line, "sw"))
		end->type = NodeType_Switch;
	else if (take_word(line, "ca"))
		end->type = NodeType_CA;
	else if (take_word(line, "rt"))
		end->type = NodeType_Router;
	return end->type && take_decimal(line, &end->lid) && take_decimal(line, &end->number) &&
	       take_word(line, "0x") && take_hex(line, &end->guid) && end->number >= 1 &&
	       end->number <= ML_NODE_MAX_PORTS;
}

/* @far is NULL for a port without a link. */
static void take_descriptions(struct cursor *line, struct list_end *near, struct list_end *far)
{
	char *close, *between;

	take_char(line, '(');
	close = take_char(line, '\'') ? find_last(line, '\'') : NULL;
	if (!close)
		return;
	between = memmem(line->at, close - line->at, BETWEEN_DESCRIPTIONS,
			 strlen(BETWEEN_DESCRIPTIONS));
	if (far && between) {
		near->description = take_until(line, between);
		line->at = between + strlen(BETWEEN_DESCRIPTIONS);
		far->description = take_until(line, close);
	} else {
		near->description = take_until(line, close);
	}
}

static struct list_end *keep_end(struct dump *dump, struct list_scanner *scanner,
				 const struct list_end *end)
{
	struct list_end *kept;

	if (++scanner->count > DUMP_MAX_PORT_LINES) {
		dump_too_many_ports(dump);
		return NULL;
	}
	kept = ml_arena_alloc(&dump->arena, 1, sizeof(*kept));
	if (!kept || (!ml_index_find(&scanner->port_guids, end->guid) &&
		      !ml_index_add(&scanner->port_guids, end->guid, &kept->number))) {
		ml_log_fail(dump->log, dump->line, "out of memory");
		return NULL;
	}
	*kept = *end;
	if (!ml_lid_is_unicast(kept->lid))
		kept->lid = 0;
	kept->line = dump->line;
	if (scanner->last)
		scanner->last->next = kept;
	else
		scanner->first = kept;
	scanner->last = kept;
	return kept;
}

int list_scan_line(struct dump *dump, struct list_scanner *scanner, struct cursor line)
{
	struct list_end near = { 0 }, far = { 0 };
	bool linked;

	if (*line.at == '[' || !take_end(&line, &near) || !dump_take_rate(&line, &near.rate))
		return 0;
	linked = take_char(&line, '-') || take_word(&line, EN_DASH);
	if (linked && (!near.rate.speeds || !near.rate.widths))
		ml_log_warn(dump->log, dump->line, "the line lacks its rate");
	if (linked && !take_end(&line, &far)) {
		ml_log_warn(dump->log, dump->line, "the line is cut short; left out");
		return 1;
	}
	take_descriptions(&line, &near, linked ? &far : NULL);
	if (!linked)
		near.rate = (struct ml_rates){ 0 };
	if (!keep_end(dump, scanner, &near))
		return -1;
	if (linked) {
		struct list_end *kept = scanner->last;

		kept->peer = keep_end(dump, scanner, &far);
		if (!kept->peer)
			return -1;
	}
	return 1;
}

static int gather_node(struct dump *dump, const struct list_scanner *scanner, struct list_end *end)
{
	bool is_adapter = end->type != NodeType_Switch;
	uint64_t guid = end->guid;
	char name[GUID_NAME_SIZE];

	if (is_adapter)
		guid = format_guess_adapter_guid(&scanner->port_guids, end->guid, end->number);
	dump->line = end->line;
	end->node = ml_index_find_name(&dump->names, guid_name(name, end->type, guid));
	if (!end->node) {
		struct survey_node node = { .name = ml_arena_string(&dump->arena, name),
					    .guid = guid,
					    .guid_is_guessed = is_adapter,
					    .type = end->type };

		if (!node.name)
			return ml_log_fail(dump->log, dump->line, "out of memory");
		end->node = dump_add_node(dump, &node);
		if (!end->node)
			return -1;
	}
	if (end->description)
		end->node->description = end->description;
	if (end->type == NodeType_Switch)
		end->node->ports[0].lid = end->lid;
	return 0;
}

int list_gather_nodes(struct dump *dump, const struct list_scanner *scanner)
{
	for (struct list_end *end = scanner->first; end; end = end->next) {
		if (gather_node(dump, scanner, end))
			return -1;
	}
	for (const struct list_end *end = scanner->first; end; end = end->next) {
		struct dump_port port = {
			.node = end->node,
			.peer_name = end->peer ? end->peer->node->name : NULL,
			.peer_number = end->peer ? end->peer->number : 0,
			.guid = end->guid,
			.lid = end->lid,
			.rate = end->rate,
			.number = end->number,
		};

		dump->line = end->line;
		if (dump_add_port(dump, &port))
			return -1;
	}
	return 0;
}
