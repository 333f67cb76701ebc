// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * The lines of ibnetdiscover's usual output, and of ibsim net files:
 *
 *	vendid=0x2c9
 *	switchguid=0x2c90300a00000(2c90300a00000)
 *	Switch	36 "S-0002c90300a00000"		# "leaf" enhanced port 0 lid 20 lmc 0
 *	[1]	"H-0002c90300000100"[1](2c90300000101)	# "host mlx5_0" lid 1 4xHDR
 *	Ca	1 "H-0002c90300000100"		# "host mlx5_0"
 *	[1](2c90300000101)	"S-0002c90300a00000"[1]	# lid 1 lmc 0 "leaf" lid 20 4xHDR
 */
#include "survey/text/records.h"

/* The GUIDs that ibsim gives to nodes without one, which users' scripts may rely on. */
#define IBSIM_FIRST_CA_GUID 0x100000
#define IBSIM_FIRST_SWITCH_GUID 0x200000

struct keyword {
	const char *word;
	uint8_t type;
};

static const struct keyword node_words[] = {
	{ "switch", NodeType_Switch }, { "ca", NodeType_CA },	      { "hca", NodeType_CA },
	{ "rt", NodeType_Router },     { "router", NodeType_Router },
};

void net_scanner_init(struct net_scanner *scanner)
{
	*scanner = (struct net_scanner){ 0 };
	scanner->next_guid[NodeType_CA] = IBSIM_FIRST_CA_GUID;
	scanner->next_guid[NodeType_Switch] = IBSIM_FIRST_SWITCH_GUID;
	memcpy(scanner->base_guid, scanner->next_guid, sizeof(scanner->base_guid));
}

static char *take_quoted(struct cursor *line)
{
	char *close = take_char(line, '"') ? find_first(line, '"') : NULL;

	return close ? take_until(line, close) : NULL;
}

/* As ibsim reads one: hex after "0x", else decimal. */
static uint64_t take_number(struct cursor *line)
{
	uint64_t number = 0;
	const char *end;

	skip_blanks(line);
	end = line->at;
	ml_number_take(&end, 0, &number);
	line->at += end - line->at;
	return number;
}

static void take_guid_in_parentheses(struct cursor *line, uint64_t *guid)
{
	char *close = take_char(line, '(') ? find_first(line, ')') : NULL;

	if (!close)
		return;
	if (!take_hex(line, guid) || line->at != close)
		*guid = 0;
	line->at = close + 1;
}

static void take_lid_and_lmc(struct cursor *line, struct dump_port *port)
{
	unsigned int value;

	if (take_word(line, "lid") && take_decimal(line, &value))
		port->lid = value <= ML_LID_MAX_UNICAST ? value : 0;
	port->has_lmc = take_word(line, "lmc") && take_decimal(line, &value);
	if (port->has_lmc)
		port->lmc = value & ml_max(PortInfo_LMC);
}

/* Early versions did not quote the description, which then runs up to the words after it. */
static char *end_of_bare_description(const struct cursor *line)
{
	static const char *const next_words[] = { " enhanced port 0", " base port 0",
						  " port 0 lid ", " lid " };
	char *end = line->end;

	for (size_t i = 0; i < ML_COUNT(next_words); i++) {
		char *found =
			memmem(line->at, end - line->at, next_words[i], strlen(next_words[i]));

		end = found ? found : end;
	}
	while (end > line->at && (uint8_t)end[-1] <= ' ')
		end--;
	return end;
}

static void scan_node_comment(struct cursor *line, struct survey_node *node,
			      struct dump_port *port0)
{
	char *close;

	if (!take_char(line, '#'))
		return;
	close = take_char(line, '"') ? find_last(line, '"') : NULL;
	if (!close)
		close = end_of_bare_description(line);
	if (close > line->at || *close == '"')
		node->description = take_until(line, close);
	if (take_word(line, "enhanced"))
		node->port0_kind = PORT0_ENHANCED;
	else if (take_word(line, "base"))
		node->port0_kind = PORT0_BASE;
	take_word(line, "port 0");
	take_lid_and_lmc(line, port0);
}

uint64_t dump_guid_in_name(const char *name)
{
	struct cursor digits = { (char *)name, (char *)name + strlen(name) };
	uint64_t guid;

	if (digits.end - name != GUID_NAME_SIZE - 1 || name[1] != '-')
		return 0;
	digits.at += 2;
	return take_hex(&digits, &guid) && digits.at == digits.end ? guid : 0;
}

