// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/topology/show/settings.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

#include "sim/fabric/capability.h"
#include "sim/fabric/counters.h"
#include "sim/fabric/raw_key.h"
#include "sim/fabric/store.h"
#include "sim/fabric/tables.h"
#include "sim/topology/show/writer.h"
#include "sim/topology/twin/counters.h"

#define KEY_SIZE 160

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

void write_speeds(FILE *out, const char *key, unsigned int speeds)
{
	if (speeds)
		write_set(out, key, speeds, ml_speed_name);
}

void write_widths(FILE *out, const char *key, unsigned int widths)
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
		write_speeds(out, "speed", capability->speeds);
	if (capability->widths != model->device.widths)
		write_widths(out, "width", capability->widths);
	if (capability->fec != FEC_AUTO)
		fprintf(out, ", fec: %s", fec_name(capability->fec));
	if (mtu != ml_get(ml_span(usual, SIZEOF_PortInfo), PortInfo_MTUCap) &&
	    ml_value_name(ENUM_MTU, mtu))
		fprintf(out, ", mtu: %s", ml_value_name(ENUM_MTU, mtu));
	if (port_enabled_speeds(port) != capability->speeds)
		write_speeds(out, "enabled-speed", port_enabled_speeds(port));
	if (widths != capability->widths)
		write_widths(out, "enabled-width", widths);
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
		show_quoted(out, ml_span(value, strlen(value)));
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

static void add_counter(struct settings_writer *writer, const struct ml_layout *layout,
			const struct ml_field *field)
{
	struct counter_field *slot = writer->counters, *end = slot + writer->counter_count;

	while (slot < end && strcmp(slot->field->name, field->name) != 0)
		slot++;
	if (slot == end && writer->counter_count < MAX_COUNTER_FIELDS)
		writer->counter_count++;
	else if (slot == end || slot->field->bits.width >= field->bits.width)
		return;
	*slot = (struct counter_field){ layout, field };
}

bool settings_writer_init(struct settings_writer *writer, struct fabric *fabric,
			  const struct survey *survey)
{
	const struct ml_schema *schema = fabric->schema;

	*writer = (struct settings_writer){ .fabric = fabric, .survey = survey };
	for (size_t i = 0; i < schema->layout_count; i++) {
		ml_for_each_field(field, schema->layouts[i]) {
			if (schema->layouts[i]->service.served && is_counter(field))
				add_counter(writer, schema->layouts[i], field);
		}
	}
	for (size_t i = 0; i < writer->counter_count; i++) {
		struct counter_field *counter = &writer->counters[i];

		if (!ml_index_add_name(&writer->by_name, counter->field->name, counter))
			return false;
	}
	return true;
}

void settings_writer_free(struct settings_writer *writer)
{
	ml_index_free(&writer->by_name);
}

static void write_count(FILE *out, const struct counter_field *counter, unsigned int index,
			uint64_t value)
{
	const struct ml_field *field = counter->field;

	value = MIN(value, ml_max(field->bits));
	if (field->bits.count)
		fprintf(out, ", \"%s.%s[%u]\": %" PRIu64, counter->layout->name, field->name, index,
			value);
	else
		fprintf(out, ", %s.%s: %" PRIu64, counter->layout->name, field->name, value);
}

static void write_counter(struct fabric *fabric, FILE *out, const struct port_reading *reading,
			  const struct counter_field *counter)
{
	for (unsigned int i = 0; i < ml_item_count(counter->field->bits); i++) {
		uint64_t value = counter_get_at(fabric, reading, counter->field, i);

		if (value)
			write_count(out, counter, i, value);
	}
}

/* Most of the counters are 0 on every port, and need not be looked at. */
struct counter_choice {
	const struct settings_writer *writer;
	bool is_chosen[MAX_COUNTER_FIELDS];
};

static void choose_counter(void *context, const char *name)
{
	struct counter_choice *choice = context;
	const struct counter_field *counter = ml_index_find_name(&choice->writer->by_name, name);

	if (counter)
		choice->is_chosen[counter - choice->writer->counters] = true;
}

static void write_counters(const struct settings_writer *writer, FILE *out, struct port *port)
{
	struct port_reading reading = counters_take_reading(writer->fabric, port, fabric_now());
	struct counter_choice choice = { .writer = writer };

	counters_visit_names(writer->fabric, port, choose_counter, &choice);
	for (size_t i = 0; i < writer->counter_count; i++) {
		if (choice.is_chosen[i])
			write_counter(writer->fabric, out, &reading, &writer->counters[i]);
	}
}

