// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* What attributes and classes say about how a simulated device serves them. */
#include <stdio.h>

#include "codec/loader/internal.h"
#include "codec/value.h"

#define MAX_BLOCKS 65536

static int read_served(struct schema_loader *loader, const struct ml_yaml *map, bool *served)
{
	const struct ml_yaml *node = ml_yaml_find(map, "served");

	return node ? ml_yaml_bool(node, served, loader->error) : 0;
}

static int parse_need(const struct ml_schema *schema, const char *text, struct ml_need *need,
		      struct ml_error *error)
{
	const char *flag = strrchr(text, '.');
	struct ml_path path;
	char name[256];

	if (!flag || flag == strchr(text, '.'))
		return ml_fail(error, "needs takes ATTRIBUTE.FIELD.FLAG");
	snprintf(name, sizeof(name), "%.*s", (int)(flag - text), text);
	if (ml_path_parse(schema, name, &path, error))
		return -1;
	if (path.layout->kind != ML_LAYOUT_ATTRIBUTE || !ml_is_number(path.field) ||
	    path.bits.count)
		return ml_fail(error, "%s is not a single number in an attribute", name);
	*need = (struct ml_need){ .attribute = path.layout, .bits = path.bits, .text = text };
	return ml_value_parse(path.field, flag + 1, &need->mask, error);
}

static int read_need(struct schema_loader *loader, const struct ml_yaml *map, struct ml_need *need)
{
	const char *text = NULL;

	if (loader_text(loader, map, "needs", &text))
		return -1;
	if (text && parse_need(&loader->schema, text, need, loader->error))
		return loader_fail(loader, ml_yaml_find(map, "needs"), "%s",
				   loader->error->message);
	return 0;
}

int loader_read_class_service(struct schema_loader *loader, struct item *item)
{
	item->class.served = true;
	if (read_served(loader, item->node, &item->class.served))
		return -1;
	return read_need(loader, item->node, &item->class.need);
}

static int read_node_types(struct schema_loader *loader, const struct ml_yaml *list,
			   struct ml_service *service)
{
	for (size_t i = 0; i < ml_yaml_length(list); i++) {
		int type = ml_yaml_choice(ml_yaml_item(list, i), ml_node_type_words,
					  ML_COUNT(ml_node_type_words), loader->error);

		if (type < 0)
			return -1;
		service->node_types |= 1U << type;
	}
	if (list && !service->node_types)
		return loader_fail(loader, list, "no node type; for that, write served: false");
	return 0;
}

static int read_owner(struct schema_loader *loader, struct item *item)
{
	static const char *const owners[] = {
		[ML_PER_NODE] = "node",
		[ML_PER_END_PORT] = "end-port",
		[ML_PER_PORT] = "port",
	};
	const struct ml_field *select = ml_field_by_name(&item->layout, "PortSelect");
	const struct ml_yaml *per = ml_yaml_find(item->node, "per");
	int owner;

	if (select && (!ml_is_number(select) || select->bits.count))
		select = NULL;
	owner = select ? ML_PER_PORT : ML_PER_NODE;
	if (per)
		owner = ml_yaml_choice(per, owners, ML_COUNT(owners), loader->error);
	if (owner < 0)
		return -1;
	item->layout.service.per = owner;
	if (select && owner == ML_PER_PORT)
		item->layout.service.port_select = select->bits;
	return 0;
}

static void summarize_fields(const struct ml_layout *layout, struct ml_service *service)
{
	ml_for_each_field(field, layout) {
		service->has_defaults |= field->default_value != 0;
		service->has_set |= field->set != NULL;
		service->has_counters |= field->select != NULL;
		if (field->layout)
			summarize_fields(field->layout, service);
	}
}

int loader_read_service(struct schema_loader *loader, struct item *item)
{
	const struct ml_class *class = ml_class_of(&loader->schema, &item->layout);
	struct ml_service *service = &item->layout.service;
	uint64_t blocks = 0;

	service->served = !class || class->served;
	if (read_served(loader, item->node, &service->served) || read_owner(loader, item) ||
	    read_node_types(loader, ml_yaml_find(item->node, "nodes"), service) ||
	    loader_number(loader, item->node, "blocks", 1, MAX_BLOCKS, &blocks))
		return -1;
	service->served &= item->layout.size != 0;
	service->block_count = blocks;
	summarize_fields(&item->layout, service);
	return read_need(loader, item->node, &service->need);
}
