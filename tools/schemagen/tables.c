// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* codec/wire.c: the tables of codec/schema.h, a symbol each so that the linker can drop them. */
#include <inttypes.h>
#include <stdio.h>

#include "tools/schemagen/schemagen.h"

/* Members that are zero or NULL are left out. */
#define NUMBER(object, member) print_number(#member, (object)->member)
#define TEXT(object, member) print_text(#member, (object)->member)
#define ENUM(object, member) print_enum(#member, (object)->member)
#define SIBLING(object, member, layout) print_sibling(#member, (object)->member, layout)

static void print_quoted(const char *text)
{
	putchar('"');
	for (; *text; text++) {
		if (*text == '"' || *text == '\\')
			putchar('\\');
		putchar(*text);
	}
	putchar('"');
}

static void print_text(const char *member, const char *text)
{
	if (!text)
		return;
	printf(" .%s = ", member);
	print_quoted(text);
	putchar(',');
}

static void print_number(const char *member, uint64_t value)
{
	if (value)
		printf(" .%s = %" PRIu64 "U,", member, value);
}

static void print_enum(const char *member, const struct ml_enum *names)
{
	if (names)
		printf(" .%s = ENUM_%s,", member, names->name);
}

static void print_sibling(const char *member, const struct ml_field *field,
			  const struct ml_layout *layout)
{
	if (field)
		printf(" .%s = &ml_fields_%s[%td],", member, layout->name, field - layout->fields);
}

static void print_names(const char *member, const struct ml_name *names, size_t count)
{
	if (!count)
		return;
	printf("\n\t.%s = (const struct ml_name[]){\n", member);
	for (size_t i = 0; i < count; i++) {
		printf("\t\t{ %#" PRIx64 ", ", names[i].value);
		print_quoted(names[i].name);
		puts(" },");
	}
	printf("\t},");
}

static void define_enum(const struct ml_enum *names)
{
	printf("\nconst struct ml_enum ml_enum_%s = {", names->name);
	TEXT(names, name);
	TEXT(names, doc);
	NUMBER(names, value_count);
	NUMBER(names, bit_count);
	print_names("values", names->values, names->value_count);
	print_names("bits", names->bits, names->bit_count);
	puts("\n};");
}

static void print_condition(const struct ml_condition *condition, const struct ml_layout *layout)
{
	printf(" .condition = &(const struct ml_condition){");
	SIBLING(condition, selector, layout);
	NUMBER(condition, range_count);
	NUMBER(condition, negated);
	printf(" .ranges = (const struct ml_range[]){");
	for (size_t i = 0; i < condition->range_count; i++)
		printf(" { %#" PRIx64 ", %#" PRIx64 " },", condition->ranges[i].first,
		       condition->ranges[i].last);
	printf(" } },");
}

static void print_set_rule(const struct ml_set_rule *rule, const struct ml_layout *layout)
{
	printf(" .set = &(const struct ml_set_rule){ .kind = %u,", rule->kind);
	NUMBER(rule, has_keep);
	NUMBER(rule, has_all);
	NUMBER(rule, has_none);
	NUMBER(rule, keep);
	NUMBER(rule, all);
	NUMBER(rule, none);
	NUMBER(rule, min);
	NUMBER(rule, max);
	SIBLING(rule, within, layout);
	SIBLING(rule, up_to, layout);
	printf(" },");
}

static void print_field(const struct ml_field *field, const struct ml_layout *layout)
{
	printf("\t{");
	TEXT(field, name);
	TEXT(field, doc);
	TEXT(field, unit);
	TEXT(field, handle);
	NUMBER(field, bits.at);
	NUMBER(field, bits.width);
	NUMBER(field, bits.count);
	NUMBER(field, bits.stride);
	NUMBER(field, scale.factor);
	NUMBER(field, scale.places);
	NUMBER(field, type);
	NUMBER(field, match);
	NUMBER(field, component);
	NUMBER(field, select_bit);
	NUMBER(field, variant);
	NUMBER(field, default_value);
	NUMBER(field, valid_mask);
	ENUM(field, names);
	SIBLING(field, valid_if, layout);
	SIBLING(field, select, layout);
	SIBLING(field, limit, layout);
	if (field->layout)
		printf(" .layout = LAYOUT_%s,", field->layout->name);
	if (field->condition)
		print_condition(field->condition, layout);
	if (field->set)
		print_set_rule(field->set, layout);
	puts(" },");
}

static void print_bits(const char *member, struct ml_bits bits)
{
	if (bits.width)
		printf(" .%s = { .at = %u, .width = %u },", member, bits.at, bits.width);
}