/* From after the word for its type. */
static int scan_node(struct dump *dump, struct net_scanner *scanner, struct cursor line,
		     uint8_t type)
{
	struct survey_node node = scanner->next;
	struct dump_port port0 = { .guid = scanner->next_port0_guid };
	uint64_t *next_guid = &scanner->next_guid[type];
	unsigned int port_count;
	char *name;

	if (!take_decimal(&line, &port_count) || !(name = take_quoted(&line)))
		return 0;
	if (port_count < 1 || port_count > ML_NODE_MAX_PORTS)
		return ml_log_fail(dump->log, dump->line, "a node has 1 to %d ports",
				   ML_NODE_MAX_PORTS);
	node.name = name;
	node.type = type;
	node.port_count = (uint8_t)port_count;
	node.guid = scanner->guid_given ? 0 : dump_guid_in_name(name);
	if (!node.guid && *next_guid) {
		node.guid = *next_guid;
		*next_guid += type == NodeType_Switch ? 1 : port_count + 1;
	}
	scan_node_comment(&line, &node, &port0);

	scanner->next = (struct survey_node){ 0 };
	scanner->next_port0_guid = 0;
	scanner->guid_given = false;
	scanner->current = dump_add_node(dump, &node);
	port0.node = scanner->current;
	if (!port0.node)
		return -1;
	return type == NodeType_Switch ? dump_describe_port(dump, &port0) : 0;
}

static bool take_port_number(struct cursor *line, unsigned int *number)
{
	unsigned int label;

	if (!take_char(line, '[') || !take_decimal(line, number) || !take_char(line, ']'))
		return false;
	/* -g adds the number on a chassis's face. */
	return !take_word(line, "[ext") || (take_decimal(line, &label) && take_char(line, ']'));
}

/* ibsim's w=, s= and e= are the Enabled fields of PortInfo. -f prints s=, w= and v=. */
static void take_options(struct cursor *line, struct ml_span enabled, struct dump_port *port)
{
	for (;;) {
		if (take_word(line, "w="))
			ml_set(enabled, PortInfo_LinkWidthEnabled, take_number(line));
		else if (take_word(line, "s="))
			ml_set(enabled, PortInfo_LinkSpeedEnabled, take_number(line));
		else if (take_word(line, "e="))
			ml_set(enabled, PortInfo_LinkSpeedExtEnabled, take_number(line));
		else if (take_word(line, "v="))
			port->vl_cap = take_number(line) & ml_max(PortInfo_VLCap);
		else
			return;
	}
}

/* The peer's description may hold anything, so the rate is sought after its last quote. */
static void scan_port_comment(struct cursor *line, struct dump_port *port)
{
	unsigned int peer_lid;
	struct cursor rest;
	bool is_quoted;
	char *close;

	take_lid_and_lmc(line, port);
	is_quoted = take_char(line, '"');
	close = find_last(line, '"');
	if (close && is_quoted)
		port->peer_description = take_until(line, close);
	else if (close)
		line->at = close + 1;
	if (take_word(line, "lid") && take_decimal(line, &peer_lid) &&
	    peer_lid <= ML_LID_MAX_UNICAST)
		port->peer_lid = peer_lid;
	rest = *line;
	if (dump_take_rate(&rest, &port->rate))
		*line = rest;
}

static void scan_port_tail(struct dump *dump, const struct net_scanner *scanner,
			   struct cursor *line, struct dump_port *port)
{
	uint8_t enabled[SIZEOF_PortInfo];
	struct ml_rates best_enabled;

	memcpy(enabled, scanner->enabled, sizeof(enabled));
	take_options(line, ML_SPAN(enabled), port);
	if (take_char(line, '#'))
		scan_port_comment(line, port);
	if (port->rate.speeds)
		dump->has_rates = true;
	take_options(line, ML_SPAN(enabled), port);
	if (port->rate.speeds && port->rate.widths)
		return;
	best_enabled = ml_rates_best(ml_port_rates(ML_SPAN(enabled), ML_ENABLED));
	port->rate.speeds = port->rate.speeds ?: best_enabled.speeds;
	port->rate.widths = port->rate.widths ?: best_enabled.widths;
}

