// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* A fabric as a fabric file, with only what differs from the devices. */
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#include "sim/fabric/hosts.h"
#include "sim/fabric/schemas.h"
#include "sim/topology/file/file.h"
#include "sim/topology/show/routes.h"
#include "sim/topology/show/settings.h"
#include "sim/topology/show/show.h"
#include "sim/topology/show/writer.h"

#define SEPARATOR ", "

/* Whether YAML takes it as text without quotes, wherever it stands. */
static bool is_plain(struct ml_span text)
{
	for (size_t i = 0; i < text.size; i++) {
		if (!isalnum(text.data[i]) && (i == 0 || !strchr("-_.", text.data[i])))
			return false;
	}
	return text.size && ml_is_utf8(text);
}

static void write_scalar(FILE *out, struct ml_span text)
{
	if (is_plain(text))
		fwrite(text.data, 1, text.size, out);
	else
		show_quoted(out, text);
}

/* With a backslash before what would be read as a range, or as the middle of a link. */
static void write_pattern(FILE *out, struct ml_span name)
{
	uint8_t pattern[2 * NODE_NAME_MAX];
	size_t size = 0;

	for (size_t i = 0; i < name.size; i++) {
		if (strchr("[\\", name.data[i]) || (name.data[i] == ' ' && i == 0) ||
		    (name.data[i] == '-' && i > 0 && name.data[i - 1] == '-' &&
		     memchr(name.data, '/', i)))
			pattern[size++] = '\\';
		pattern[size++] = name.data[i];
	}
	ml_escape_write(out, ml_span(pattern, size), ML_TEXT_JSON);
}

/* The key of a node's or a port's line, which is its name and then @suffix. */
static void write_line_start(const struct fabric *fabric, FILE *out, const struct node *node,
			     const char *suffix)
{
	struct ml_span name = shown_name(fabric, node);
	const char *quote = is_plain(name) ? "" : "\"";

	fprintf(out, "  %s", quote);
	write_pattern(out, name);
	fprintf(out, "%s%s:", suffix, quote);
}

static void write_description(FILE *out, struct ml_span name, struct ml_span description)
{
	if (name.size == description.size && memcmp(name.data, description.data, name.size) == 0)
		return;
	if (ml_is_utf8(description)) {
		fputs(", description: ", out);
		show_quoted(out, description);
		return;
	}
	fputs(", description-hex: ", out);
	for (size_t i = 0; i < description.size; i++)
		fprintf(out, "%02x", description.data[i]);
}

static void write_addresses(FILE *out, const struct port *port, const char *guid_key)
{
	const struct node *node = port_node(port);

	if (port->guid != node->guid + port->number)
		fprintf(out, ", %s: 0x%016" PRIx64, guid_key, port->guid);
	if (port_get(port, PortInfo_LID) && port_get(port, PortInfo_LID) <= ML_LID_MAX_UNICAST)
		fprintf(out, ", lid: %" PRIu64, port_get(port, PortInfo_LID));
	if (port_get(port, PortInfo_LMC))
		fprintf(out, ", lmc: %" PRIu64, port_get(port, PortInfo_LMC));
}

static void write_text(FILE *out, const char *key, const char *text)
{
	fprintf(out, ", %s: ", key);
	write_scalar(out, ml_span(text, strlen(text)));
}

/* Only what the description does not say. */
static void write_host(const struct fabric *fabric, FILE *out, const struct node *node)
{
	const struct described_adapter described = node_parse_description(fabric, node);
	const char *host = node_host_name(fabric, node);
	const char *device = fabric_at(fabric, node->device_name);

	if (described.host[0] ? strcmp(host, described.host) != 0 || (node->next_in_host && !device)
			      : strcmp(host, node_name(fabric, node)) != 0)
		write_text(out, "host", host);
	if (device && strcmp(device, described.device) != 0)
		write_text(out, "device-name", device);
}