struct count {
	const struct counter_field *counter;
	unsigned int index;
	uint64_t value;
};

/* In the order of the writer's counters, and the highest value of each first. */
static int compare_counts(const void *first, const void *second)
{
	const struct count *a = first, *b = second;

	return ML_COMPARE(a->counter, b->counter) ?: ML_COMPARE(a->index, b->index) ?: ML_COMPARE(b->value, a->value);
}

static void write_seen_counters(const struct settings_writer *writer, FILE *out,
				const struct port *port)
{
	const struct survey_node *node = survey_find_node(writer->survey, port_node(port)->guid);
	struct twin_counter seen[TWIN_MAX_COUNTERS];
	struct count counts[TWIN_MAX_COUNTERS];
	size_t size = node ? twin_list_counters(&node->ports[port->number], seen) : 0;

	for (size_t i = 0; i < size; i++) {
		counts[i].counter = ml_index_find_name(&writer->by_name, seen[i].field->name);
		counts[i].index = seen[i].index;
		counts[i].value = seen[i].value;
	}
	qsort(counts, size, sizeof(*counts), compare_counts);
	for (const struct count *count = counts; count < counts + size; count++) {
		if (count == counts || count->counter != count[-1].counter ||
		    count->index != count[-1].index)
			write_count(out, count->counter, count->index, count->value);
	}
}

void write_port_settings(const struct settings_writer *writer, FILE *out, struct port *port)
{
	write_capabilities(writer->fabric, out, port);
	write_overrides(writer->fabric, out, port);
	if (writer->survey)
		write_seen_counters(writer, out, port);
	else if (port->counters)
		write_counters(writer, out, port);
}

/* Appends to @key the name of the number at @bits of @layout. */
static bool name_field(char key[KEY_SIZE], const struct ml_layout *layout, struct ml_bits bits)
{
	size_t used = strlen(key);

	ml_for_each_field(field, layout) {
		for (size_t i = 0; i < ml_item_count(field->bits); i++) {
			struct ml_bits item = ml_item(field->bits, i), inner = bits;

			if (bits.at < item.at || bits.at + bits.width > item.at + item.width)
				continue;
			snprintf(key + used, KEY_SIZE - used,
				 field->bits.count ? ".%s[%zu]" : ".%s", field->name, i);
			inner.at -= item.at;
			return !field->layout || name_field(key, field->layout, inner);
		}
	}
	return false;
}

static void write_device_values(FILE *out, const struct ml_device *device, bool external)
{
	const char *before = external ? ", external-ports: {" : ",";

	for (size_t i = 0; i < device->value_count; i++) {
		const struct ml_device_value *value = &device->values[i];
		const struct ml_class *class =
			ml_class_by_id(&ml_builtin_schema, value->mgmt_class, 0);
		const struct ml_layout *layout = ml_attribute_by_id(class, value->attribute);
		char key[KEY_SIZE];

		snprintf(key, sizeof(key), "%s.%s", class->name, layout->name);
		if ((value->scope == ML_EXTERNAL_PORTS) != external ||
		    !name_field(key, layout, value->bits))
			continue;
		fprintf(out, "%s\n    \"%s\": %#" PRIx64, before, key, value->value);
		before = ",";
	}
	if (external && strcmp(before, ",") == 0)
		putc('}', out);
}

static void write_text(FILE *out, const char *key, const char *text)
{
	write_key(out, key);
	show_quoted(out, ml_span(text, strlen(text)));
}

void write_device_settings(FILE *out, const struct ml_device *device)
{
	write_text(out, "title", device->title);
	write_text(out, "driver", device->driver);
	write_text(out, "firmware", device->firmware);
	write_text(out, "board", device->board);
	write_text(out, "hca-type", device->hca_type);
	fprintf(out, ",\n    oui: %#x, pci-vendor: %#x, ids: [", device->oui, device->pci_vendor);
	for (size_t i = 0; i < device->id_count; i++)
		fprintf(out, "%s%#x", i ? ", " : "", device->ids[i]);
	fprintf(out, "], ports: %u, planes: %u, max-inline: %u, ethernet: %s", device->ports,
		device->planes, device->max_inline, device->ethernet ? "true" : "false");
	for (enum ml_limit limit = 0; limit < ML_LIMITS; limit++) {
		if (device->limits[limit] != ml_generic_device(device->node_type)->limits[limit])
			fprintf(out, ", %s: %u", ml_limit_keys[limit].name, device->limits[limit]);
	}
	write_speeds(out, "speed", device->speeds);
	write_widths(out, "width", device->widths);
	write_device_values(out, device, false);
	write_device_values(out, device, true);
}
