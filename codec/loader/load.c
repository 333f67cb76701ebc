// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Reads the files, names their items, and runs the passes over them. */
#include <stdlib.h>

#include "base/suggest.h"
#include "codec/loader.h"
#include "codec/loader/internal.h"

#define MAX_ITEMS 10000

#define KIND(kind) (1U << (kind))
#define ENUMS (KIND(ITEM_ENUM) | KIND(ITEM_FLAGS))
#define LAYOUTS (KIND(ITEM_STRUCT) | KIND(ITEM_HEADER) | KIND(ITEM_ATTRIBUTE))

/* Each pass may rely on what the earlier ones did for all items, so order in files is free. */
static const struct pass {
	unsigned int kinds;
	int (*run)(struct schema_loader *loader, struct item *item);
} passes[] = {
	{ ENUMS, loader_read_enum },
	{ LAYOUTS, loader_read_layout },
	{ KIND(ITEM_CLASS), loader_read_class },
	{ LAYOUTS, loader_read_fields },
	{ LAYOUTS, loader_read_rules },
	{ LAYOUTS, loader_check_layout },
	{ KIND(ITEM_ATTRIBUTE), loader_join_classes },
	{ KIND(ITEM_CLASS), loader_read_class_service },
	{ KIND(ITEM_ATTRIBUTE), loader_read_service },
};

static const char *const kind_keys[ITEM_KINDS] = {
	[ITEM_ENUM] = "enum",	  [ITEM_FLAGS] = "flags",	  [ITEM_STRUCT] = "struct",
	[ITEM_HEADER] = "header", [ITEM_ATTRIBUTE] = "attribute", [ITEM_CLASS] = "class",
};

static int read_files(struct schema_loader *loader, const char *const *paths, size_t count)
{
	size_t items = 0;

	loader->files = loader_alloc(loader, count, sizeof(struct ml_yaml *));
	if (!loader->files)
		return -1;
	for (size_t i = 0; i < count; i++) {
		struct ml_yaml *root = ml_yaml_load(paths[i], loader->error);

		if (!root)
			return -1;
		loader->files[loader->file_count++] = root;
		if (!ml_yaml_is_empty(root) && ml_yaml_expect(root, ML_YAML_LIST, loader->error))
			return -1;
		items += root->count;
		if (items > MAX_ITEMS)
			return loader_fail(loader, root, "more than %d items", MAX_ITEMS);
	}
	return (int)items;
}

/* Classes are copied, because new attributes may join them. */
static int start_from(struct schema_loader *loader, const struct ml_schema *base, size_t new_items)
{
	struct ml_class *classes = loader_alloc(loader, base->class_count, sizeof(*classes));

	loader->items = loader_alloc(loader, new_items, sizeof(*loader->items));
	loader->enums = loader_alloc(loader, base->enum_count + new_items, sizeof(void *));
	loader->layouts = loader_alloc(loader, base->layout_count + new_items, sizeof(void *));
	loader->classes = loader_alloc(loader, base->class_count + new_items, sizeof(void *));
	loader->attribute_lists = loader_alloc(loader, base->class_count + new_items,
					       sizeof(*loader->attribute_lists));
	if (!classes || !loader->attribute_lists || !loader->items || !loader->enums ||
	    !loader->layouts || !loader->classes)
		return -1;

	for (size_t i = 0; i < base->enum_count; i++)
		loader->enums[i] = base->enums[i];
	for (size_t i = 0; i < base->layout_count; i++)
		loader->layouts[i] = base->layouts[i];
	for (size_t i = 0; i < base->class_count; i++) {
		classes[i] = *base->classes[i];
		loader->classes[i] = &classes[i];
	}
	loader->schema = *base;
	loader->schema.enums = loader->enums;
	loader->schema.layouts = loader->layouts;
	loader->schema.classes = (const struct ml_class *const *)loader->classes;
	return 0;
}

