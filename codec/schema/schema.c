// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "codec/schema.h"

const char *const ml_node_type_words[4] = { NULL, "adapter", "switch", "router" };

static bool is_narrower(const struct ml_class *class, const struct ml_class *than)
{
	if (!class->oui != !than->oui)
		return class->oui;
	return class->last_id - class->first_id < than->last_id - than->first_id;
}

const struct ml_class *ml_class_by_id(const struct ml_schema *schema, uint8_t id, uint32_t oui)
{
	const struct ml_class *best = NULL;

	for (size_t i = 0; i < schema->class_count; i++) {
		const struct ml_class *class = schema->classes[i];

		if (id < class->first_id || id > class->last_id ||
		    (class->oui && class->oui != oui))
			continue;
		if (!best || is_narrower(class, best))
			best = class;
	}
	return best;
}

const struct ml_layout *ml_attribute_by_id(const struct ml_class *class, uint16_t id)
{
	size_t low = 0, high = class ? class->attribute_count : 0;

	while (low < high) {
		size_t middle = (low + high) / 2;
		const struct ml_layout *attribute = class->attributes[middle];

		if (attribute->id == id)
			return attribute;
		if (attribute->id < id)
			low = middle + 1;
		else
			high = middle;
	}
	return NULL;
}

const struct ml_class *ml_class_by_name(const struct ml_schema *schema, const char *name)
{
	for (size_t i = 0; i < schema->class_count; i++) {
		if (strcasecmp(schema->classes[i]->name, name) == 0)
			return schema->classes[i];
	}
	return NULL;
}

const struct ml_layout *ml_layout_by_name(const struct ml_schema *schema, const char *name)
{
	for (size_t i = 0; i < schema->layout_count; i++) {
		if (strcasecmp(schema->layouts[i]->name, name) == 0)
			return schema->layouts[i];
	}
	return NULL;
}

const struct ml_enum *ml_enum_by_name(const struct ml_schema *schema, const char *name)
{
	for (size_t i = 0; i < schema->enum_count; i++) {
		if (strcasecmp(schema->enums[i]->name, name) == 0)
			return schema->enums[i];
	}
	return NULL;
}

const struct ml_field *ml_field_by_name(const struct ml_layout *layout, const char *name)
{
	const struct ml_field *first = NULL;

	ml_for_each_field(field, layout) {
		if (strcasecmp(field->handle ?: field->name, name) == 0)
			return field;
		if (!first && field->handle && strcasecmp(field->name, name) == 0)
			first = field;
	}
	return first;
}

const char *ml_type_name(enum ml_type type)
{
	static const char *const names[] = {
		[ML_UINT] = "uint",	[ML_HEX] = "hex",	[ML_LID] = "lid",
		[ML_GUID] = "guid",	[ML_KEY] = "key",	[ML_GID] = "gid",
		[ML_IP] = "ip",		[ML_STRING] = "string", [ML_BYTES] = "bytes",
		[ML_STRUCT] = "struct", [ML_INT] = "int",
	};

	return names[type];
}

void ml_layout_defaults(const struct ml_layout *layout, struct ml_span image)
{
	ml_for_each_field(field, layout) {
		if ((!field->default_value && !field->layout) || !ml_field_present(field, image, 0))
			continue;
		for (size_t i = 0; i < ml_item_count(field->bits); i++) {
			struct ml_bits item = ml_item(field->bits, i);

			if (field->layout)
				ml_layout_defaults(field->layout, ml_bytes(image, item));
			else
				ml_set(image, item, field->default_value);
		}
	}
}

const struct ml_class *ml_class_of(const struct ml_schema *schema,
				   const struct ml_layout *attribute)
{
	for (size_t i = 0; i < schema->class_count; i++) {
		if (ml_attribute_by_id(schema->classes[i], attribute->id) == attribute)
			return schema->classes[i];
	}
	return NULL;
}

static bool in_ranges(const struct ml_condition *condition, uint64_t value)
{
	for (size_t i = 0; i < condition->range_count; i++) {
		if (value >= condition->ranges[i].first && value <= condition->ranges[i].last)
			return true;
	}
	return false;
}

bool ml_field_present(const struct ml_field *field, struct ml_span image, unsigned int variant)
{
	const struct ml_condition *condition = field->condition;
	const struct ml_field *selector;
	bool holds;

	if (field->variant && field->variant != variant + 1)
		return false;
	if (!condition)
		return true;
	selector = condition->selector;
	holds = ml_field_present(selector, image, variant) &&
		in_ranges(condition, ml_get(image, selector->bits));
	return holds != condition->negated;
}
