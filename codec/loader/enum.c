// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include <ctype.h>

#include "codec/loader/internal.h"
#include "codec/value.h"

#define MAX_NAMES 4096

static bool is_value_name(const char *name)
{
	for (const char *c = name; *c; c++) {
		if (!isascii(*c) || !isprint(*c) || strchr("|\"\\", *c))
			return false;
	}
	return name[0];
}

static int read_name(struct schema_loader *loader, const struct ml_yaml *node, bool is_bit,
		     struct ml_name *name)
{
	if (!ml_number_parse(node->key, &name->value) || (is_bit && name->value > 63))
		return loader_fail(loader, node, "'%s' is not a %s", node->key,
				   is_bit ? "bit number from 0 to 63" : "number");
	if (ml_yaml_expect(node, ML_YAML_SCALAR, loader->error))
		return -1;
	if (!is_value_name(node->text))
		return loader_fail(loader, node,
				   "'%s' is not a value name: ASCII without '|', '\"' or '\\'",
				   node->text);
	if (is_bit)
		name->value = UINT64_C(1) << name->value;
	name->name = node->text;
	return 0;
}

static int check_unique(struct schema_loader *loader, const struct ml_yaml *node,
			const struct ml_name *name, const struct ml_name *others, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		if (others[i].value == name->value)
			return loader_fail(loader, node, "%s is already named %s", node->key,
					   others[i].name);
		if (strcasecmp(others[i].name, name->name) == 0)
			return loader_fail(loader, node, "two values are named %s", name->name);
	}
	return 0;
}

static int read_names(struct schema_loader *loader, struct item *item, bool is_bits)
{
	const struct ml_yaml *map = ml_yaml_find(item->node, is_bits ? "bits" : "values");
	struct ml_enum *names = &item->names;
	uint16_t *count = is_bits ? &names->bit_count : &names->value_count;
	struct ml_name *list;

	if (!map)
		return 0;
	if (ml_yaml_expect(map, ML_YAML_MAP, loader->error))
		return -1;
	if (!map->count || map->count > MAX_NAMES)
		return loader_fail(loader, map, "%s takes 1 to %d names", map->key, MAX_NAMES);
	list = loader_alloc(loader, map->count, sizeof(*list));
	if (!list)
		return -1;
	*(is_bits ? &names->bits : &names->values) = list;

	for (size_t i = 0; i < map->count; i++, ++*count) {
		const struct ml_yaml *node = &map->items[i];

		if (read_name(loader, node, is_bits, &list[i]) ||
		    check_unique(loader, node, &list[i], names->bits, names->bit_count) ||
		    check_unique(loader, node, &list[i], names->values, names->value_count))
			return -1;
	}
	return 0;
}

int loader_read_enum(struct schema_loader *loader, struct item *item)
{
	static const char *const enum_keys[] = { "enum", "doc", "source", "values", NULL };
	static const char *const flags_keys[] = {
		"flags", "doc", "source", "bits", "values", NULL
	};
	bool is_flags = item->kind == ITEM_FLAGS;

	if (ml_yaml_check_keys(item->node, is_flags ? flags_keys : enum_keys, loader->error) ||
	    loader_require(loader, item->node, is_flags ? "bits" : "values") ||
	    loader_text(loader, item->node, "doc", &item->names.doc) ||
	    read_names(loader, item, true))
		return -1;
	return read_names(loader, item, false);
}