static int find_kind(struct schema_loader *loader, struct item *item)
{
	const struct ml_yaml *node = item->node;
	struct ml_suggestion nearest = { .typed = node->count ? node->items[0].key : "" };

	for (item->kind = 0; item->kind < ITEM_KINDS; item->kind++) {
		/* An attribute has a class key too. */
		if (ml_yaml_find(node, kind_keys[item->kind]) &&
		    (item->kind != ITEM_CLASS || !ml_yaml_find(node, "fields")))
			return 0;
		ml_suggest(&nearest, kind_keys[item->kind]);
	}
	return loader_fail(loader, node,
			   "expected enum, flags, struct, header, attribute or class, found '%s'%s",
			   nearest.typed, nearest.hint);
}

static int claim_name(struct schema_loader *loader, struct item *item)
{
	const struct ml_schema *schema = &loader->schema;
	const struct ml_layout *old = ml_layout_by_name(schema, item->name);

	for (const struct item *other = loader->items; other < item; other++) {
		if (strcasecmp(other->name, item->name) == 0)
			return loader_fail(loader, item->node, "%s is already defined at %s:%u",
					   item->name, other->node->file, other->node->line);
	}
	if (old && !old->size && item->kind == ITEM_ATTRIBUTE)
		item->replaced = old;
	else if (old || ml_enum_by_name(schema, item->name) || ml_class_by_name(schema, item->name))
		return loader_fail(loader, item->node, "%s is built in; choose another name",
				   item->name);
	return 0;
}

static int declare(struct schema_loader *loader, const struct ml_yaml *node)
{
	struct item *item = &loader->items[loader->item_count++];
	struct ml_schema *schema = &loader->schema;

	item->node = node;
	if (ml_yaml_expect(node, ML_YAML_MAP, loader->error) || find_kind(loader, item) ||
	    loader_identifier(loader, node, kind_keys[item->kind], &item->name) ||
	    claim_name(loader, item))
		return -1;

	if (item->kind == ITEM_CLASS) {
		item->class.name = item->name;
		loader->classes[schema->class_count++] = &item->class;
	} else if (KIND(item->kind) & ENUMS) {
		item->names.name = item->name;
		loader->enums[schema->enum_count++] = &item->names;
	} else {
		item->layout.name = item->name;
		item->layout.index =
			item->replaced ? item->replaced->index : schema->layout_count++;
		loader->layouts[item->layout.index] = &item->layout;
	}
	return 0;
}

static int load(struct schema_loader *loader, const struct ml_schema *base,
		const char *const *paths, size_t count)
{
	int items = read_files(loader, paths, count);

	if (items < 0 || start_from(loader, base, items))
		return -1;
	for (size_t i = 0; i < loader->file_count; i++) {
		for (size_t j = 0; j < loader->files[i]->count; j++) {
			if (declare(loader, &loader->files[i]->items[j]))
				return -1;
		}
	}
	for (const struct pass *pass = passes; pass < passes + ML_COUNT(passes); pass++) {
		for (size_t i = 0; i < loader->item_count; i++) {
			struct item *item = &loader->items[i];

			if ((KIND(item->kind) & pass->kinds) && pass->run(loader, item))
				return -1;
		}
	}
	return loader_add_common_attributes(loader);
}

const struct ml_schema *ml_schema_load(const struct ml_schema *base, const char *const *paths,
				       size_t count, struct ml_error *error)
{
	static const struct ml_schema empty;
	struct schema_loader *loader = calloc(1, sizeof(*loader));

	if (!loader) {
		ml_fail(error, "out of memory for the schema");
		return NULL;
	}
	loader->error = error;
	if (load(loader, base ?: &empty, paths, count)) {
		ml_schema_free(&loader->schema);
		return NULL;
	}
	return &loader->schema;
}

void ml_schema_free(const struct ml_schema *schema)
{
	struct schema_loader *loader = (struct schema_loader *)schema;

	if (!loader)
		return;
	for (size_t i = 0; i < loader->file_count; i++)
		ml_yaml_free(loader->files[i]);
	ml_arena_free(&loader->arena);
	free(loader);
}
