// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/topology/file/file.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/progress.h"
#include "base/suggest.h"
#include "codec/device/read.h"
#include "codec/value.h"
#include "sim/fabric/build.h"
#include "sim/fabric/schemas.h"
#include "sim/topology/file/reader.h"

#define MAX_DEVICES 256
#define MAX_NAMES_EXPANDED (8 * RANGE_MAX_NAMES)
#define MAX_SETTINGS (8 << 20)

typedef int apply_fn(struct file_reader *reader, const struct ml_yaml *map,
		     const struct setting_target *subject);

int file_locate(const struct file_reader *reader, const struct ml_yaml *at)
{
	return ml_yaml_fail(at, reader->error, "%s", reader->error->message);
}

int file_range(struct file_reader *reader, const struct ml_yaml *at, const char *pattern,
	       size_t length, struct range *range)
{
	if (range_parse(range, pattern, length, reader->error))
		return file_locate(reader, at);
	reader->names_expanded += range->count;
	if (reader->names_expanded > MAX_NAMES_EXPANDED)
		return ml_yaml_fail(at, reader->error,
				    "the file's ranges are over the limit of %d names in all",
				    MAX_NAMES_EXPANDED);
	return 0;
}

struct node *file_node(const struct file_reader *reader, const struct ml_yaml *at, const char *name)
{
	struct node *found = ml_index_find_any_case(&reader->nodes, name);
	struct ml_suggestion nearest = { .typed = name };

	if (found)
		return found;
	for_each_node(node, reader->fabric)
		ml_suggest(&nearest, node_name(reader->fabric, node));
	ml_yaml_fail(at, reader->error, "no node '%s'%s", name, nearest.hint);
	return NULL;
}

struct port *file_port(const struct file_reader *reader, const struct ml_yaml *at, char *name)
{
	char *slash = strrchr(name, '/');
	struct port *port;
	struct node *node;
	uint64_t number;

	if (!slash || !ml_number_parse(slash + 1, &number)) {
		ml_yaml_fail(at, reader->error, "'%s' is not a port; write NODE/NUMBER", name);
		return NULL;
	}
	*slash = 0;
	node = file_node(reader, at, name);
	port = node ? node_port(node, number) : NULL;
	if (node && !port)
		ml_yaml_fail(at, reader->error, "%s has no port %s; its last is %u", name,
			     slash + 1, node->port_count);
	*slash = '/';
	return port;
}

static int check_version(const struct file_reader *reader, const struct ml_yaml *root)
{
	const struct ml_yaml *key = ml_yaml_find(root, "version");
	uint64_t version = FABRIC_FILE_VERSION;

	if (key && ml_yaml_number(key, UINT32_MAX, &version, reader->error))
		return -1;
	if (version != FABRIC_FILE_VERSION)
		return ml_yaml_fail(key, reader->error,
				    "the file is of version %s; this madlab reads %d", key->text,
				    FABRIC_FILE_VERSION);
	return 0;
}

/* `ctl show yaml` writes absolute paths, and a file may since have moved with its schemas. */
static const char *schema_path(const char *path)
{
	return path[0] == '/' && access(path, F_OK) != 0 ? strrchr(path, '/') + 1 : path;
}

/* With those of --schema, which the file's raw keys may use too. */
static int read_schemas(const struct file_reader *reader, const struct ml_yaml *list)
{
	for (size_t i = 0; list && !ml_yaml_is_empty(list) && i < ml_yaml_length(list); i++) {
		const struct ml_yaml *path = ml_yaml_item(list, i);

		if (ml_yaml_expect(path, ML_YAML_SCALAR, reader->error))
			return -1;
		if (fabric_list_schema(reader->fabric, schema_path(path->text), path->file,
				       reader->error))
			return file_locate(reader, path);
	}
	return fabric_load_schemas(reader->fabric, reader->error);
}

static int read_devices(struct file_reader *reader, const struct ml_yaml *map)
{
	struct ml_device *devices;
	int status = 0;

	if (map->count > MAX_DEVICES)
		return ml_yaml_fail(map, reader->error, "a file is limited to %d devices",
				    MAX_DEVICES);
	devices = calloc(ml_device_count + map->count, sizeof(*devices));
	if (!devices)
		return ml_yaml_fail(map, reader->error, "out of memory");
	memcpy(devices, ml_devices, ml_device_count * sizeof(*devices));
	for (size_t i = 0; status == 0 && i < map->count; i++) {
		size_t slot = ml_device_count + i;

		status = ml_device_read(&map->items[i], devices, slot, reader->error);
		devices[slot].is_users = true;
		if (status == 0 && !fabric_add_model(reader->fabric, &devices[slot], reader->error))
			status = file_locate(reader, &map->items[i]);
	}
	free(devices);
	return status;
}

/* Ranges and aliases multiply the work that a short file asks for. */
static int apply_capabilities(struct file_reader *reader, const struct ml_yaml *map,
			      const struct setting_target *subject)
{
	reader->settings += map->count * (subject->port ? 1 : subject->node->port_count);
	if (reader->settings > MAX_SETTINGS)
		return ml_yaml_fail(map, reader->error,
				    "the file's ports are over the limit of %d settings in all",
				    MAX_SETTINGS);
	return settings_apply_capabilities(reader, map, subject);
}