/* The settings of such a node's port go on the node's own line. */
static bool has_one_port(const struct node *node)
{
	return !node_is_switch(node) && node->port_count == 1;
}

static void write_node(const struct settings_writer *writer, FILE *out, const struct node *node)
{
	const struct ml_device *device = node_device(writer->fabric, node);
	uint64_t system_guid = ml_get(ML_SPAN(node->info), NodeInfo_SystemImageGUID);
	const char *firmware = node_own_firmware(writer->fabric, node);

	write_line_start(writer->fabric, out, node, "");
	fputs(" {device: ", out);
	write_scalar(out, ml_span(device->name, strlen(device->name)));
	if (node->port_count != device->ports)
		fprintf(out, ", ports: %u", node->port_count);
	if (firmware) {
		fputs(", firmware: ", out);
		show_string(out, firmware);
	}
	write_description(out, shown_name(writer->fabric, node), shown_description(node));
	write_host(writer->fabric, out, node);
	fprintf(out, ", guid: 0x%016" PRIx64, node->guid);
	if (system_guid != node->guid)
		fprintf(out, ", system-guid: 0x%016" PRIx64, system_guid);
	write_addresses(out, node_first_end_port(node), "port-guid");
	if (has_one_port(node))
		show_port_settings(writer, out, node_first_end_port(node));
	fputs("}\n", out);
}

/* Neighbouring ports with the same settings share a line. */
struct port_run {
	const struct port *first, *last;
	char *settings;
};

static void write_run(const struct fabric *fabric, FILE *out, const struct port_run *run)
{
	char ports[sizeof("/[255-255]")];

	if (run->first == run->last)
		snprintf(ports, sizeof(ports), "/%u", run->first->number);
	else
		snprintf(ports, sizeof(ports), "/[%u-%u]", run->first->number, run->last->number);
	write_line_start(fabric, out, port_node(run->first), ports);
	fprintf(out, " {%s}\n", run->settings + strlen(SEPARATOR));
}

struct ports_writer {
	const struct settings_writer *settings;
	FILE *out, *scratch;
	char *text; /* what was written to @scratch */
	size_t size;
	const char *heading;
	struct port_run run;
};

static void end_run(struct ports_writer *writer)
{
	if (!writer->run.settings)
		return;
	fputs(writer->heading, writer->out);
	writer->heading = "";
	write_run(writer->settings->fabric, writer->out, &writer->run);
	free(writer->run.settings);
	writer->run = (struct port_run){ 0 };
}

static int add_port(struct ports_writer *writer, struct port *port)
{
	rewind(writer->scratch);
	if (end_port(port) == port && port != node_first_end_port(port_node(port)))
		write_addresses(writer->scratch, port, "guid");
	show_port_settings(writer->settings, writer->scratch, port);
	if (putc(0, writer->scratch) == EOF || fflush(writer->scratch))
		return -1;
	/* In a range, addresses would count up. */
	if (writer->run.settings && node_is_switch(port_node(port)) &&
	    strcmp(writer->run.settings, writer->text) == 0) {
		writer->run.last = port;
		return 0;
	}
	end_run(writer);
	if (!writer->text[0])
		return 0;
	writer->run = (struct port_run){ port, port, strdup(writer->text) };
	return writer->run.settings ? 0 : -1;
}

static int write_ports(const struct settings_writer *settings, FILE *out)
{
	struct ports_writer writer = { .settings = settings, .out = out, .heading = "ports:\n" };
	int status = 0;

	writer.scratch = open_memstream(&writer.text, &writer.size);
	if (!writer.scratch)
		return -1;
	for_each_node(node, settings->fabric) {
		if (has_one_port(node))
			continue;
		for_each_port(port, node)
			status = status ? status : add_port(&writer, port);
		end_run(&writer);
	}
	fclose(writer.scratch);
	free(writer.text);
	return status;
}

