// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * ibdiagnet2.db_csv: sections with headings, in which a row is an attribute of a node or port.
 *
 *	START_LINKS
 *	NodeGuid1,PortNum1,NodeGuid2,PortNum2
 *	0x0002c90300bb0010,1,0x0002c90300aa0100,1
 *	END_LINKS
 */
#include "survey/text/csv.h"
#include "survey/text/db_columns.h"
#include "survey/text/format.h"

#define MAX_COLUMNS 256

/* A speed column holds PortInfo's three fields and the vendor's, a byte for each. */
#define SPEED_EXT_SHIFT 8
#define SPEED_VENDOR_SHIFT 16
#define SPEED_EXT2_SHIFT 24

/* All the rows are of one run. */
#define IMAGE_TIME 1

struct database {
	enum fact_kind section; /* FACT_KINDS in one that is passed over */
	bool is_in_section, has_links;
	char separator;
	size_t column_count; /* 0 until the heading has been read */
	size_t field_count;  /* of the section's own attribute that its columns give */
	struct db_column columns[MAX_COLUMNS];
	struct cursor cells[MAX_COLUMNS];
	const struct cursor *by_role[DB_ROLES];	 /* NULL if there is no such column */
	struct survey_image *images[FACT_KINDS]; /* of the row */
	bool out_of_memory;
};

/* Leaves the section's name. A spreadsheet may have added quotes, and empty cells. */
static bool take_mark(struct cursor *line, const char *mark)
{
	struct cursor rest;

	take_char(line, '"');
	if (!take_word(line, mark))
		return false;
	rest = (struct cursor){ line->at + strcspn(line->at, ",;\" \t\r\n"), line->end };
	line->end = rest.at;
	return rest.at + strspn(rest.at, ",;\" \t") >= rest.end;
}

static bool is_end_mark(struct cursor line)
{
	return take_mark(&line, "END_");
}

static bool starts_database(struct cursor line)
{
	return take_mark(&line, "START_") && db_section_kind(line) != FACT_KINDS;
}

static bool role_number(const struct database *database, enum db_role role, uint64_t *value)
{
	return database->by_role[role] && csv_number(*database->by_role[role], value);
}

/* In a file that was made anonymous, words stand for the GUIDs. */
static uint64_t node_key(const struct database *database, enum db_role role)
{
	const struct cursor *cell = database->by_role[role];
	uint64_t guid;

	if (role_number(database, role, &guid))
		return guid;
	return cell ? ml_hash_bytes(0, ml_span(cell->at, cell->end - cell->at)) : 0;
}

/* Empty if there is no memory. */
static struct ml_span row_image(struct format_reader *reader, enum fact_kind kind)
{
	struct database *database = reader->state;
	struct survey_image **image = &database->images[kind];
	size_t size = fact_layout(kind)->size;

	if (!*image)
		*image = survey_new_image(&reader->survey, kind, size, IMAGE_TIME);
	if (!*image) {
		database->out_of_memory = true;
		return ml_span(NULL, 0);
	}
	return ml_span((*image)->bytes, size);
}

static void fill_images(struct format_reader *reader)
{
	struct database *database = reader->state;

	memset(database->images, 0, sizeof(database->images));
	for (size_t i = 0; i < database->column_count; i++) {
		const struct db_column *column = &database->columns[i];
		uint64_t value;

		if (column->field && csv_number(database->cells[i], &value))
			ml_set(row_image(reader, column->kind), column->field->bits,
			       MIN(value, ml_max(column->field->bits)));
	}
}

static void keep_image(struct format_reader *reader, struct survey_port *port, enum fact_kind kind)
{
	struct database *database = reader->state;

	if (database->images[kind] &&
	    !survey_set_image(&reader->survey, port, kind, database->images[kind]))
		database->out_of_memory = true;
}

/* A file that was cut down by hand lacks columns, whose fields must not pass for zeros. */
static bool has_whole_attribute(const struct database *database)
{
	return database->field_count >= fact_layout(database->section)->field_count * 2U / 3;
}

/* A spreadsheet doubles the quotes in a description. */
static const char *keep_description(struct format_reader *reader, struct cursor cell)
{
	char *description = format_keep_text(reader, cell), *to = description;

	if (!description)
		return NULL;
	for (const char *from = description; *from; from++) {
		if (from[0] != '"' || from[1] != '"')
			*to++ = *from;
	}
	*to = 0;
	return description;
}

