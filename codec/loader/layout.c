// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Structs, headers and attributes, and what each field says about itself. */
#include "codec/decimal.h"
#include "codec/frame.h"
#include "codec/loader/internal.h"

#define MAX_SIZE (UINT16_MAX / 8) /* the width of an embedded struct must fit struct ml_bits */
#define MAX_FIELDS 2048
#define MAX_VARIANTS 32
#define MAX_SCALED_WIDTH 32

static int read_variants(struct schema_loader *loader, struct item *item)
{
	const struct ml_yaml *list = ml_yaml_find(item->node, "variants");
	size_t count = ml_yaml_length(list);
	const char **variants = loader_alloc(loader, count, sizeof(*variants));

	if (!variants)
		return -1;
	if (count > MAX_VARIANTS)
		return loader_fail(loader, list, "more than %d variants", MAX_VARIANTS);
	for (size_t i = 0; i < count; i++) {
		if (ml_yaml_expect(ml_yaml_item(list, i), ML_YAML_SCALAR, loader->error))
			return -1;
		variants[i] = ml_yaml_item(list, i)->text;
	}
	item->layout.variants = count ? variants : NULL;
	item->layout.variant_count = count;
	return 0;
}

int loader_read_layout(struct schema_loader *loader, struct item *item)
{
	static const char *const keys[][15] = {
		[ML_LAYOUT_STRUCT] = { "struct", "doc", "source", "size", "fields" },
		[ML_LAYOUT_HEADER] = { "header", "doc", "source", "size", "fields" },
		[ML_LAYOUT_ATTRIBUTE] = { "attribute", "doc", "source", "size", "fields", "class",
					  "id", "data-at", "variants", "served", "per", "blocks",
					  "nodes", "needs" },
	};
	const struct ml_yaml *node = item->node;
	struct ml_layout *layout = &item->layout;
	bool is_attribute = item->kind == ITEM_ATTRIBUTE, is_header = item->kind == ITEM_HEADER;
	uint64_t size = 0, id = 0, data_at = 0;

	layout->kind = is_attribute ? ML_LAYOUT_ATTRIBUTE
		       : is_header  ? ML_LAYOUT_HEADER
				    : ML_LAYOUT_STRUCT;
	if (ml_yaml_check_keys(node, keys[layout->kind], loader->error))
		return -1;
	if (is_attribute &&
	    (loader_require(loader, node, "class") || loader_require(loader, node, "id")))
		return -1;
	if ((!is_attribute || ml_yaml_find(node, "fields")) && loader_require(loader, node, "size"))
		return -1;
	if (loader_text(loader, node, "doc", &layout->doc) ||
	    loader_text(loader, node, "source", &layout->source) ||
	    loader_number(loader, node, "size", 1, is_header ? ML_MAD_SIZE : MAX_SIZE, &size) ||
	    loader_number(loader, node, "id", 0, UINT16_MAX, &id) ||
	    loader_number(loader, node, "data-at", 1, ML_MAD_SIZE - 1, &data_at))
		return -1;
	layout->size = size;
	layout->id = id;
	layout->data_at = data_at;
	return read_variants(loader, item);
}

static int read_struct_type(struct schema_loader *loader, const struct ml_yaml *node,
			    struct ml_field *field)
{
	field->type = ML_STRUCT;
	field->layout = loader_layout(loader, node);
	if (!field->layout)
		return -1;
	if (!field->layout->size)
		return loader_fail(loader, node, "%s has no layout to embed", field->layout->name);
	return 0;
}

static int read_type(struct schema_loader *loader, const struct ml_yaml *node,
		     struct ml_field *field)
{
	const struct ml_yaml *type = ml_yaml_find(node, "type");
	const struct ml_yaml *embedded = ml_yaml_find(node, "struct");
	bool has_enum = ml_yaml_find(node, "enum"), has_flags = ml_yaml_find(node, "flags");
	const char *names[ML_STRUCT];

	if (has_enum + has_flags + !!embedded > 1 || (type && embedded))
		return loader_fail(loader, node, "%s has more than one type", field->name);
	if (embedded)
		return read_struct_type(loader, embedded, field);
	field->type = has_flags ? ML_HEX : ML_UINT;
	if (type) {
		int choice;

		for (enum ml_type i = 0; i < ML_STRUCT; i++)
			names[i] = ml_type_name(i);
		choice = ml_yaml_choice(type, names, ML_COUNT(names), loader->error);
		if (choice < 0)
			return -1;
		field->type = choice;
	}
	if ((has_enum || has_flags) && !ml_is_number(field))
		return loader_fail(loader, node, "%s is not a number, so its values have no names",
				   field->name);
	return loader_enum(loader, node, has_flags ? "flags" : "enum", &field->names);
}

static const char *position_fault(const struct ml_field *field)
{
	struct ml_bits bits = field->bits;

	if (bits.count && bits.stride < bits.width)
		return "has a stride below its width";
	if (ml_is_number(field))
		return bits.width > 64 ? "is a number of more than 64 bits; use type: bytes" : NULL;
	if (bits.at % 8 || bits.width % 8 || bits.stride % 8)
		return "must lie on byte boundaries";
	if ((field->type == ML_GID || field->type == ML_IP) && bits.width != ML_GID_SIZE * 8)
		return "must have 128 bits";
	if (field->layout && bits.width != field->layout->size * 8)
		return "differs in width from its struct";
	return NULL;
}

