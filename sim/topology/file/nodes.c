// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The `nodes` section. */
#include <inttypes.h>

#include "codec/value.h"
#include "sim/fabric/build.h"
#include "sim/fabric/hosts.h"
#include "sim/topology/file/reader.h"

#define DEFAULT_DEVICE "connectx-7"

/* A text that may hold a range of its own, where the entry is for a range of nodes. */
struct node_text {
	const struct ml_yaml *value;
	struct range range;
};

static int text_parse(struct file_reader *reader, const struct ml_yaml *entry, const char *key,
		      size_t node_count, struct node_text *text)
{
	const struct ml_yaml *value = ml_yaml_find(entry, key);

	*text = (struct node_text){ .value = value };
	if (value && ml_yaml_expect(value, ML_YAML_SCALAR, reader->error))
		return -1;
	if (!value || node_count == 1)
		return 0;
	if (file_range(reader, value, value->text, strlen(value->text), &text->range))
		return -1;
	if (node_count % text->range.count)
		return ml_yaml_fail(value, reader->error,
				    "%zu names cannot be shared among %zu nodes", text->range.count,
				    node_count);
	return 0;
}

/* A shorter range is stretched: "host[1-2]" serves "host[1-2]-hca[0-3]". */
static const char *text_for(const struct node_text *text, size_t index, size_t node_count,
			    char buffer[RANGE_TEXT_SIZE])
{
	if (!text->range.count)
		return text->value ? text->value->text : NULL;
	return range_name(&text->range, index / (node_count / text->range.count), buffer);
}

static const struct ml_yaml *named_device(const struct ml_yaml *entry)
{
	const struct ml_yaml *device = entry->text ? entry : ml_yaml_find(entry, "device");

	return device && !ml_yaml_is_empty(device) ? device : NULL;
}

static int read_model(const struct file_reader *reader, const struct ml_yaml *entry,
		      struct node_spec *spec)
{
	const struct ml_yaml *device = named_device(entry);
	const struct ml_yaml *ports = ml_yaml_find(entry, "ports");
	uint64_t count;

	if (device && ml_yaml_expect(device, ML_YAML_SCALAR, reader->error))
		return -1;
	spec->model = fabric_find_model(reader->fabric, device ? device->text : DEFAULT_DEVICE,
					reader->error);
	if (!spec->model)
		return file_locate(reader, device ?: entry);
	count = spec->model->device.ports;
	if (ports && !ports->text)
		return ml_yaml_fail(
			ports, reader->error,
			"a node's 'ports' is a number; settings of single ports go in the file's 'ports' section");
	if (settings_number(reader, entry, "ports", 0, ML_NODE_MAX_PORTS, &count))
		return -1;
	spec->port_count = (uint8_t)count;
	return count ? 0 : ml_yaml_fail(entry, reader->error, "a node needs a port");
}

/* For a description that is not UTF-8, which YAML cannot hold as text. */
static int read_description_bytes(const struct file_reader *reader, const struct ml_yaml *entry,
				  struct node *node)
{
	static const struct ml_field as_bytes = { .name = "description-hex", .type = ML_BYTES };
	const struct ml_path path = { LAYOUT_NodeDescription, &as_bytes,
				      NodeDescription_NodeString };
	const struct ml_yaml *hex = ml_yaml_find(entry, as_bytes.name);

	if (!hex)
		return 0;
	if (ml_yaml_expect(hex, ML_YAML_SCALAR, reader->error))
		return -1;
	if (ml_path_assign(&path, ML_SPAN(node->description), hex->text, reader->error))
		return file_locate(reader, hex);
	return 0;
}

static int read_firmware(struct file_reader *reader, const struct ml_yaml *entry, struct node *node)
{
	const struct ml_yaml *firmware = ml_yaml_find(entry, "firmware");

	if (!firmware)
		return 0;
	if (ml_yaml_expect(firmware, ML_YAML_SCALAR, reader->error))
		return -1;
	if (node_set_firmware(reader->fabric, node, firmware->text, &reader->firmware_models,
			      reader->error))
		return file_locate(reader, firmware);
	return 0;
}

static int add_node(struct file_reader *reader, const struct ml_yaml *entry,
		    const struct node_spec *spec)
{
	const struct node *other;
	struct node *node;
	uint64_t system_guid;

	if (!spec->name[0] || ml_index_find_name(&reader->nodes, spec->name))
		return ml_yaml_fail(entry, reader->error, "the name '%s' is %s", spec->name,
				    spec->name[0] ? "used twice" : "empty");
	node = fabric_add_node(reader->fabric, spec, reader->error);
	if (!node)
		return file_locate(reader, entry);
	other = ml_index_find(&reader->guids, spec->guid);
	if (other)
		return ml_yaml_fail(entry, reader->error, "%s and %s both have GUID 0x%016" PRIx64,
				    node_name(reader->fabric, other), spec->name, node->guid);
	if (!ml_index_add_name(&reader->nodes, node_name(reader->fabric, node), node) ||
	    (spec->guid && !ml_index_add(&reader->guids, spec->guid, node)))
		return ml_yaml_fail(entry, reader->error, "out of memory");

	if (reader->origins)
		reader->origins[node->index] = (struct node_origin){
			.guid_is_stated = spec->guid,
			.device_is_open = !named_device(entry),
			.port_count_is_stated = ml_yaml_find(entry, "ports"),
		};
	system_guid = node->guid;
	if (settings_number(reader, entry, "system-guid", 0, UINT64_MAX, &system_guid))
		return -1;
	ml_set(ML_SPAN(node->info), NodeInfo_SystemImageGUID, system_guid);
	return read_description_bytes(reader, entry, node) ?: read_firmware(reader, entry, node);
}

