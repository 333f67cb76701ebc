// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Management classes, and which attributes each has. */
#include "base/suggest.h"
#include "codec/frame.h"
#include "codec/loader/internal.h"

#define MAX_HEADERS 4

static int read_headers(struct schema_loader *loader, struct item *item)
{
	const struct ml_yaml *list = ml_yaml_find(item->node, "headers");
	size_t count = ml_yaml_length(list);
	const struct ml_layout **headers = loader_alloc(loader, count, sizeof(void *));

	if (!headers)
		return -1;
	if (count > MAX_HEADERS)
		return loader_fail(loader, list, "more than %d headers", MAX_HEADERS);
	for (size_t i = 0; i < count; i++) {
		headers[i] = loader_layout(loader, ml_yaml_item(list, i));
		if (!headers[i])
			return -1;
		if (headers[i]->kind != ML_LAYOUT_HEADER)
			return loader_fail(loader, list, "%s is not a header", headers[i]->name);
	}
	item->class.headers = headers;
	item->class.header_count = count;
	return 0;
}

static int check_ids_are_free(struct schema_loader *loader, const struct item *item)
{
	const struct ml_class *class = &item->class;

	for (size_t i = 0; loader->classes[i] != class; i++) {
		const struct ml_class *other = loader->classes[i];

		if (other->first_id == class->first_id && other->last_id == class->last_id &&
		    other->oui == class->oui)
			return loader_fail(loader, item->node, "%s has the same id as class %s",
					   class->name, other->name);
	}
	return 0;
}

int loader_read_class(struct schema_loader *loader, struct item *item)
{
	static const char *const keys[] = { "class",	"doc",	   "source",  "id",   "oui",
					    "version",	"headers", "data-at", "rmpp", "methods",
					    "statuses", "served",  "needs",   NULL };
	const struct ml_yaml *node = item->node, *rmpp = ml_yaml_find(node, "rmpp");
	struct ml_class *class = &item->class;
	uint64_t oui = 0, version = 1, data_at = 0;
	struct ml_range ids;

	if (ml_yaml_check_keys(node, keys, loader->error) || loader_require(loader, node, "id") ||
	    loader_require(loader, node, "data-at") ||
	    loader_range(loader, ml_yaml_find(node, "id"), UINT8_MAX, &ids) ||
	    loader_text(loader, node, "doc", &class->doc) ||
	    loader_number(loader, node, "oui", 1, 0xffffff, &oui) ||
	    loader_number(loader, node, "version", 0, UINT8_MAX, &version) ||
	    loader_number(loader, node, "data-at", 1, ML_MAD_SIZE - 1, &data_at) ||
	    (rmpp && ml_yaml_bool(rmpp, &class->rmpp, loader->error)) ||
	    loader_enum(loader, node, "methods", &class->methods) ||
	    loader_enum(loader, node, "statuses", &class->statuses) || read_headers(loader, item))
		return -1;
	class->first_id = ids.first;
	class->last_id = ids.last;
	class->oui = oui;
	class->version = version;
	class->data_at = data_at;
	if (!class->methods)
		class->methods = ml_enum_by_name(&loader->schema, "Method");
	return check_ids_are_free(loader, item);
}

/* The list of class number @index, with room for one more. That of a base schema is copied. */
static const struct ml_layout **grow_list(struct schema_loader *loader, size_t index)
{
	struct attribute_list *list = &loader->attribute_lists[index];
	struct ml_class *class = loader->classes[index];

	if (class->attribute_count < list->room)
		return list->attributes;
	list->room = 2 * (size_t) class->attribute_count + 1;
	list->attributes = loader_alloc(loader, list->room, sizeof(void *));
	if (!list->attributes)
		return NULL;
	for (size_t i = 0; i < class->attribute_count; i++)
		list->attributes[i] = class->attributes[i];
	class->attributes = list->attributes;
	return list->attributes;
}