static int add_node(struct format_reader *reader)
{
	struct database *database = reader->state;
	struct ml_span info = row_image(reader, FACT_NODE_INFO);
	const struct cursor *description = database->by_role[DB_DESCRIPTION];
	struct survey_node *added, node = {
		.guid = ml_get(info, NodeInfo_NodeGUID),
		.system_guid = ml_get(info, NodeInfo_SystemImageGUID),
		.line = reader->line,
		.oui = ml_get(info, NodeInfo_VendorID),
		.device_id = ml_get(info, NodeInfo_DeviceID),
		.type = ml_get(info, NodeInfo_NodeType),
		.port_count = ml_get(info, NodeInfo_NumPorts),
	};
	uint64_t key = node_key(database, DB_NODE);

	if (node.type < NodeType_CA || node.type > NodeType_Router || !node.port_count ||
	    node.port_count > ML_NODE_MAX_PORTS)
		return ml_log_fail(reader->log, reader->line,
				   "a node needs a NodeType of 1 to 3, and a NumPorts of 1 to %d",
				   ML_NODE_MAX_PORTS);
	if (ml_index_find(&reader->index, key))
		return 1;
	if (description) {
		node.description = keep_description(reader, *description);
		database->out_of_memory |= !node.description;
	}
	added = survey_add_node(&reader->survey, &node);
	if (!added || !ml_index_add(&reader->index, key, added))
		return format_fail_for_room(reader);
	if (node.guid && database->field_count == fact_layout(FACT_NODE_INFO)->field_count)
		keep_image(reader, survey_first_port(added), FACT_NODE_INFO);
	return 1;
}

static void set_speeds(struct format_reader *reader, enum ml_link_role role, uint64_t speeds)
{
	static const struct {
		struct ml_bits legacy, extended, extended2, vendor;
	} fields[] = {
		[ML_SUPPORTED] = { PortInfo_LinkSpeedSupported, PortInfo_LinkSpeedExtSupported,
				   PortInfo_LinkSpeedExtSupported2,
				   MlnxExtPortInfo_LinkSpeedSupported },
		[ML_ENABLED] = { PortInfo_LinkSpeedEnabled, PortInfo_LinkSpeedExtEnabled,
				 PortInfo_LinkSpeedExtEnabled2, MlnxExtPortInfo_LinkSpeedEnabled },
		[ML_ACTIVE] = { PortInfo_LinkSpeedActive, PortInfo_LinkSpeedExtActive,
				PortInfo_LinkSpeedExtActive2, MlnxExtPortInfo_LinkSpeedActive },
	};
	struct ml_span info = row_image(reader, FACT_PORT_INFO);

	ml_set(info, fields[role].legacy, speeds & ml_max(fields[role].legacy));
	ml_set(info, fields[role].extended,
	       speeds >> SPEED_EXT_SHIFT & ml_max(fields[role].extended));
	ml_set(info, fields[role].extended2, speeds >> SPEED_EXT2_SHIFT ? LinkSpeedExt2_XDR : 0);
	if (speeds >> SPEED_VENDOR_SHIFT & MlnxLinkSpeed_FDR10)
		ml_set(row_image(reader, FACT_FDR10), fields[role].vendor, MlnxLinkSpeed_FDR10);
}

static void describe_port(struct format_reader *reader, struct survey_port *port)
{
	struct database *database = reader->state;
	uint64_t value;

	for (enum ml_link_role role = ML_SUPPORTED; role <= ML_ACTIVE; role++) {
		if (role_number(database, DB_SPEEDS + role, &value))
			set_speeds(reader, role, value);
	}
	if (role_number(database, DB_FEC, &value) && !survey_has(port, FACT_FEC)) {
		struct ml_span extended = row_image(reader, FACT_FEC);

		ml_set(extended, PortInfoExtended_CapabilityMask,
		       PortExtendedCapability_IsFECModeSupported);
		ml_set(extended, PortInfoExtended_FECModeActive, value);
	}
	if (survey_end_port(port) == port && role_number(database, DB_PORT_GUID, &value))
		port->guid = value;
	keep_image(reader, port, FACT_PORT_INFO);
	keep_image(reader, port, FACT_FDR10);
	keep_image(reader, port, FACT_FEC);
	survey_read_port_info(port);
	if (!ml_lid_is_unicast(port->lid))
		port->lid = 0;
	if (!has_whole_attribute(database))
		survey_drop_port_image(port, FACT_PORT_INFO);
}

static void describe_switch(struct format_reader *reader, struct survey_node *node)
{
	struct ml_span info = row_image(reader, FACT_SWITCH_INFO);

	if (!survey_is_switch(node) || !has_whole_attribute(reader->state))
		return;
	node->port0_kind = ml_get(info, SwitchInfo_EnhancedPort0) ? PORT0_ENHANCED : PORT0_BASE;
	keep_image(reader, node->ports, FACT_SWITCH_INFO);
}

static void describe_firmware(struct format_reader *reader, struct survey_node *node)
{
	struct database *database = reader->state;
	const struct cursor *psid = database->by_role[DB_PSID];

	/* A node that did not answer has no numbers in its row. */
	if (!database->images[FACT_GENERAL_INFO])
		return;
	if (psid)
		ml_copy(ml_bytes(row_image(reader, FACT_GENERAL_INFO), GeneralInfo_PSID),
			ml_span(psid->at, psid->end - psid->at));
	keep_image(reader, survey_first_port(node), FACT_GENERAL_INFO);
	database->out_of_memory |= !survey_read_firmware(&reader->survey, node);
}

