/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What the parts of the schema loader share. Functions that return int fail with -1. */
#ifndef MADLAB_CODEC_LOADER_INTERNAL_H
#define MADLAB_CODEC_LOADER_INTERNAL_H

#include "base/arena.h"
#include "base/yaml_tree.h"
#include "codec/schema.h"

enum item_kind {
	ITEM_ENUM,
	ITEM_FLAGS,
	ITEM_STRUCT,
	ITEM_HEADER,
	ITEM_ATTRIBUTE,
	ITEM_CLASS,
	ITEM_KINDS,
};

/* One entry of a file's list. Its name is known before any entry is read further. */
struct item {
	enum item_kind kind;
	const char *name;
	const struct ml_yaml *node;
	const struct ml_layout *replaced; /* the base's attribute that had only an id */
	struct ml_field *fields;
	union {
		struct ml_enum names;
		struct ml_layout layout;
		struct ml_class class;
	};
};

/* The attributes of a class, once the loader has added to them. */
struct attribute_list {
	const struct ml_layout **attributes;
	size_t room;
};

struct schema_loader {
	struct ml_schema schema; /* first, for ml_schema_free() */
	const struct ml_enum **enums;
	const struct ml_layout **layouts;
	struct ml_class **classes;
	struct attribute_list *attribute_lists; /* by class */
	struct item *items;
	size_t item_count;
	struct ml_yaml **files;
	size_t file_count;
	struct ml_arena arena;
	struct ml_error *error;
};

#define loader_fail(loader, node, ...) (ml_yaml_fail(node, (loader)->error, __VA_ARGS__), -1)

/* keys.c: values of a map's keys. A key that is absent leaves the result as it was. */
void *loader_alloc(struct schema_loader *loader, size_t count, size_t size);
int loader_require(struct schema_loader *loader, const struct ml_yaml *map, const char *key);
int loader_text(struct schema_loader *loader, const struct ml_yaml *map, const char *key,
		const char **text);
int loader_identifier(struct schema_loader *loader, const struct ml_yaml *map, const char *key,
		      const char **name);
int loader_number(struct schema_loader *loader, const struct ml_yaml *map, const char *key,
		  uint64_t min, uint64_t max, uint64_t *value);
int loader_range(struct schema_loader *loader, const struct ml_yaml *node, uint64_t max,
		 struct ml_range *range);
int loader_enum(struct schema_loader *loader, const struct ml_yaml *map, const char *key,
		const struct ml_enum **names);
const struct ml_layout *loader_layout(struct schema_loader *loader, const struct ml_yaml *node);

static inline const struct ml_yaml *field_node(const struct item *item,
					       const struct ml_field *field)
{
	return ml_yaml_item(ml_yaml_find(item->node, "fields"), field - item->fields);
}

/* The passes, in the order in which they run over all items. */
int loader_read_enum(struct schema_loader *loader, struct item *item);
int loader_read_layout(struct schema_loader *loader, struct item *item);
int loader_read_class(struct schema_loader *loader, struct item *item);
int loader_read_fields(struct schema_loader *loader, struct item *item);
int loader_read_rules(struct schema_loader *loader, struct item *item);
int loader_check_layout(struct schema_loader *loader, struct item *item);
int loader_join_classes(struct schema_loader *loader, struct item *item);
int loader_read_class_service(struct schema_loader *loader, struct item *item);
int loader_read_service(struct schema_loader *loader, struct item *item);

int loader_add_common_attributes(struct schema_loader *loader);

/* Whether no MAD can hold both fields. */
bool loader_exclusive(const struct ml_field *a, const struct ml_field *b);

#endif