static void print_need(const struct ml_need *need)
{
	if (!need->attribute)
		return;
	printf(" .need = { .attribute = LAYOUT_%s,", need->attribute->name);
	TEXT(need, text);
	print_bits("bits", need->bits);
	NUMBER(need, mask);
	printf(" },");
}

static void print_service(const struct ml_service *service)
{
	printf(" .service = { .per = %u,", service->per);
	NUMBER(service, served);
	NUMBER(service, has_defaults);
	NUMBER(service, has_set);
	NUMBER(service, has_counters);
	NUMBER(service, node_types);
	NUMBER(service, block_count);
	print_bits("port_select", service->port_select);
	print_need(&service->need);
	printf(" },");
}

static void define_layout(const struct ml_layout *layout)
{
	if (layout->field_count) {
		printf("\nconst struct ml_field ml_fields_%s[] = {\n", layout->name);
		ml_for_each_field(field, layout)
			print_field(field, layout);
		puts("};");
	}
	printf("\nconst struct ml_layout ml_layout_%s = {", layout->name);
	TEXT(layout, name);
	TEXT(layout, doc);
	TEXT(layout, source);
	NUMBER(layout, kind);
	NUMBER(layout, index);
	NUMBER(layout, id);
	NUMBER(layout, size);
	NUMBER(layout, data_at);
	NUMBER(layout, field_count);
	NUMBER(layout, variant_count);
	NUMBER(layout, common);
	print_service(&layout->service);
	if (layout->field_count)
		printf(" .fields = ml_fields_%s,", layout->name);
	if (layout->variant_count) {
		printf(" .variants = (const char *const[]){ ");
		for (size_t i = 0; i < layout->variant_count; i++) {
			print_quoted(layout->variants[i]);
			printf(", ");
		}
		printf("},");
	}
	puts(" };");
}

static void print_layouts(const char *member, const struct ml_layout *const *layouts, size_t count)
{
	if (!count)
		return;
	printf("\n\t.%s = (const struct ml_layout *const[]){\n", member);
	for (size_t i = 0; i < count; i++)
		printf("\t\tLAYOUT_%s,\n", layouts[i]->name);
	printf("\t},");
}

static void define_class(const struct ml_class *class)
{
	printf("\nstatic const struct ml_class class_%s = {", class->name);
	TEXT(class, name);
	TEXT(class, doc);
	NUMBER(class, first_id);
	NUMBER(class, last_id);
	NUMBER(class, version);
	NUMBER(class, rmpp);
	NUMBER(class, served);
	print_need(&class->need);
	NUMBER(class, oui);
	NUMBER(class, data_at);
	NUMBER(class, header_count);
	NUMBER(class, attribute_count);
	ENUM(class, methods);
	ENUM(class, statuses);
	print_layouts("headers", class->headers, class->header_count);
	print_layouts("attributes", class->attributes, class->attribute_count);
	puts("\n};");
}

static void define_schema(const struct ml_schema *schema)
{
	printf("\nconst struct ml_schema ml_builtin_schema = {");
	NUMBER(schema, enum_count);
	NUMBER(schema, layout_count);
	NUMBER(schema, class_count);
	print_layouts("layouts", schema->layouts, schema->layout_count);
	puts("\n\t.enums = (const struct ml_enum *const[]){");
	for (size_t i = 0; i < schema->enum_count; i++)
		printf("\t\tENUM_%s,\n", schema->enums[i]->name);
	puts("\t},\n\t.classes = (const struct ml_class *const[]){");
	for (size_t i = 0; i < schema->class_count; i++)
		printf("\t\t&class_%s,\n", schema->classes[i]->name);
	puts("\t},\n};");
}

static void define_rmpp_offsets(const struct ml_schema *schema)
{
	puts("\nconst uint8_t ml_rmpp_data_offsets[256] = {");
	for (unsigned int id = 0; id <= UINT8_MAX; id++) {
		const struct ml_class *class = ml_class_by_id(schema, id, 0);

		if (class && class->rmpp)
			printf("\t[%#x] = DATA_AT_%s,\n", id, class->name);
	}
	puts("};");
}

void write_tables(const struct ml_schema *schema)
{
	puts("/* Made by schemagen from schemas/. */\n#include \"codec/wire.h\"");
	for (size_t i = 0; i < schema->enum_count; i++)
		define_enum(schema->enums[i]);
	for (size_t i = 0; i < schema->layout_count; i++)
		define_layout(schema->layouts[i]);
	for (size_t i = 0; i < schema->class_count; i++)
		define_class(schema->classes[i]);
	define_schema(schema);
	define_rmpp_offsets(schema);
}
