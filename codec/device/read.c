// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "codec/device/read.h"

#include <stdio.h>

#include "base/suggest.h"
#include "codec/mad.h"
#include "codec/value.h"
#include "codec/wire.h"

#define MAX_PLANES 8

struct device_reader {
	struct ml_device *device;
	bool derived;
	struct ml_error *error;
};

const struct ml_limit_key ml_limit_keys[ML_LIMITS] = {
	[ML_MAX_QP] = { "max-qp", 1 << 23 },
	[ML_MAX_QP_WR] = { "max-qp-wr", 1 << 20 },
	[ML_MAX_SGE] = { "max-sge", ML_MOST_SGES },
	[ML_MAX_CQ] = { "max-cq", INT32_MAX },
	[ML_MAX_CQE] = { "max-cqe", 1 << 24 },
	[ML_MAX_MR] = { "max-mr", INT32_MAX },
	[ML_MAX_MW] = { "max-mw", INT32_MAX },
	[ML_MAX_PD] = { "max-pd", INT32_MAX },
	[ML_MAX_AH] = { "max-ah", INT32_MAX },
	[ML_MAX_SRQ] = { "max-srq", INT32_MAX },
	[ML_MAX_RD_ATOMIC] = { "max-rd-atomic", UINT8_MAX },
	[ML_USUAL_INLINE] = { "usual-inline", UINT16_MAX },
};

static int copy_text(const struct ml_yaml *node, const char *text, struct ml_span to,
		     struct ml_error *error)
{
	if (!text)
		return ml_yaml_expect(node, ML_YAML_SCALAR, error);
	if (strlen(text) >= to.size)
		return ml_yaml_fail(node, error, "'%s' is longer than %zu bytes", text,
				    to.size - 1);
	memset(to.data, 0, to.size);
	ml_copy(to, ml_span(text, strlen(text)));
	return 0;
}

/* A name stands for everything up to it, and a list for just its members. */
static int read_set(const struct ml_yaml *node, const char *const *names, size_t name_count,
		    struct ml_error *error)
{
	int set = 0;

	for (size_t i = 0; i < ml_yaml_length(node); i++) {
		int member = ml_yaml_choice(ml_yaml_item(node, i), names, name_count, error);

		if (member < 0)
			return -1;
		set |= node->kind == ML_YAML_LIST ? 1 << member : (2 << member) - 1;
	}
	return set ? set : ml_yaml_fail(node, error, "the list is empty");
}

static int read_speeds(struct device_reader *reader, const struct ml_yaml *node)
{
	const char *names[ML_SPEEDS];
	int set;

	for (enum ml_speed speed = 0; speed < ML_SPEEDS; speed++)
		names[speed] = ml_speed_name(speed);
	set = read_set(node, names, ML_COUNT(names), reader->error);
	reader->device->speeds = (uint16_t)set;
	return set < 0 ? -1 : 0;
}

static int read_widths(struct device_reader *reader, const struct ml_yaml *node)
{
	const char *names[ML_WIDTHS];
	int set;

	for (enum ml_width width = 0; width < ML_WIDTHS; width++)
		names[width] = ml_width_name(width);
	set = read_set(node, names, ML_COUNT(names), reader->error);
	reader->device->widths = (uint8_t)set;
	return set < 0 ? -1 : 0;
}

static int read_type(struct device_reader *reader, const struct ml_yaml *node)
{
	int type = ml_yaml_choice(node, ml_node_type_words, ML_COUNT(ml_node_type_words),
				  reader->error);

	reader->device->node_type = (uint8_t)type;
	return type < 0 ? -1 : 0;
}

static int read_ids(struct device_reader *reader, const struct ml_yaml *node)
{
	size_t count = ml_yaml_length(node);
	uint64_t id;

	if (count > ML_DEVICE_IDS)
		return ml_yaml_fail(node, reader->error, "a device has at most %d ids",
				    ML_DEVICE_IDS);
	memset(reader->device->ids, 0, sizeof(reader->device->ids));
	for (size_t i = 0; i < count; i++) {
		if (ml_yaml_number(ml_yaml_item(node, i), UINT16_MAX, &id, reader->error))
			return -1;
		reader->device->ids[i] = (uint16_t)id;
	}
	reader->device->id_count = (uint16_t)count;
	return 0;
}

