// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* A user's device, as the `devices` section has it. */
#include <inttypes.h>

#include "sim/topology/show/settings.h"
#include "sim/topology/show/writer.h"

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
	fprintf(out, ", %s: ", key);
	show_string(out, text);
}

void show_device_settings(FILE *out, const struct ml_device *device)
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
	show_speeds(out, "speed", device->speeds);
	show_widths(out, "width", device->widths);
	write_device_values(out, device, false);
	write_device_values(out, device, true);
}
