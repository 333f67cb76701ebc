// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/fabric/raw_key.h"

#include <inttypes.h>
#include <stdio.h>
#include <strings.h>

#include "codec/decimal.h"
#include "sim/fabric/counters.h"
#include "sim/fabric/hw_counters.h"
#include "sim/fabric/served.h"
#include "sim/fabric/subnet.h"
#include "sim/fabric/tables.h"

static int fail_not_held(const struct ml_layout *layout, struct ml_error *error)
{
	return ml_fail(error, "a simulated port does not hold a %s", layout->name);
}

static int find_class(const struct ml_schema *schema, struct raw_key *key, struct ml_error *error)
{
	const struct ml_layout *layout = key->path.layout;

	key->class = layout->common ? ml_class_by_id(schema, CLASS_Perf, 0)
				    : ml_class_of(schema, layout);
	if (!key->class || (!key->class->served && !layout->service.served) ||
	    layout == LAYOUT_SMInfo || layout == LAYOUT_Notice || layout == LAYOUT_InformInfo)
		return fail_not_held(layout, error);
	if (layout->size > ATTRIBUTE_MAX_SIZE)
		return ml_fail(error, "%s does not fit one MAD, so no device serves it",
			       layout->name);
	key->mgmt_class = attribute_class_id(key->class);
	return 0;
}

bool raw_key_index_runs_on(const struct ml_layout *layout, uint8_t mgmt_class)
{
	ml_for_each_field(field, layout) {
		if (!field->bits.count || field->layout)
			return false;
	}
	return mgmt_class == CLASS_Subn &&
	       (layout->service.block_count || layout == LAYOUT_VLArbitrationTable);
}

static int pick_element(struct raw_key *key, const char *text, const char *bracket,
			struct ml_error *error)
{
	unsigned int count = key->path.bits.count;
	bool is_table = raw_key_index_runs_on(key->path.layout, key->mgmt_class);
	const char *rest;
	uint64_t index;

	if (!bracket)
		return count ? ml_fail(error, "%s is an array; add an index, as in [0]", text) : 0;
	rest = bracket + 1;
	if (!count || !ml_number_take(&rest, 10, &index) || strcmp(rest, "]") != 0 ||
	    index >= (is_table ? ML_LID_MAX_UNICAST + 1U : count))
		return ml_fail(error, "%s: no such element", text);
	key->block += (uint32_t)(index / count);
	key->index = (unsigned int)(index % count);
	key->path.bits = ml_element(key->path.bits, key->index);
	if (key->path.layout == LAYOUT_VLArbitrationTable)
		key->block += VL_ARBITRATION_LOW;
	return 0;
}

/* Takes the "[N]" out of "Attribute[N].Field". */
static int take_block(char *name, uint32_t *block, struct ml_error *error)
{
	char *bracket = name + strcspn(name, ".[");
	const char *rest = bracket + 1;
	uint64_t number;

	if (*bracket != '[')
		return 0;
	if (!ml_number_take(&rest, 0, &number) || *rest != ']' || number > UINT16_MAX)
		return ml_fail(error, "%s: no such block", name);
	*block = (uint32_t)number;
	rest++;
	memmove(bracket, rest, strlen(rest) + 1);
	return 0;
}

int raw_key_read(const struct fabric *fabric, const char *text, struct raw_key *key,
		 struct ml_error *error)
{
	const char *last_part = strrchr(text, '.') ?: text;
	const char *bracket = strchr(last_part, '[');
	char name[256];

	*key = (struct raw_key){ 0 };
	if (strncasecmp(text, HW_COUNTERS_PREFIX, strlen(HW_COUNTERS_PREFIX)) == 0) {
		key->mgmt_class = CLASS_Perf;
		return hw_counters_find(text + strlen(HW_COUNTERS_PREFIX), &key->path, error);
	}
	snprintf(name, sizeof(name), "%.*s", (int)(bracket ? bracket - text : INT_MAX), text);
	if (take_block(name, &key->block, error) ||
	    ml_path_parse(fabric->schema, name, &key->path, error) ||
	    find_class(fabric->schema, key, error))
		return -1;
	if (key->block && key->block >= key->path.layout->service.block_count)
		return ml_fail(error, "%s: no such block", text);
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
	return key->path.layout->service.per != ML_PER_PORT;
}

bool raw_key_is_counter(const struct raw_key *key)
{
	return key->path.layout == &hw_counters_layout || is_counter(key->path.field);
}

static int locate(const struct fabric *fabric, struct port *port, const struct raw_key *key,
		  struct attribute_key *where, struct ml_error *error)
{
	const struct ml_device *device = node_device(fabric, port_node(port));
	const struct ml_layout *layout = key->path.layout;

	if (layout == &hw_counters_layout &&
	    key->path.field >= layout->fields + hw_counters_count(device))
		return ml_fail(error, "a %s has no " HW_COUNTERS_PREFIX "%s", device->name,
			       key->path.field->name);
	if ((layout == LAYOUT_SwitchInfo || layout == LAYOUT_LinearForwardingTable ||
	     layout == LAYOUT_MulticastForwardingTable) &&
	    !node_is_switch(port_node(port)))
		return ml_fail(error, "only a switch has a %s", layout->name);
	*where = (struct attribute_key){ layout->service.per == ML_PER_PORT ? port : end_port(port),
					 layout, key->mgmt_class, key->block };
	return 0;
}