static int scan_port(struct dump *dump, const struct net_scanner *scanner, struct cursor line)
{
	struct survey_node *node = scanner->current;
	unsigned int number, peer_number = 1;
	struct dump_port port = { .node = node };

	/* A shell prompt, a job number or a time stamp starts with a bracket too. */
	if (!take_port_number(&line, &number))
		return 0;
	take_guid_in_parentheses(&line, &port.guid);
	skip_blanks(&line);
	if (*line.at != '"')
		return 0;
	if (!node) {
		ml_log_warn(dump->log, dump->line, "port %u has no node above it; left out",
			    number);
		return 0;
	}
	port.peer_name = take_quoted(&line);
	skip_blanks(&line);
	if (!port.peer_name || (*line.at == '[' && !take_port_number(&line, &peer_number))) {
		ml_log_warn(dump->log, dump->line, "the line of %s/%u is cut short; left out",
			    node->name, number);
		return 0;
	}
	if (number < 1 || number > node->port_count)
		return ml_log_fail(dump->log, dump->line, "%s has no port %u; its last is %u",
				   node->name, number, node->port_count);
	if (peer_number > ML_NODE_MAX_PORTS)
		return ml_log_fail(dump->log, dump->line, "%s has no port %u", port.peer_name,
				   peer_number);
	port.number = (uint8_t)number;
	port.peer_number = (uint8_t)peer_number;
	take_guid_in_parentheses(&line, &port.peer_guid);
	scan_port_tail(dump, scanner, &line, &port);
	return dump_add_port(dump, &port);
}

/* From after "caguid". ibsim's "caguid+N" counts from the last "caguid=". */
static void scan_guid(struct net_scanner *scanner, struct cursor line, uint8_t type)
{
	take_word(&line, "s");
	if (take_char(&line, '+')) {
		scanner->next_guid[type] = scanner->base_guid[type] + take_number(&line);
	} else if (take_char(&line, '=')) {
		scanner->next_guid[type] = scanner->base_guid[type] = take_number(&line);
		take_guid_in_parentheses(&line, &scanner->next_port0_guid);
	} else {
		return;
	}
	scanner->guid_given = true;
	scanner->current = NULL;
}

static bool take_assignment(struct cursor line, const char *name, uint64_t *value)
{
	if (!take_word(&line, name) || !take_char(&line, '='))
		return false;
	*value = take_number(&line);
	return true;
}

static bool scan_assignment(struct net_scanner *scanner, struct cursor line)
{
	uint64_t value;

	if (take_assignment(line, "vendid", &value))
		scanner->next.oui = value & ml_max(NodeInfo_VendorID);
	else if (take_assignment(line, "devid", &value))
		scanner->next.device_id = (uint16_t)value;
	else if (take_assignment(line, "sysimgguid", &value))
		scanner->next.system_guid = value;
	else if (take_assignment(line, "width", &value))
		ml_set(ML_SPAN(scanner->enabled), PortInfo_LinkWidthEnabled, value);
	else if (take_assignment(line, "speed", &value))
		ml_set(ML_SPAN(scanner->enabled), PortInfo_LinkSpeedEnabled, value);
	else if (take_assignment(line, "extspeed", &value))
		ml_set(ML_SPAN(scanner->enabled), PortInfo_LinkSpeedExtEnabled, value);
	else
		return false;
	return true;
}

/* ibsim's commands, and its way to build a fabric from several files. */
static int check_ibsim_extras(struct dump *dump, struct cursor line)
{
	if ((take_word(&line, "include") && take_char(&line, '"')) ||
	    (take_word(&line, "module") && take_char(&line, '=')) || take_word(&line, "@["))
		return ml_log_fail(
			dump->log, dump->line,
			"ibsim's include, module and alias lines are not supported; load the output of ibnetdiscover under ibsim instead");
	if (dump->survey->node_count && take_word(&line, "do "))
		ml_log_warn(dump->log, dump->line, "ibsim commands are not run; see 'madlab ctl'");
	return 0;
}

int net_scan_line(struct dump *dump, struct net_scanner *scanner, struct cursor line)
{
	if (*line.at == '[')
		return scan_port(dump, scanner, line);
	if (take_char(&line, '#')) {
		if (take_word(&line, "initiated from node"))
			take_hex(&line, &dump->origin);
		return 0;
	}
	if (scan_assignment(scanner, line))
		return 0;
	for (size_t i = 0; i < ML_COUNT(node_words); i++) {
		if (!take_word(&line, node_words[i].word))
			continue;
		if (!take_word(&line, "guid"))
			return scan_node(dump, scanner, line, node_words[i].type);
		scan_guid(scanner, line, node_words[i].type);
		return 0;
	}
	return check_ibsim_extras(dump, line);
}
