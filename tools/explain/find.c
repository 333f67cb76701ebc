// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Finds what a name stands for. */
#include <ctype.h>
#include <stdio.h>
#include <strings.h>

#include "base/suggest.h"
#include "dissect/words/fields.h"
#include "tools/explain/explain.h"

#define PATH_TEXT_MAX 1024

typedef void name_visitor(void *context, const char *name);

static void visit_item_names(const struct ml_schema *schema, name_visitor *visit, void *context)
{
	for (size_t i = 0; i < schema->layout_count; i++)
		visit(context, schema->layouts[i]->name);
	for (size_t i = 0; i < schema->class_count; i++)
		visit(context, schema->classes[i]->name);
	for (size_t i = 0; i < schema->enum_count; i++)
		visit(context, schema->enums[i]->name);
	for (size_t i = 0; i < ml_device_count; i++)
		visit(context, ml_devices[i].name);
}

static void print_name(void *out, const char *name)
{
	fprintf(out, "%s\n", name);
}

void explain_list_names(const struct ml_schema *schema)
{
	visit_item_names(schema, print_name, stdout);
	for (size_t i = 0; i < schema->layout_count; i++) {
		ml_for_each_field(field, schema->layouts[i])
			printf("%s.%s\n", schema->layouts[i]->name, field->handle ?: field->name);
	}
}

static void offer_name(void *nearest, const char *name)
{
	ml_suggest(nearest, name);
}

static int unknown_name(const struct ml_schema *schema, const char *name, struct ml_error *error)
{
	struct ml_suggestion nearest = { .typed = name };

	visit_item_names(schema, offer_name, &nearest);
	for (size_t i = 0; i < schema->layout_count; i++) {
		ml_for_each_field(field, schema->layouts[i])
			ml_suggest(&nearest, field->name);
	}
	return ml_fail(error, "no attribute, field, class, enum or device '%s'%s", name,
		       nearest.hint);
}

static int decode_value(const struct ml_schema *schema, const char *name,
			const struct ml_field *field, const char *text, struct ml_error *error)
{
	uint64_t value;

	if (!ml_is_number(field))
		return ml_fail(error, "%s is not a number, so its value needs no decoding", name);
	if (field_parse_value(schema, field, text, &value, error))
		return -1;
	explain_value(schema, name, field, value);
	return 0;
}

/* @value is the text after '=', or NULL. */
static int explain_path(const struct ml_schema *schema, const char *text, const char *value,
			struct ml_error *error)
{
	const char *last = strrchr(text, '.');
	char name[PATH_TEXT_MAX];
	struct ml_path path;

	if (ml_path_parse(schema, text, &path, error))
		return -1;
	snprintf(name, sizeof(name), "%s%.*s.%s%s", path.layout->name,
		 (int)(last - strchr(text, '.')), strchr(text, '.'), path.field->name,
		 strchrnul(last, '['));
	if (value)
		return decode_value(schema, name, path.field, value, error);
	explain_field(name, &path);
	return 0;
}

/* Explains the field @name of each layout that has one. Returns how many did, or -1. */
static int explain_bare_field(const struct ml_schema *schema, const char *name, const char *value,
			      struct ml_error *error)
{
	char text[PATH_TEXT_MAX];
	int found = 0, explained = 0;

	for (size_t i = 0; i < schema->layout_count; i++) {
		if (!ml_field_by_name(schema->layouts[i], name))
			continue;
		snprintf(text, sizeof(text), "%s.%s", schema->layouts[i]->name, name);
		found++;
		explained += explain_path(schema, text, value, error) == 0;
	}
	return found && !explained ? -1 : explained;
}

static int explain_value_name(const struct ml_schema *schema, const char *text)
{
	int found = 0;

	for (size_t i = 0; i < schema->enum_count; i++) {
		const struct ml_field field = { .names = schema->enums[i] };
		const struct ml_name *name;

		for (size_t j = 0; (name = ml_nth_name(field.names, j)); j++) {
			if (strcasecmp(name->name, text) != 0)
				continue;
			explain_value(schema, field.names->name, &field, name->value);
			found++;
		}
	}
	return found;
}

static bool explain_item(const struct ml_schema *schema, const char *name)
{
	const struct ml_layout *layout = ml_layout_by_name(schema, name);
	const struct ml_class *class = ml_class_by_name(schema, name);
	const struct ml_enum *names = ml_enum_by_name(schema, name);
	const struct ml_device *device = ml_device_by_name(name);
	uint64_t id;

	if (layout)
		explain_layout(schema, layout);
	else if (class)
		explain_class(class);
	else if (names)
		explain_enum(schema, names);
	else if (device)
		explain_device(device);
	else
		return ml_number_parse(name, &id) && explain_attribute_id(schema, id);
	return true;
}

static int explain_name(const struct ml_schema *schema, const char *name, const char *value,
			struct ml_error *error)
{
	const struct ml_enum *names = ml_enum_by_name(schema, name);
	int fields;

	if (!value && explain_item(schema, name))
		return 0;
	if (names && value) {
		const struct ml_field any = { .name = names->name,
					      .bits.width = 64,
					      .names = names };

		return decode_value(schema, names->name, &any, value, error);
	}
	fields = explain_bare_field(schema, name, value, error);
	if (fields)
		return fields < 0 ? -1 : 0;
	if (!value && explain_value_name(schema, name))
		return 0;
	if (strchr(name, '.') || ml_layout_by_name(schema, name))
		return explain_path(schema, name, value, error);
	return unknown_name(schema, name, error);
}

int explain(const struct ml_schema *schema, char *text, struct ml_error *error)
{
	char *end = strchr(text, '=');
	const char *value;

	if (!end)
		return explain_name(schema, text, NULL, error);
	value = end + strspn(end, "= \t");
	while (end > text && isblank((unsigned char)end[-1]))
		end--;
	*end = '\0';
	return explain_name(schema, text, value, error);
}
