// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/topology/show/settings.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

#include "sim/fabric/capability.h"
#include "sim/fabric/raw_key.h"
#include "sim/fabric/store.h"
#include "sim/fabric/tables.h"
#include "sim/topology/show/writer.h"

/* All members up to the best are written as that one, and any other set as a list. */
static void write_set(FILE *out, const char *key, unsigned int set,
		      const char *(*name_of_member)(unsigned int))
{
	bool is_list = set & (set + 1);
	const char *before = is_list ? "[" : "";

	fprintf(out, ", %s: ", key);
	for (unsigned int member = 0; set >> member; member++) {
		if (is_list ? !(set >> member & 1) : set >> member > 1)
			continue;
		fputs(before, out);
		for (const char *name = name_of_member(member); *name; name++)
			putc(tolower((unsigned char)*name), out);
		before = ", ";
	}
	fputs(is_list ? "]" : "", out);
}

void show_speeds(FILE *out, const char *key, unsigned int speeds)
{
	if (speeds)
		write_set(out, key, speeds, ml_speed_name);
}

void show_widths(FILE *out, const char *key, unsigned int widths)
{
	if (widths)
		write_set(out, key, widths, ml_width_name);
}

static void write_capabilities(const struct fabric *fabric, FILE *out, const struct port *port)
{
	const struct model *model = node_model(fabric, port_node(port));
	const uint8_t *usual =
		end_port(port) == port ? model->end_port_info : model->external_port_info;
	const struct capability *capability = &port->capability;
	unsigned int widths = ml_port_widths(ML_SPAN(port->info), ML_ENABLED) & capability->widths;
	uint64_t mtu = port_get(port, PortInfo_MTUCap);

	if (capability->speeds != model->device.speeds)
		show_speeds(out, "speed", capability->speeds);
	if (capability->widths != model->device.widths)
		show_widths(out, "width", capability->widths);
	if (capability->fec != FEC_AUTO)
		fprintf(out, ", fec: %s", fec_name(capability->fec));
	if (mtu != ml_get(ml_span(usual, SIZEOF_PortInfo), PortInfo_MTUCap) &&
	    ml_value_name(ENUM_MTU, mtu))
		fprintf(out, ", mtu: %s", ml_value_name(ENUM_MTU, mtu));
	if (port_enabled_speeds(port) != capability->speeds)
		show_speeds(out, "enabled-speed", port_enabled_speeds(port));
	if (widths != capability->widths)
		show_widths(out, "enabled-width", widths);
}

/* Brackets would end the map that the key is in. */
static void write_key(FILE *out, const char *key)
{
	fprintf(out, strchr(key, '[') ? ", \"%s\": " : ", %s: ", key);
}

static void write_field(struct fabric *fabric, FILE *out, struct port *port, const char *name,
			const struct raw_key *key)
{
	char value[2 * ATTRIBUTE_MAX_SIZE + 1];
	struct ml_error unused;

	if (raw_key_get(fabric, port, key, value, sizeof(value), &unused))
		return;
	write_key(out, name);
	if (key->path.field->type == ML_STRING) {
		show_string(out, value);
	} else if (key->path.field->type == ML_GID || key->path.field->type == ML_IP) {
		for (const char *group = value; *group; group += 4)
			fprintf(out, "%c%.4s", group == value ? '"' : ':', group);
		putc('"', out);
	} else {
		fputs(value, out);
	}
}

static bool any_bit(struct ml_span mask, struct ml_bits field)
{
	struct ml_span bytes = ml_bytes(mask, field);

	if (field.width <= 64)
		return ml_get(mask, field);
	for (size_t i = 0; i < bytes.size; i++) {
		if (bytes.data[i])
			return true;
	}
	return false;
}

struct overrides {
	struct fabric *fabric;
	FILE *out;
	struct port *port;
	const struct stored *stored;
};

/* A table's index runs on through its blocks. What no raw key can name is left out. */
static void write_overridden(const struct overrides *overrides, const char *prefix,
			     const struct ml_layout *layout, struct ml_span mask, uint32_t block)
{
	ml_for_each_field(field, layout) {
		for (size_t i = 0; i < ml_item_count(field->bits); i++) {
			struct ml_bits item = ml_item(field->bits, i);
			struct ml_error unused;
			struct raw_key key;
			char name[KEY_SIZE];

			if (!any_bit(mask, item))
				continue;
			if (field->bits.count)
				snprintf(name, sizeof(name), "%s.%s[%zu]", prefix,
					 field->handle ?: field->name,
					 (size_t)block * field->bits.count + i);
			else
				snprintf(name, sizeof(name), "%s.%s", prefix,
					 field->handle ?: field->name);
			if (field->layout)
				write_overridden(overrides, name, field->layout,
						 ml_bytes(mask, item), 0);
			else if (raw_key_read(overrides->fabric, name, &key, &unused) == 0 &&
				 key.mgmt_class == overrides->stored->mgmt_class &&
				 key.block == overrides->stored->block)
				write_field(overrides->fabric, overrides->out, overrides->port,
					    name, &key);
		}
	}
}

/* The list is newest first, and a file that is loaded and written again should not change. */
static const struct stored *next_in_order(const struct fabric *fabric, const struct port *port,
					  uint64_t *order)
{
	const struct stored *next = NULL;
	uint64_t after = *order;

	for (const struct stored *stored = fabric_at(fabric, port->stored); stored;
	     stored = fabric_at(fabric, stored->next)) {
		uint64_t rank = (uint64_t)stored->mgmt_class << 48 |
				(uint64_t)stored->layout << 32 | stored->block;

		if (rank > after && (!next || rank < *order)) {
			next = stored;
			*order = rank;
		}
	}
	return next;
}

static void write_stored(const struct overrides *overrides)
{
	const struct stored *stored = overrides->stored;
	const struct ml_layout *layout = overrides->fabric->schema->layouts[stored->layout];
	uint32_t block = stored->block;
	char prefix[KEY_SIZE];

	if (!stored->mgmt_class || layout == LAYOUT_NodeDescription)
		return;
	if (layout == LAYOUT_VLArbitrationTable)
		block -= VL_ARBITRATION_LOW;
	if (!block || raw_key_index_runs_on(layout, stored->mgmt_class)) {
		write_overridden(overrides, layout->name, layout, stored_mask(stored), block);
		return;
	}
	snprintf(prefix, sizeof(prefix), "%s[%" PRIu32 "]", layout->name, block);
	write_overridden(overrides, prefix, layout, stored_mask(stored), 0);
}

static void write_overrides(struct fabric *fabric, FILE *out, struct port *port)
{
	struct overrides overrides = { fabric, out, port, NULL };
	uint64_t order = 0;

	while ((overrides.stored = next_in_order(fabric, port, &order)))
		write_stored(&overrides);
}

void show_port_settings(const struct settings_writer *writer, FILE *out, struct port *port)
{
	write_capabilities(writer->fabric, out, port);
	write_overrides(writer->fabric, out, port);
	show_counters(writer, out, port);
}
