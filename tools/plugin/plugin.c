// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The plugin is plugin.lua, and then the schema in the tables which that declares. */
#include "tools/plugin/plugin.h"

#include <inttypes.h>
#include <stdio.h>

static const char *const lines[] = {
#include "tools/plugin/plugin.inc"
};

/* A user's names and notes may hold any character. */
static void print_string(const char *before, const char *text, const char *after)
{
	printf("%s\"", before);
	for (; *text; text++) {
		if (*text == '"' || *text == '\\' || (unsigned char)*text < ' ')
			printf("\\%03d", *text);
		else
			putchar(*text);
	}
	printf("\"%s", after);
}

static void print_text(const char *key, const char *text)
{
	if (!text)
		return;
	printf(" %s = ", key);
	print_string("", text, ",");
}

static void print_enum(const struct ml_enum *names)
{
	print_string("enums[", names->name, "] = { values = {");
	for (size_t i = 0; i < names->value_count; i++) {
		printf(" [%" PRIu64 "] = ", names->values[i].value);
		print_string("", names->values[i].name, ",");
	}
	printf(" }, bits = {");
	for (size_t i = 0; i < names->bit_count; i++) {
		printf(" { %d, ", __builtin_ctzll(names->bits[i].value));
		print_string("", names->bits[i].name, " },");
	}
	puts(" } }");
}

static void print_condition(const struct ml_layout *layout, const struct ml_condition *condition)
{
	printf(" selector = %td, negated = %s, ranges = {",
	       condition->selector - layout->fields + 1, condition->negated ? "true" : "false");
	for (size_t i = 0; i < condition->range_count; i++)
		printf(" { %" PRIu64 ", %" PRIu64 " },", condition->ranges[i].first,
		       condition->ranges[i].last);
	printf(" },");
}

static void print_field(const struct ml_layout *layout, const struct ml_field *field)
{
	printf("\t{");
	print_text("name", field->name);
	print_text("type", ml_type_name(field->type));
	printf(" at = %u, width = %u,", field->bits.at, field->bits.width);
	if (field->bits.count)
		printf(" count = %u, stride = %u,", field->bits.count, field->bits.stride);
	if (field->scale.factor)
		printf(" factor = %u, places = %u,", field->scale.factor, field->scale.places);
	print_text("enum", field->names ? field->names->name : NULL);
	print_text("struct", field->layout ? field->layout->name : NULL);
	print_text("variant", field->variant ? layout->variants[field->variant - 1] : NULL);
	print_text("unit", field->unit);
	print_text("doc", field->doc);
	if (field->condition)
		print_condition(layout, field->condition);
	puts(" },");
}

static void print_layout(const struct ml_layout *layout)
{
	print_string("layouts[", layout->name, "] = {");
	printf(" size = %u,", layout->size);
	if (layout->data_at)
		printf(" data_at = %u,", layout->data_at);
	putchar('\n');
	ml_for_each_field(field, layout)
		print_field(layout, field);
	puts("}");
}

static void print_class(const struct ml_class *class)
{
	print_string("classes[", class->name, "] = {");
	printf(" first = %u, last = %u, data_at = %u, rmpp = %s,", class->first_id, class->last_id,
	       class->data_at, class->rmpp ? "true" : "false");
	if (class->oui)
		printf(" oui = %u,", class->oui);
	print_text("methods", class->methods ? class->methods->name : NULL);
	printf("\n\theaders = {");
	for (size_t i = 0; i < class->header_count; i++)
		print_string(" ", class->headers[i]->name, ",");
	puts(" },\n\tattributes = {");
	for (size_t i = 0; i < class->attribute_count; i++) {
		printf("\t\t[%u] = ", class->attributes[i]->id);
		print_string("", class->attributes[i]->name, ",\n");
	}
	puts("\t},\n}");
}

void plugin_write(const struct ml_schema *schema)
{
	for (size_t i = 0; i < ML_COUNT(lines); i++)
		puts(lines[i]);
	for (size_t i = 0; i < schema->enum_count; i++)
		print_enum(schema->enums[i]);
	for (size_t i = 0; i < schema->layout_count; i++)
		print_layout(schema->layouts[i]);
	for (size_t i = 0; i < schema->class_count; i++)
		print_class(schema->classes[i]);
	puts("register()");
}