/* Warns if there is none. A row without a port's number is about the node as a whole. */
static struct survey_port *find_port(struct format_reader *reader, enum db_role node_role,
				     enum db_role port_role)
{
	const struct database *database = reader->state;
	struct survey_node *node = ml_index_find(&reader->index, node_key(database, node_role));
	struct survey_port *port = NULL;
	uint64_t number;

	if (node && !fact_is_of_port(database->section))
		return survey_first_port(node);
	if (node && role_number(database, port_role, &number))
		port = survey_port(node, MIN(number, UINT16_MAX));
	if (!port)
		ml_log_warn(reader->log, reader->line,
			    "the row names a %s that the NODES section lacks; left out",
			    node ? "port" : "node");
	return port;
}

static void add_link(struct format_reader *reader, struct survey_port *port)
{
	struct survey_port *peer = find_port(reader, DB_PEER_NODE, DB_PEER_PORT);
	struct database *database = reader->state;

	database->has_links = true;
	if (peer && peer != port && peer->number && port->number)
		survey_connect(port, peer);
}

static void add_attribute(struct format_reader *reader, struct survey_port *port)
{
	const struct database *database = reader->state;

	switch (database->section) {
	case FACT_LINK:
		add_link(reader, port);
		break;
	case FACT_PORT_INFO:
		describe_port(reader, port);
		break;
	case FACT_SWITCH_INFO:
		describe_switch(reader, port->node);
		break;
	case FACT_GENERAL_INFO:
		describe_firmware(reader, port->node);
		break;
	default:
		keep_image(reader, port, database->section);
		keep_image(reader, port, FACT_EXTENDED_COUNTERS);
	}
}

static int scan_row(struct format_reader *reader, struct cursor line)
{
	struct database *database = reader->state;
	size_t count = csv_split(line, database->separator, database->cells, MAX_COLUMNS);
	struct survey_port *port;

	if (count < database->column_count) {
		/* A message may have been printed among the rows. */
		if (count > 1)
			ml_log_warn(reader->log, reader->line,
				    "the row has %zu of its %zu columns; left out", count,
				    database->column_count);
		return 0;
	}
	if (database->by_role[DB_NODE]->at == database->by_role[DB_NODE]->end)
		return 1;
	fill_images(reader);
	if (database->section == FACT_NODE_INFO)
		return add_node(reader);
	port = find_port(reader, DB_NODE, DB_PORT);
	if (port)
		add_attribute(reader, port);
	return 1;
}

/* 0 for a line that is not one. */
static int scan_heading(struct format_reader *reader, struct cursor line)
{
	struct database *database = reader->state;
	size_t count, named = 0;

	memset(database->by_role, 0, sizeof(database->by_role));
	database->field_count = 0;
	database->separator = csv_find_separator(line);
	count = csv_split(line, database->separator, database->cells, MAX_COLUMNS);
	for (size_t i = 0; i < count; i++) {
		struct db_column *column = &database->columns[i];

		*column = db_column_of(database->section, database->cells[i]);
		if (column->role != DB_ROLES)
			database->by_role[column->role] = &database->cells[i];
		if (column->field && column->kind == database->section)
			database->field_count++;
		if (database->cells[i].at != database->cells[i].end)
			named = i + 1;
	}
	if (database->by_role[DB_NODE])
		database->column_count = named;
	else if (named > 1)
		ml_log_warn(reader->log, reader->line,
			    "a heading with a NodeGUID was expected; the line is left out");
	return database->column_count > 0;
}

static int scan_database(struct format_reader *reader, struct cursor line)
{
	struct database *database = reader->state;
	struct cursor name = line;
	int status;

	if (take_mark(&name, "START_")) {
		database->section = db_section_kind(name);
		database->is_in_section = true;
		database->column_count = 0;
		return 1;
	}
	if (!database->is_in_section)
		return 0;
	if (is_end_mark(line)) {
		database->is_in_section = false;
		return 1;
	}
	if (database->section == FACT_KINDS)
		return find_first(&line, ',') != NULL;
	status = database->column_count ? scan_row(reader, line) : scan_heading(reader, line);
	return database->out_of_memory ? format_fail_for_room(reader) : status;
}

static int finish_database(struct format_reader *reader)
{
	const struct database *database = reader->state;

	if (database->is_in_section)
		ml_log_warn(reader->log, reader->line, "the file ends inside a section");
	if (reader->survey.node_count > 1 && !database->has_links)
		ml_log_warn(reader->log, 0, "it has no LINKS section, and so tells of no cables");
	return 0;
}

const struct text_format db_csv_format = {
	.starts = starts_database,
	.scan = scan_database,
	.finish = finish_database,
	.state_size = sizeof(struct database),
};
