// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/fabric/attribute.h"

#include <sys/param.h>

#include "sim/fabric/capability.h"
#include "sim/fabric/counters.h"
#include "sim/fabric/route.h"
#include "sim/fabric/store.h"
#include "sim/fabric/subnet.h"
#include "sim/fabric/tables.h"

/* A user's attribute may be in several classes, and is stored under the first. */
static struct store_key store_key(const struct fabric *fabric, const struct attribute_key *key)
{
	const struct ml_layout *layout = key->layout;
	uint8_t mgmt_class = key->mgmt_class;

	if (layout->index >= ml_builtin_schema.layout_count && !layout->common)
		mgmt_class = attribute_class_id(ml_class_of(fabric->schema, layout));
	return store_key_of(layout, mgmt_class, key->block);
}

/* A node's own attributes are stored with its first end port. */
static struct port *storing_port(const struct attribute_key *key)
{
	if (key->layout->service.per == ML_PER_NODE)
		return end_port(node_port(port_node(key->port), 1));
	return key->port;
}

static bool is_smp_attribute(const struct attribute_key *key, uint16_t id)
{
	return key->mgmt_class == CLASS_Subn && key->layout->id == id;
}

static void add_device_values(const struct ml_device *device, enum ml_scope scope,
			      uint8_t mgmt_class, uint16_t attribute, struct ml_span image)
{
	const struct ml_device_value *end = device->values + device->value_count;

	for (const struct ml_device_value *value = device->values; value < end; value++) {
		if (value->attribute == attribute && value->mgmt_class == mgmt_class &&
		    (value->scope & scope))
			ml_set(image, value->bits, value->value);
	}
}

void device_image(const struct ml_device *device, enum ml_scope scope, uint8_t mgmt_class,
		  uint16_t attribute, struct ml_span image)
{
	memset(image.data, 0, image.size);
	add_device_values(device, scope, mgmt_class, attribute, image);
}

/* The images that every node or port holds in full; an empty span for the rest. */
static struct ml_span resident_image(const struct fabric *fabric, const struct attribute_key *key)
{
	struct node *node = port_node(key->port);

	if (is_smp_attribute(key, ATTR_PortInfo))
		return ML_SPAN(key->port->info);
	if (is_smp_attribute(key, ATTR_NodeInfo))
		return ML_SPAN(node->info);
	if (is_smp_attribute(key, ATTR_NodeDescription))
		return ML_SPAN(node->description);
	if (is_smp_attribute(key, ATTR_SwitchInfo) && node_is_switch(node))
		return ML_SPAN(switch_state(fabric, node)->info);
	return ml_span(NULL, 0);
}

static bool is_forwarding_table(const struct attribute_key *key)
{
	return is_smp_attribute(key, ATTR_LinearForwardingTable) &&
	       node_is_switch(port_node(key->port));
}

static void read_counters(struct fabric *fabric, const struct attribute_key *key,
			  struct ml_span image)
{
	struct port_reading reading = counters_take_reading(fabric, key->port, fabric_now());

	counters_read(fabric, &reading, key->layout, image);
}

/* Every device gives these in full, and tools ask for them often. */
static bool is_from_catalogue(const struct attribute_key *key)
{
	return key->layout == LAYOUT_ClassPortInfo &&
	       (key->mgmt_class == CLASS_Perf || key->mgmt_class == CLASS_CC);
}

static void derive(struct fabric *fabric, const struct attribute_key *key, struct ml_span image)
{
	const struct port *port = key->port;

	if (key->layout->service.has_counters)
		read_counters(fabric, key, image);
	else if (is_smp_attribute(key, ATTR_PortInfoExtended))
		derive_port_info_extended(port, image);
	else if (is_smp_attribute(key, ATTR_MlnxExtPortInfo))
		derive_mlnx_ext_port_info(port, image);
	else if (key->mgmt_class == CLASS_Subn)
		table_defaults(port, key->layout->id, key->block, image);
	else if (key->mgmt_class == CLASS_Perf && key->layout->id == ATTR_ClassPortInfo)
		derive_pm_class_port_info(port, image);
}