static int read_position(struct schema_loader *loader, const struct ml_yaml *node,
			 const struct ml_layout *layout, struct ml_field *field)
{
	uint64_t at = 0, width = field->layout ? field->layout->size * 8 : 0, count = 0, stride = 0;

	if (loader_require(loader, node, "at") ||
	    (!width && loader_require(loader, node, "bits")) ||
	    (ml_yaml_find(node, "stride") && loader_require(loader, node, "count")) ||
	    loader_number(loader, node, "at", 0, INT32_MAX, &at) ||
	    loader_number(loader, node, "bits", 1, UINT16_MAX, &width) ||
	    loader_number(loader, node, "count", 1, UINT16_MAX, &count) ||
	    loader_number(loader, node, "stride", 1, UINT16_MAX, &stride))
		return -1;
	field->bits = (struct ml_bits){ at, width, count, count && !stride ? width : stride };
	if (at + ml_extent(field->bits) > (size_t)layout->size * 8)
		return loader_fail(loader, node, "%s overruns %s: it ends at bit %zu of %u",
				   field->name, layout->name, (size_t)at + ml_extent(field->bits),
				   layout->size * 8U);
	if (position_fault(field))
		return loader_fail(loader, node, "%s %s", field->name, position_fault(field));
	return 0;
}

static int read_scale(struct schema_loader *loader, const struct ml_yaml *node,
		      struct ml_field *field)
{
	const struct ml_yaml *scale = ml_yaml_find(node, "scale");

	if (ml_is_decimal(field) && field->names)
		return loader_fail(loader, node, "%s has a sign, so its values have no names",
				   field->name);
	if (!scale)
		return 0;
	if ((field->type != ML_UINT && field->type != ML_INT) || field->names ||
	    field->bits.width > MAX_SCALED_WIDTH)
		return loader_fail(loader, scale,
				   "a scale is for a uint or int of up to %d bits, without names",
				   MAX_SCALED_WIDTH);
	if (!scale->text || !ml_scale_parse(scale->text, &field->scale))
		return loader_fail(loader, scale,
				   "a scale is a number above 0 such as 0.125, of up to 9 digits");
	return 0;
}

static int read_variant(struct schema_loader *loader, const struct ml_yaml *node,
			const struct ml_layout *layout, struct ml_field *field)
{
	const struct ml_yaml *variant = ml_yaml_find(node, "variant");
	int choice;

	if (!variant)
		return 0;
	choice = ml_yaml_choice(variant, layout->variants, layout->variant_count, loader->error);
	field->variant = choice + 1;
	return choice < 0 ? -1 : 0;
}

static int read_component(struct schema_loader *loader, const struct ml_yaml *node,
			  struct ml_field *field)
{
	static const char *const matches[] = { "equal", "mask", "ignore" };
	const struct ml_yaml *match = ml_yaml_find(node, "match");
	uint64_t component = 0;
	int choice = 0;

	if (!ml_yaml_find(node, "component"))
		return match ? loader_require(loader, node, "component") : 0;
	if (match)
		choice = ml_yaml_choice(match, matches, ML_COUNT(matches), loader->error);
	if (choice < 0 || loader_number(loader, node, "component", 0, 63, &component))
		return -1;
	field->component = component;
	field->match = ML_MATCH_EQUAL + choice;
	return 0;
}

static int read_field(struct schema_loader *loader, const struct ml_yaml *node,
		      const struct ml_layout *layout, struct ml_field *field)
{
	static const char *const keys[] = {
		"name",	  "at",	  "bits",    "type",	  "enum",   "flags",   "struct", "count",
		"stride", "unit", "default", "when",	  "unless", "variant", "handle", "valid-if",
		"limit",  "set",  "select",  "component", "match",  "doc",     "scale",	 NULL,
	};

	if (ml_yaml_check_keys(node, keys, loader->error) || loader_require(loader, node, "name") ||
	    loader_identifier(loader, node, "name", &field->name) ||
	    loader_identifier(loader, node, "handle", &field->handle) ||
	    loader_text(loader, node, "doc", &field->doc) ||
	    loader_text(loader, node, "unit", &field->unit) || read_type(loader, node, field) ||
	    read_position(loader, node, layout, field) || read_scale(loader, node, field) ||
	    read_variant(loader, node, layout, field))
		return -1;
	return read_component(loader, node, field);
}

int loader_read_fields(struct schema_loader *loader, struct item *item)
{
	const struct ml_yaml *list = ml_yaml_find(item->node, "fields");

	if (!list)
		return 0;
	if (ml_yaml_expect(list, ML_YAML_LIST, loader->error))
		return -1;
	if (list->count > MAX_FIELDS)
		return loader_fail(loader, list, "more than %d fields", MAX_FIELDS);
	item->fields = loader_alloc(loader, list->count, sizeof(*item->fields));
	if (!item->fields)
		return -1;
	item->layout.fields = item->fields;
	item->layout.field_count = list->count;
	for (size_t i = 0; i < list->count; i++) {
		if (read_field(loader, &list->items[i], &item->layout, &item->fields[i]))
			return -1;
	}
	return 0;
}
