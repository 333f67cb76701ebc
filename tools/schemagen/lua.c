// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The end of the Wireshark plugin: the schema, in the tables that plugin.lua declares. */
#include <inttypes.h>
#include <stdio.h>

#include "tools/schemagen/schemagen.h"

static void print_enum(const struct ml_enum *names)
{
	printf("enums[\"%s\"] = { values = {", names->name);
	for (size_t i = 0; i < names->value_count; i++)
		printf(" [%" PRIu64 "] = \"%s\",", names->values[i].value, names->values[i].name);
	printf(" }, bits = {");
	for (size_t i = 0; i < names->bit_count; i++)
		printf(" { %d, \"%s\" },", __builtin_ctzll(names->bits[i].value),
		       names->bits[i].name);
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
	printf("layouts[\"%s\"] = { size = %u,", layout->name, layout->size);
	if (layout->data_at)
		printf(" data_at = %u,", layout->data_at);
	putchar('\n');
	ml_for_each_field(field, layout)
		print_field(layout, field);
	puts("}");
}

static void print_class(const struct ml_class *class)
{
	printf("classes[\"%s\"] = { first = %u, last = %u, data_at = %u, rmpp = %s,", class->name,
	       class->first_id, class->last_id, class->data_at, class->rmpp ? "true" : "false");
	if (class->oui)
		printf(" oui = %u,", class->oui);
	print_text("methods", class->methods ? class->methods->name : NULL);
	printf("\n\theaders = {");
	for (size_t i = 0; i < class->header_count; i++)
		printf(" \"%s\",", class->headers[i]->name);
	puts(" },\n\tattributes = {");
	for (size_t i = 0; i < class->attribute_count; i++)
		printf("\t\t[%u] = \"%s\",\n", class->attributes[i]->id,
		       class->attributes[i]->name);
	puts("\t},\n}");
}

void write_lua(const struct ml_schema *schema)
{
	for (size_t i = 0; i < schema->enum_count; i++)
		print_enum(schema->enums[i]);
	for (size_t i = 0; i < schema->layout_count; i++)
		print_layout(schema->layouts[i]);
	for (size_t i = 0; i < schema->class_count; i++)
		print_class(schema->classes[i]);
	puts("register()");
}