#define TEXT_READER(member)                                                                \
	static int read_##member(struct device_reader *reader, const struct ml_yaml *node) \
	{                                                                                  \
		return copy_text(node, node->text, ML_SPAN(reader->device->member),        \
				 reader->error);                                           \
	}

#define NUMBER_READER(member, max)                                                         \
	static int read_##member(struct device_reader *reader, const struct ml_yaml *node) \
	{                                                                                  \
		uint64_t value;                                                            \
                                                                                           \
		if (ml_yaml_number(node, max, &value, reader->error))                      \
			return -1;                                                         \
		reader->device->member = (typeof(reader->device->member))value;            \
		return 0;                                                                  \
	}

TEXT_READER(title)
TEXT_READER(driver)
TEXT_READER(firmware)
TEXT_READER(board)
TEXT_READER(hca_type)
NUMBER_READER(oui, ml_max(NodeInfo_VendorID))
NUMBER_READER(pci_vendor, UINT16_MAX)
NUMBER_READER(max_inline, UINT16_MAX)
NUMBER_READER(ports, ML_NODE_MAX_PORTS)
NUMBER_READER(planes, MAX_PLANES)

static int read_limit(struct device_reader *reader, const struct ml_yaml *node, enum ml_limit limit)
{
	uint64_t value;

	if (ml_yaml_number(node, ml_limit_keys[limit].most, &value, reader->error))
		return -1;
	reader->device->limits[limit] = (uint32_t)value;
	return 0;
}

static int read_ethernet(struct device_reader *reader, const struct ml_yaml *node)
{
	return ml_yaml_bool(node, &reader->device->ethernet, reader->error);
}

/* "Attribute.Field", after "Class." where several classes have the attribute. */
static const struct ml_class *parse_field(const char *key, struct ml_path *path,
					  struct ml_error *error)
{
	const char *dot = strchrnul(key, '.');
	const struct ml_class *class = NULL;
	char first[32];

	snprintf(first, sizeof(first), "%.*s", (int)(dot - key), key);
	if (*dot && strchr(dot + 1, '.'))
		class = ml_class_by_name(&ml_builtin_schema, first);
	if (ml_path_parse(&ml_builtin_schema, class ? dot + 1 : key, path, error))
		return NULL;
	if (!class && path->layout == LAYOUT_ClassPortInfo) {
		ml_fail(error, "name the class too, as in 'Perf.%s'", key);
		return NULL;
	}
	if (!class)
		class = ml_class_of(&ml_builtin_schema, path->layout);
	if (!class || ml_attribute_by_id(class, path->layout->id) != path->layout)
		ml_fail(error, "%s is not an attribute of that class", path->layout->name);
	else if (!path->field || path->bits.count || path->bits.width > 64)
		ml_fail(error, "%s is not a single number", key);
	else
		return class;
	return NULL;
}

/* A @scope of 0 is the default: the end ports for PortInfo, and every port for the rest. */
static int read_value(struct device_reader *reader, const struct ml_yaml *node, uint8_t scope)
{
	struct ml_device_value value = { .derived = reader->derived, .scope = scope };
	struct ml_device *device = reader->device;
	struct ml_error *error = reader->error;
	const struct ml_class *class;
	struct ml_path path;
	size_t slot = 0;

	if (ml_yaml_expect(node, ML_YAML_SCALAR, error))
		return -1;
	class = parse_field(node->key, &path, error);
	if (!class || ml_value_parse(path.field, node->text, &value.value, error))
		return ml_yaml_fail(node, error, "%s", error->message);
	value.bits = path.bits;
	value.attribute = path.layout->id;
	value.mgmt_class = class->first_id == CLASS_SubnDirected ? CLASS_Subn : class->first_id;
	if (!scope)
		value.scope =
			ML_END_PORTS | (path.layout == LAYOUT_PortInfo ? 0 : ML_EXTERNAL_PORTS);

	while (slot < device->value_count && !ml_same_field(&device->values[slot], &value))
		slot++;
	if (slot == ML_DEVICE_VALUES)
		return ml_yaml_fail(node, error, "a device has at most %d values",
				    ML_DEVICE_VALUES);
	if (slot == device->value_count)
		device->value_count++;
	device->values[slot] = value;
	return 0;
}

