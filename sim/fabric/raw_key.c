// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/fabric/raw_key.h"

#include <inttypes.h>
#include <stdio.h>

#include "sim/fabric/counters.h"
#include "sim/fabric/tables.h"

static int find_class(struct raw_key *key, struct ml_error *error)
{
	const struct ml_layout *layout = key->path.layout;
	const struct ml_class *class = ml_class_of(&ml_builtin_schema, layout);
	uint8_t id = class ? class->first_id : 0;

	if (layout == LAYOUT_ClassPortInfo)
		id = CLASS_Perf;
	key->mgmt_class = id == CLASS_SubnDirected ? CLASS_Subn : id;
	if ((key->mgmt_class != CLASS_Subn && id != CLASS_Perf && id != CLASS_CC &&
	     id != CLASS_Mlnx) ||
	    layout == LAYOUT_SMInfo || layout == LAYOUT_Notice || layout == LAYOUT_InformInfo)
		return ml_fail(error, "a simulated port does not hold a %s", layout->name);
	return 0;
}

static int pick_element(struct raw_key *key, const char *text, const char *bracket,
			struct ml_error *error)
{
	unsigned int count = key->path.bits.count;
	bool is_table =
		key->mgmt_class == CLASS_Subn && key->path.layout != LAYOUT_SLtoVLMappingTable;
	const char *rest;
	uint64_t index;

	if (!bracket)
		return count ? ml_fail(error, "%s is an array; add an index, as in [0]", text) : 0;
	rest = bracket + 1;
	if (!count || !ml_number_take(&rest, 10, &index) || strcmp(rest, "]") != 0 ||
	    index >= (is_table ? ML_LID_MAX_UNICAST + 1U : count))
		return ml_fail(error, "%s: no such element", text);
	key->block = (uint32_t)(index / count);
	key->index = (unsigned int)(index % count);
	key->path.bits = ml_element(key->path.bits, key->index);
	if (key->path.layout == LAYOUT_VLArbitrationTable)
		key->block += VL_ARBITRATION_LOW;
	return 0;
}

int raw_key_parse(const char *text, struct raw_key *key, struct ml_error *error)
{
	const char *last_part = strrchr(text, '.') ?: text;
	const char *bracket = strchr(last_part, '[');
	char name[256];

	*key = (struct raw_key){ 0 };
	snprintf(name, sizeof(name), "%.*s", (int)(bracket ? bracket - text : INT_MAX), text);
	if (ml_path_parse(&ml_builtin_schema, name, &key->path, error) || find_class(key, error))
		return -1;
	return pick_element(key, text, bracket, error);
}

static bool is_port_info_field(const struct raw_key *key, struct ml_bits field)
{
	return key->path.layout == LAYOUT_PortInfo && key->path.bits.at == field.at;
}

bool raw_key_is_for_end_port(const struct raw_key *key)
{
	const struct ml_bits fields[] = { END_PORT_FIELDS };

	for (size_t i = 0; i < ML_COUNT(fields); i++) {
		if (is_port_info_field(key, fields[i]))
			return true;
	}
	return !attribute_is_per_port(key->path.layout, key->mgmt_class);
}

static int locate(struct port *port, const struct raw_key *key, struct attribute_key *where,
		  struct ml_error *error)
{
	const struct ml_layout *layout = key->path.layout;

	if ((layout == LAYOUT_SwitchInfo || layout == LAYOUT_LinearForwardingTable ||
	     layout == LAYOUT_MulticastForwardingTable) &&
	    !node_is_switch(port_node(port)))
		return ml_fail(error, "only a switch has a %s", layout->name);
	*where = (struct attribute_key){ attribute_is_per_port(layout, key->mgmt_class)
						 ? port
						 : end_port(port),
					 layout, key->mgmt_class, key->block };
	return 0;
}

int raw_key_set(struct fabric *fabric, struct port *port, const struct raw_key *key,
		const char *value, struct ml_error *error)
{
	const struct ml_path *path = &key->path;
	bool counts = key->mgmt_class == CLASS_Perf && is_counter(path->field);
	uint8_t image[ATTRIBUTE_MAX_SIZE] = { 0 };
	struct attribute_key where;
	bool kept;

	if (locate(port, key, &where, error))
		return -1;
	if (!counts)
		attribute_read(fabric, &where, ML_SPAN(image));
	if (ml_path_assign(path, ML_SPAN(image), value, error))
		return -1;
	if (counts)
		kept = counter_set(fabric, port, path->field, key->index,
				   ml_get(ML_SPAN(image), path->bits));
	else
		kept = attribute_override(fabric, &where, path->bits, ML_SPAN(image));
	if (!kept)
		return fabric_fail_no_room(fabric, error);
	if (is_port_info_field(key, PortInfo_LID) || is_port_info_field(key, PortInfo_LMC))
		fabric->header->sweep_due = true;
	return 0;
}

static void format_value(const struct ml_field *field, struct ml_span image, struct ml_bits bits,
			 char *text, size_t size)
{
	struct ml_span bytes = ml_bytes(image, bits);
	bool is_hex = field->names ? field->names->bit_count && bits.width > 8
				   : field->type == ML_HEX || field->type == ML_GUID ||
					     field->type == ML_KEY;

	if (field->type == ML_STRING) {
		snprintf(text, size, "%.*s", (int)bytes.size, (const char *)bytes.data);
	} else if (bits.width > 64) {
		for (size_t i = 0; i < bytes.size && 2 * i + 2 < size; i++)
			snprintf(text + 2 * i, size - 2 * i, "%02x", bytes.data[i]);
	} else if (is_hex) {
		snprintf(text, size, "0x%0*" PRIx64, (bits.width + 3) / 4, ml_get(image, bits));
	} else {
		snprintf(text, size, "%" PRIu64, ml_get(image, bits));
	}
}

int raw_key_get(struct fabric *fabric, struct port *port, const struct raw_key *key, char *text,
		size_t size, struct ml_error *error)
{
	uint8_t image[ATTRIBUTE_MAX_SIZE] = { 0 };
	struct attribute_key where;

	if (locate(port, key, &where, error))
		return -1;
	attribute_read(fabric, &where, ML_SPAN(image));
	format_value(key->path.field, ML_SPAN(image), key->path.bits, text, size);
	return 0;
}