static int explain_absence(enum absence absence, const char *node, const struct raw_key *key,
			   struct ml_error *error)
{
	const struct ml_layout *layout = key->path.layout;

	switch (absence) {
	case ATTRIBUTE_PRESENT:
		return 0;
	case ABSENT_EVERYWHERE:
		return fail_not_held(layout, error);
	case ABSENT_FOR_SIZE:
		return ml_fail(error, "%s does not fit the data of one MAD, so no device serves it",
			       layout->name);
	case ABSENT_FOR_CLASS_NEED:
	case ABSENT_FOR_NEED:
		return ml_fail(error, "no MAD can read %s on %s, which lacks %s", layout->name,
			       node,
			       absence == ABSENT_FOR_NEED ? layout->service.need.text
							  : key->class->need.text);
	default:
		return ml_fail(error, "%s has no %s for a MAD to read", node, layout->name);
	}
}

int raw_key_check_served(struct fabric *fabric, struct port *port, const struct raw_key *key,
			 struct ml_error *error)
{
	const struct ml_layout *layout = key->path.layout;
	const char *node = node_name(fabric, port_node(port));
	struct attribute_key where;
	enum absence absence;

	if (locate(fabric, port, key, &where, error))
		return -1;
	/* Programs read those in sysfs. */
	if (layout == &hw_counters_layout)
		return 0;
	absence = attribute_absence(fabric, end_port(port), key->class, layout);
	if (attribute_lacks_vl_table(end_port(port), layout))
		absence = ABSENT_FOR_NO_USE;
	if (explain_absence(absence, node, key, error))
		return -1;
	if (!attribute_has_block(fabric, &where))
		return ml_fail(error, "%s of %s ends before block %u, so no MAD can read that",
			       layout->name, node, key->block);
	return 0;
}

int raw_key_check_kept(const struct raw_key *key, struct ml_error *error)
{
	static const struct ml_field *const filled_in[] = {
		FIELD_NodeInfo_LocalPortNum,
		FIELD_PortInfo_LocalPortNum,
		FIELD_PortSamplesControl_PortSelect,
		FIELD_PortSamplesResult_Tag,
		FIELD_PortSamplesResultExtended_Tag,
		FIELD_Timestamp_Timestamp,
		FIELD_CongestionLog_LogType,
		FIELD_CongestionLog_CurrentTimeStamp,
		FIELD_CongestionLog_CACurrentTimeStamp,
		FIELD_ConfigSpaceRecord_Address,
		FIELD_ConfigSpaceRecord_Mask,
	};
	const struct ml_field *field = key->path.field;
	bool kept = !attribute_echoes(key->path.layout, field);

	for (size_t i = 0; i < ML_COUNT(filled_in); i++)
		kept &= field != filled_in[i];
	if (field == FIELD_ConfigSpaceRecord_Data)
		kept = key->path.bits.at == ConfigSpaceRecord_Data.at;
	if (field == FIELD_CongestionControlTable_CCTI_Limit)
		kept = key->block == 0;
	if (kept)
		return 0;
	return ml_fail(error, "each answer fills in %s anew, so no MAD could read the setting",
		       field->name);
}

int raw_key_set(struct fabric *fabric, struct port *port, const struct raw_key *key,
		const char *value, struct ml_error *error)
{
	const struct ml_path *path = &key->path;
	bool counts = raw_key_is_counter(key);
	uint8_t image[ATTRIBUTE_MAX_SIZE] = { 0 };
	struct attribute_key where;
	bool kept;

	if (locate(fabric, port, key, &where, error))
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
		subnet_note_lid(fabric);
	if (!counts)
		fabric->header->traffic_due = true;
	return 0;
}

static void format_value(const struct ml_field *field, struct ml_span image, struct ml_bits bits,
			 char *text, size_t size)
{
	struct ml_span bytes = ml_bytes(image, bits);
	bool is_hex = field->names ? field->names->bit_count && bits.width > 8
				   : field->type == ML_HEX || field->type == ML_GUID ||
					     field->type == ML_KEY;
	char decimal[ML_DECIMAL_MAX];

	if (field->type == ML_STRING) {
		snprintf(text, size, "%.*s", (int)bytes.size, (const char *)bytes.data);
	} else if (ml_is_decimal(field)) {
		snprintf(text, size, "%s", ml_decimal_text(decimal, field, ml_get(image, bits)));
	} else if (!ml_is_number(field)) {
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

	if (locate(fabric, port, key, &where, error))
		return -1;
	if (key->path.layout == &hw_counters_layout)
		ml_set(ML_SPAN(image), key->path.bits,
		       counter_get(fabric, port, key->path.field, 0));
	else
		attribute_read(fabric, &where, ML_SPAN(image));
	format_value(key->path.field, ML_SPAN(image), key->path.bits, text, size);
	return 0;
}