static bool is_held_down(const struct port *port)
{
	return port->unplugged ||
	       port_get(port, PortInfo_PortPhysicalState) == PortPhysicalState_Disabled;
}

static void write_link(const struct fabric *fabric, FILE *out, const struct port *port,
		       const struct port *peer)
{
	struct ml_span name = shown_name(fabric, port_node(port));
	struct ml_span peer_name = shown_name(fabric, port_node(peer));
	const char *quote = is_plain(name) && is_plain(peer_name) ? "" : "\"";
	bool down = is_held_down(port) || is_held_down(peer);
	bool is_map = down || port->cable.speeds || port->cable.widths;

	fprintf(out, "  - %s%s", is_map ? "{ends: " : "", quote);
	write_pattern(out, name);
	fprintf(out, "/%u" LINK_SEPARATOR, port->number);
	write_pattern(out, peer_name);
	fprintf(out, "/%u%s", peer->number, quote);
	show_speeds(out, "speed", port->cable.speeds);
	show_widths(out, "width", port->cable.widths);
	fputs(down ? ", state: down}\n" : is_map ? "}\n" : "\n", out);
}

static void write_devices(const struct fabric *fabric, FILE *out)
{
	const char *heading = "devices:\n";

	for_each_model(model, fabric) {
		const struct ml_device *device = &model->device;

		if (!device->is_users)
			continue;
		fprintf(out, "%s  ", heading);
		write_scalar(out, ml_span(device->name, strlen(device->name)));
		fprintf(out, ": {type: %s", ml_generic_device(device->node_type)->name);
		show_device_settings(out, device);
		fputs("}\n", out);
		heading = "";
	}
}

static void write_schemas(const struct fabric *fabric, FILE *out)
{
	if (fabric->header->schema_files)
		fputs("schemas:\n", out);
	for_each_schema_file(file, fabric)
	{
		fputs("  - ", out);
		show_string(out, file->path);
		putc('\n', out);
	}
}

static int write_routes(const struct fabric *fabric, FILE *out)
{
	struct routes_writer *writer = malloc(sizeof(*writer));
	const char *heading = "routes:\n";

	if (!writer)
		return -1;
	routes_writer_init(writer, fabric);
	for_each_node(node, fabric) {
		if (!routes_writer_take(writer, node))
			continue;
		fputs(heading, out);
		write_line_start(fabric, out, node, "");
		putc('\n', out);
		routes_writer_write(writer, out);
		heading = "";
	}
	free(writer);
	return 0;
}

static int write_file(const struct settings_writer *settings, FILE *out)
{
	struct fabric *fabric = settings->fabric;
	const struct node *origin = fabric_at(fabric, fabric->header->default_node);

	fprintf(out, "version: %d\n", FABRIC_FILE_VERSION);
	write_schemas(fabric, out);
	if (origin) {
		fputs("default: ", out);
		write_scalar(out, shown_name(fabric, origin));
		putc('\n', out);
	}
	write_devices(fabric, out);
	fputs("nodes:\n", out);
	for_each_node(node, fabric)
		write_node(settings, out, node);
	if (write_ports(settings, out))
		return -1;
	fputs("links:\n", out);
	for_each_link(port, fabric)
		write_link(fabric, out, port, port_peer(fabric, port));
	return write_routes(fabric, out);
}

static int write_yaml(struct fabric *fabric, const struct survey *survey, FILE *out)
{
	struct settings_writer settings;
	bool is_ready = settings_writer_init(&settings, fabric, survey);
	int status = is_ready ? write_file(&settings, out) : -1;

	settings_writer_free(&settings);
	return status;
}

int show_yaml(struct fabric *fabric, FILE *out)
{
	return write_yaml(fabric, NULL, out);
}

int topology_show_twin(struct fabric *fabric, const struct survey *survey, FILE *out,
		       struct ml_error *error)
{
	return write_yaml(fabric, survey, out) ? ml_fail(error, "out of memory") : 0;
}