/* Keeps the list sorted. The newcomer takes the place of one with its id. */
static int insert(struct schema_loader *loader, size_t index, const struct ml_layout *attribute)
{
	const struct ml_layout **list = grow_list(loader, index);
	struct ml_class *class = loader->classes[index];
	size_t at = 0;

	if (!list)
		return -1;
	while (at < class->attribute_count && list[at]->id < attribute->id)
		at++;
	if (at == class->attribute_count || list[at]->id != attribute->id) {
		memmove(&list[at + 1], &list[at], (class->attribute_count - at) * sizeof(void *));
		class->attribute_count++;
	}
	list[at] = attribute;
	return 0;
}

static int join(struct schema_loader *loader, const struct item *item, size_t index)
{
	const struct ml_class *class = loader->classes[index];
	const struct ml_layout *attribute = &item->layout;
	const struct ml_layout *holder = ml_attribute_by_id(class, attribute->id);
	unsigned int end = ml_data_at(class, attribute) + attribute->size;

	if (holder && holder != attribute && holder != item->replaced && !holder->common)
		return loader_fail(loader, item->node, "id 0x%04x of class %s is taken by %s%s",
				   attribute->id, class->name, holder->name,
				   holder->size ? "" : "; use that name to give it a layout");
	if (!class->rmpp && end > ML_MAD_SIZE)
		return loader_fail(loader, item->node,
				   "%s overruns a MAD of class %s: it ends at byte %u of %d",
				   attribute->name, class->name, end, ML_MAD_SIZE);
	return insert(loader, index, attribute);
}

static int join_by_name(struct schema_loader *loader, const struct item *item,
			const struct ml_yaml *node)
{
	struct ml_suggestion nearest = { .typed = node->text };

	if (!node->text)
		return ml_yaml_expect(node, ML_YAML_SCALAR, loader->error);
	for (size_t i = 0; i < loader->schema.class_count; i++) {
		if (strcasecmp(loader->classes[i]->name, node->text) == 0)
			return join(loader, item, i);
	}
	for (size_t i = 0; i < loader->schema.class_count; i++)
		ml_suggest(&nearest, loader->classes[i]->name);
	return loader_fail(loader, node, "no class '%s'%s", node->text, nearest.hint);
}

static int succeed_replaced(struct schema_loader *loader, const struct item *item)
{
	const struct ml_layout *old = item->replaced;

	if (old->id != item->layout.id)
		return loader_fail(loader, item->node, "%s is built in with id 0x%04x", old->name,
				   old->id);
	for (size_t i = 0; i < loader->schema.class_count; i++) {
		struct ml_class *class = loader->classes[i];

		if (ml_attribute_by_id(class, old->id) == old && join(loader, item, i))
			return -1;
	}
	return 0;
}

static int make_common(struct schema_loader *loader, struct item *item)
{
	for (size_t i = 0; i < loader->schema.layout_count; i++) {
		const struct ml_layout *other = loader->layouts[i];

		if (other->common && other->id == item->layout.id)
			return loader_fail(loader, item->node, "id 0x%04x is taken by %s",
					   other->id, other->name);
	}
	item->layout.common = true;
	return 0;
}

int loader_join_classes(struct schema_loader *loader, struct item *item)
{
	const struct ml_yaml *list = ml_yaml_find(item->node, "class");

	if (item->replaced && succeed_replaced(loader, item))
		return -1;
	if (list->text && strcasecmp(list->text, "all") == 0)
		return make_common(loader, item);
	if (!ml_yaml_length(list))
		return loader_fail(loader, list, "%s is in no class", item->name);
	for (size_t i = 0; i < ml_yaml_length(list); i++) {
		if (join_by_name(loader, item, ml_yaml_item(list, i)))
			return -1;
	}
	return 0;
}

int loader_add_common_attributes(struct schema_loader *loader)
{
	for (size_t i = 0; i < loader->schema.layout_count; i++) {
		const struct ml_layout *attribute = loader->layouts[i];

		for (size_t j = 0; attribute->common && j < loader->schema.class_count; j++) {
			struct ml_class *class = loader->classes[j];

			if (!ml_attribute_by_id(class, attribute->id) &&
			    insert(loader, j, attribute))
				return -1;
		}
	}
	return 0;
}