static int read_entry(struct file_reader *reader, const struct ml_yaml *entry)
{
	static const char *const own[] = { "ports",	  "guid",	 "port-guid",
					   "system-guid", "description", "description-hex",
					   "host",	  "lid",	 "lmc",
					   "firmware",	  "device-name", NULL };
	char name[RANGE_TEXT_SIZE], buffer[RANGE_TEXT_SIZE];
	struct node_spec spec = { .name = name };
	struct node_text description;
	struct range range;

	if ((!entry->text && settings_check(reader, entry, own)) ||
	    read_model(reader, entry, &spec) ||
	    file_range(reader, entry, entry->key, strlen(entry->key), &range) ||
	    text_parse(reader, entry, "description", range.count, &description))
		return -1;
	if (range.count > ML_SUBNET_MAX_NODES - reader->fabric->header->node_count)
		return ml_yaml_fail(entry, reader->error, "a fabric is limited to %d nodes",
				    ML_SUBNET_MAX_NODES);
	for (size_t i = 0; i < range.count; i++) {
		range_name(&range, i, name);
		spec.description = text_for(&description, i, range.count, buffer);
		if (settings_number(reader, entry, "guid", i * guid_step(spec.port_count),
				    UINT64_MAX, &spec.guid) ||
		    add_node(reader, entry, &spec))
			return -1;
	}
	return 0;
}

int file_read_nodes(struct file_reader *reader, const struct ml_yaml *nodes)
{
	for (size_t i = 0; i < nodes->count; i++) {
		if (read_entry(reader, &nodes->items[i]))
			return -1;
	}
	for_each_node(node, reader->fabric) {
		if (ml_index_find(&reader->guids, node->guid) != node)
			node_avoid_guids(node, &reader->guids);
	}
	return 0;
}

/* @label names another adapter of the host, or is just a word that its adapters share. */
static int join_host(const struct file_reader *reader, struct ml_index *hosts,
		     const struct ml_yaml *at, struct node *node, const char *label)
{
	struct node *first = ml_index_find_name(&reader->nodes, label);

	if (!first)
		first = ml_index_find_any_case(hosts, label);
	if (node_is_switch(node) || (first && node_is_switch(first)))
		return ml_yaml_fail(at, reader->error, "a switch cannot be part of a host");
	if (!first || first == node) {
		if (node_name_host(reader->fabric, node, label, reader->error))
			return file_locate(reader, at);
		if (!ml_index_add_name(hosts, node_host_name(reader->fabric, node), node))
			return ml_yaml_fail(at, reader->error, "out of memory");
	} else {
		if (node->next_in_host)
			return ml_yaml_fail(at, reader->error, "%s is in a host already",
					    node_name(reader->fabric, node));
		fabric_join_host(reader->fabric, first, node);
	}
	return 0;
}

static int read_host(struct file_reader *reader, struct ml_index *hosts,
		     const struct ml_yaml *entry)
{
	char name[RANGE_TEXT_SIZE], buffer[RANGE_TEXT_SIZE];
	struct node_text host, device;
	struct range range;

	if (file_range(reader, entry, entry->key, strlen(entry->key), &range) ||
	    text_parse(reader, entry, "host", range.count, &host) ||
	    text_parse(reader, entry, "device-name", range.count, &device))
		return -1;
	for (size_t i = 0; i < range.count; i++) {
		struct node *node = file_node(reader, entry, range_name(&range, i, name));
		const char *text = text_for(&device, i, range.count, buffer);

		if (!node)
			return -1;
		if (text && node_name_device(reader->fabric, node, text, reader->error))
			return file_locate(reader, device.value);
		text = text_for(&host, i, range.count, buffer);
		/* Another of the merged files may have put it in a host. */
		if (!text || (reader->overlay && node->next_in_host))
			continue;
		if (join_host(reader, hosts, host.value, node, text))
			return -1;
	}
	return 0;
}

int file_read_hosts(struct file_reader *reader, const struct ml_yaml *nodes)
{
	struct ml_index hosts = { 0 }; /* the first adapter of each */
	int status = 0;

	for (size_t i = 0; status == 0 && i < nodes->count; i++) {
		const struct ml_yaml *entry = &nodes->items[i];

		if (ml_yaml_find(entry, "host") || ml_yaml_find(entry, "device-name"))
			status = read_host(reader, &hosts, entry);
	}
	ml_index_free(&hosts);
	return status;
}