void attribute_read(struct fabric *fabric, const struct attribute_key *key, struct ml_span image)
{
	struct ml_span resident = resident_image(fabric, key);
	const struct port *port = key->port;
	const struct stored *stored;

	image = ml_slice(image, 0, key->layout->size);
	if (resident.size) {
		ml_copy(image, resident);
		if (key->layout->id == ATTR_NodeInfo) {
			ml_set(image, NodeInfo_PortGUID, end_port(port)->guid);
			ml_set(image, NodeInfo_LocalPortNum, port->number);
		}
		return;
	}
	if (is_forwarding_table(key)) {
		route_read_block(fabric, port_node(port), key->block, image);
		return;
	}
	memset(image.data, 0, image.size);
	if (key->layout->service.has_defaults && !is_from_catalogue(key))
		ml_layout_defaults(key->layout, image);
	add_device_values(node_device(fabric, port_node(port)),
			  end_port(port) == port ? ML_END_PORTS : ML_EXTERNAL_PORTS,
			  key->mgmt_class, key->layout->id, image);
	derive(fabric, key, image);
	stored = store_find(fabric, storing_port(key), store_key(fabric, key));
	if (stored)
		stored_overlay(stored, image);
}

/* Keeps the bits of @image that @mask has. */
static bool keep(struct fabric *fabric, const struct attribute_key *key, struct ml_span image,
		 const uint8_t *mask)
{
	struct stored *stored =
		store_get(fabric, storing_port(key), store_key(fabric, key), key->layout->size);

	if (!stored)
		return false;
	copy_masked(stored_value(stored), image, mask);
	for (size_t i = 0; i < MIN(image.size, stored->size); i++)
		stored_mask(stored).data[i] |= mask[i];
	return true;
}

static bool write_differences(struct fabric *fabric, const struct attribute_key *key,
			      struct ml_span image)
{
	uint8_t differences[ATTRIBUTE_MAX_SIZE] = { 0 }, any = 0;

	attribute_read(fabric, key, ML_SPAN(differences));
	for (size_t i = 0; i < image.size; i++) {
		differences[i] ^= image.data[i];
		any |= differences[i];
	}
	return !any || keep(fabric, key, image, differences);
}

bool attribute_write(struct fabric *fabric, const struct attribute_key *key, struct ml_span image)
{
	struct ml_span resident = resident_image(fabric, key);

	image = ml_slice(image, 0, key->layout->size);
	if (is_forwarding_table(key))
		return route_write_block(fabric, port_node(key->port), key->block, image);
	if (!resident.size)
		return write_differences(fabric, key, image);
	subnet_note_unknown(fabric);
	ml_copy(resident, image);
	return true;
}

static void fill(struct ml_span mask, struct ml_bits field, bool on)
{
	for (size_t i = 0; i < ml_item_count(field); i++) {
		uint32_t at = ml_item(field, i).at;

		for (uint32_t bit = 0; bit < field.width; bit++)
			ml_set(mask, (struct ml_bits){ .at = at + bit, .width = 1 }, on);
	}
}

/* NodeInfo's GUIDs have other homes too. */
static bool override_guid(const struct attribute_key *key, struct ml_bits field,
			  struct ml_span image)
{
	if (!is_smp_attribute(key, ATTR_NodeInfo))
		return false;
	if (ml_same_bits(field, NodeInfo_NodeGUID))
		port_node(key->port)->guid = ml_get(image, field);
	if (!ml_same_bits(field, NodeInfo_PortGUID))
		return false;
	end_port(key->port)->guid = ml_get(image, field);
	return true;
}

bool attribute_override(struct fabric *fabric, const struct attribute_key *key,
			struct ml_bits field, struct ml_span image)
{
	struct ml_span resident = resident_image(fabric, key);
	uint8_t mask[ATTRIBUTE_MAX_SIZE] = { 0 };
	bool kept;

	if (is_forwarding_table(key))
		return attribute_write(fabric, key, image);
	fill(ML_SPAN(mask), field, true);
	kept = override_guid(key, field, image) || keep(fabric, key, image, mask);
	if (kept && resident.size) {
		subnet_note_unknown(fabric);
		copy_masked(resident, image, mask);
	}
	return kept;
}

static struct stored *port_info_overrides(const struct fabric *fabric, const struct port *port)
{
	return store_find(fabric, port, store_key_of(LAYOUT_PortInfo, CLASS_Subn, 0));
}

void port_restore_overrides(const struct fabric *fabric, struct port *port,
			    const struct ml_bits *fields, size_t count)
{
	const struct stored *stored = port_info_overrides(fabric, port);

	if (stored && !count)
		stored_overlay(stored, ML_SPAN(port->info));
	for (size_t i = 0; stored && i < count; i++) {
		if (ml_get(stored_mask(stored), fields[i]))
			port_set(port, fields[i], ml_get(stored_value(stored), fields[i]));
	}
}

void port_forget_overrides(const struct fabric *fabric, struct port *port,
			   const struct ml_bits *fields, size_t count)
{
	const struct stored *stored = port_info_overrides(fabric, port);

	for (size_t i = 0; stored && i < count; i++)
		fill(stored_mask(stored), fields[i], false);
}