static int read_external_ports(struct device_reader *reader, const struct ml_yaml *map)
{
	if (ml_yaml_expect(map, ML_YAML_MAP, reader->error))
		return -1;
	for (size_t i = 0; i < map->count; i++) {
		if (read_value(reader, &map->items[i], ML_EXTERNAL_PORTS))
			return -1;
	}
	return 0;
}

static int read_keys(struct device_reader *reader, const struct ml_yaml *map);

static int read_derived(struct device_reader *reader, const struct ml_yaml *map)
{
	return read_keys(&(struct device_reader){ reader->device, true, reader->error }, map);
}

static const struct {
	const char *name;
	int (*read)(struct device_reader *reader, const struct ml_yaml *node);
} keys[] = {
	{ "like", NULL }, /* read before the rest */
	{ "title", read_title },
	{ "type", read_type },
	{ "oui", read_oui },
	{ "pci-vendor", read_pci_vendor },
	{ "ids", read_ids },
	{ "ports", read_ports },
	{ "planes", read_planes },
	{ "speed", read_speeds },
	{ "width", read_widths },
	{ "ethernet", read_ethernet },
	{ "max-inline", read_max_inline },
	{ "driver", read_driver },
	{ "firmware", read_firmware },
	{ "board", read_board },
	{ "hca-type", read_hca_type },
	{ "external-ports", read_external_ports },
	{ "derived", read_derived },
};

static int read_key(struct device_reader *reader, const struct ml_yaml *node)
{
	struct ml_suggestion nearest = { .typed = node->key };

	if (strchr(node->key, '.'))
		return read_value(reader, node, 0);
	for (size_t i = 0; i < ML_COUNT(keys); i++) {
		if (ml_suggest(&nearest, keys[i].name))
			return keys[i].read ? keys[i].read(reader, node) : 0;
	}
	for (enum ml_limit limit = 0; limit < ML_LIMITS; limit++) {
		if (ml_suggest(&nearest, ml_limit_keys[limit].name))
			return read_limit(reader, node, limit);
	}
	return ml_yaml_fail(node, reader->error, "unknown key '%s'%s", node->key, nearest.hint);
}

static int read_keys(struct device_reader *reader, const struct ml_yaml *map)
{
	if (ml_yaml_expect(map, ML_YAML_MAP, reader->error))
		return -1;
	for (size_t i = 0; i < map->count; i++) {
		if (read_key(reader, &map->items[i]))
			return -1;
	}
	return 0;
}

/* Starts from the device that `like` names, or else from the generic one of its `type`. */
static int inherit(const struct ml_yaml *entry, struct ml_device *devices, size_t known,
		   struct ml_error *error)
{
	const struct ml_yaml *like = ml_yaml_find(entry, "like");
	const struct ml_yaml *parent = like ? like : ml_yaml_find(entry, "type");
	struct ml_device *device = &devices[known];
	struct ml_suggestion nearest = { 0 };

	if (!parent)
		return ml_yaml_fail(entry, error, "device '%s' needs 'like' or 'type'", entry->key);
	if (ml_yaml_expect(parent, ML_YAML_SCALAR, error))
		return -1;
	memset(device, 0, sizeof(*device));
	nearest.typed = parent->text;
	while (known-- > 0) {
		if (!ml_suggest(&nearest, devices[known].name))
			continue;
		*device = devices[known];
		for (size_t i = 0; i < device->value_count; i++)
			device->values[i].derived = true;
		return 0;
	}
	return like ? ml_yaml_fail(like, error, "no device '%s'%s", like->text, nearest.hint) : 0;
}

int ml_device_read(const struct ml_yaml *entry, struct ml_device *devices, size_t known,
		   struct ml_error *error)
{
	struct device_reader reader = { .device = &devices[known], .error = error };
	struct ml_device *device = reader.device;

	if (ml_yaml_expect(entry, ML_YAML_MAP, error) || inherit(entry, devices, known, error) ||
	    copy_text(entry, entry->key, ML_SPAN(device->name), error) ||
	    copy_text(entry, entry->key, ML_SPAN(device->title), error) ||
	    read_keys(&reader, entry))
		return -1;
	if (!device->ports)
		return ml_yaml_fail(entry, error, "device '%s' has no ports", device->name);
	if (!device->driver[0] || strchr(device->driver, '/'))
		return ml_yaml_fail(entry, error, "'%s' cannot name a driver", device->driver);
	return 0;
}