/* Applies each entry of `nodes` or `ports` to everything that its key names. */
static int apply_section(struct file_reader *reader, const struct ml_yaml *section, bool are_ports,
			 apply_fn *apply)
{
	char name[RANGE_TEXT_SIZE];
	struct range range;

	for (const struct ml_yaml *entry = section->items; entry < section->items + section->count;
	     entry++) {
		if (entry->kind != ML_YAML_MAP)
			continue;
		ml_progress_show("applying line %u", entry->line);
		if (file_range(reader, entry, entry->key, strlen(entry->key), &range))
			return -1;
		for (size_t i = 0; i < range.count; i++) {
			struct setting_target subject = { .index = i };

			range_name(&range, i, name);
			if (!are_ports)
				subject.node = file_node(reader, entry, name);
			else if ((subject.port = file_port(reader, entry, name)))
				subject.node = port_node(subject.port);
			if (!subject.node || apply(reader, entry, &subject))
				return -1;
		}
	}
	return 0;
}

static int read_node_capabilities(struct file_reader *reader, const struct ml_yaml *nodes)
{
	return apply_section(reader, nodes, false, apply_capabilities);
}

static int read_port_capabilities(struct file_reader *reader, const struct ml_yaml *ports)
{
	static const char *const own[] = { "guid", "lid", "lmc", NULL };

	for (size_t i = 0; i < ports->count; i++) {
		if (settings_check(reader, &ports->items[i], own))
			return -1;
	}
	return apply_section(reader, ports, true, apply_capabilities);
}

static int read_node_fields(struct file_reader *reader, const struct ml_yaml *nodes)
{
	return apply_section(reader, nodes, false, settings_apply_raw);
}

static int read_port_fields(struct file_reader *reader, const struct ml_yaml *ports)
{
	return apply_section(reader, ports, true, settings_apply_raw);
}

static int overlay_node_fec(struct file_reader *reader, const struct ml_yaml *nodes)
{
	return apply_section(reader, nodes, false, settings_overlay_fec);
}

static int overlay_port_fec(struct file_reader *reader, const struct ml_yaml *ports)
{
	return apply_section(reader, ports, true, settings_overlay_fec);
}

static int read_default(struct file_reader *reader, const struct ml_yaml *name)
{
	const struct node *node = file_node(reader, name, name->text);

	reader->fabric->header->default_node = fabric_ref(reader->fabric, node);
	return node ? 0 : -1;
}

struct step {
	const char *section;
	enum ml_yaml_kind kind;
	int (*read)(struct file_reader *reader, const struct ml_yaml *section);
};

/* A capability rewrites the fields that follow from it, so raw fields come after all of those. */
static const struct step load_steps[] = {
	{ "devices", ML_YAML_MAP, read_devices },
	{ "nodes", ML_YAML_MAP, file_read_nodes },
	{ "nodes", ML_YAML_MAP, file_read_hosts },
	{ "nodes", ML_YAML_MAP, read_node_capabilities },
	{ "ports", ML_YAML_MAP, read_port_capabilities },
	{ "links", ML_YAML_LIST, file_read_links },
	{ "nodes", ML_YAML_MAP, read_node_fields },
	{ "ports", ML_YAML_MAP, read_port_fields },
	{ "routes", ML_YAML_MAP, file_read_routes },
	{ "default", ML_YAML_SCALAR, read_default },
	{ 0 },
};

static const struct step overlay_steps[] = {
	{ "nodes", ML_YAML_MAP, file_read_hosts },  { "nodes", ML_YAML_MAP, overlay_node_fec },
	{ "ports", ML_YAML_MAP, overlay_port_fec }, { "nodes", ML_YAML_MAP, read_node_fields },
	{ "ports", ML_YAML_MAP, read_port_fields }, { 0 },
};

static int read_sections(struct file_reader *reader, const struct ml_yaml *root)
{
	static const char *const sections[] = { "version", "schemas", "default", "devices", "nodes",
						"ports",   "links",   "routes",	 NULL };

	if (ml_yaml_is_empty(root))
		return 0;
	if (root->kind != ML_YAML_MAP)
		return ml_yaml_fail(root, reader->error, NOT_A_FABRIC);
	if (check_version(reader, root) || ml_yaml_check_keys(root, sections, reader->error) ||
	    read_schemas(reader, ml_yaml_find(root, "schemas")))
		return -1;
	for (const struct step *step = reader->overlay ? overlay_steps : load_steps; step->read;
	     step++) {
		const struct ml_yaml *section = ml_yaml_find(root, step->section);

		if (section && !ml_yaml_is_empty(section) &&
		    (ml_yaml_expect(section, step->kind, reader->error) ||
		     step->read(reader, section)))
			return -1;
	}
	return 0;
}

static int read_file(struct file_reader *reader, struct ml_span text, bool has_nodes)
{
	struct ml_yaml *root = ml_yaml_parse(reader->log->source, text, reader->error);
	int status = root ? read_sections(reader, root) : -1;

	ml_progress_clear();
	/* What YAML makes of some other text would only mislead. */
	if (!root && !has_nodes)
		ml_log_fail(reader->log, 0, NOT_A_FABRIC);
	ml_index_free(&reader->guids);
	ml_index_free(&reader->firmware_models);
	ml_index_free(&reader->raw_keys);
	ml_arena_free(&reader->arena);
	ml_yaml_free(root);
	return status;
}

int fabric_file_load(struct loader *loader, struct ml_span text, bool has_nodes)
{
	struct file_reader reader = { .fabric = loader->fabric,
				      .log = loader->log,
				      .error = loader->log->error,
				      .origins = loader->origins };
	int status = read_file(&reader, text, has_nodes);

	ml_index_free(&reader.nodes);
	return status;
}

int fabric_file_overlay(struct loader *loader, struct ml_span text,
			const struct file_overlay *overlay)
{
	struct file_reader reader = { .fabric = loader->fabric,
				      .log = loader->log,
				      .error = loader->log->error,
				      .overlay = overlay,
				      .nodes = overlay->nodes };

	return read_file(&reader, text, true);
}
