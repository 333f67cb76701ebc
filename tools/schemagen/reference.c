// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* docs/attributes.md */
#include <ctype.h>
#include <inttypes.h>

#include "codec/describe.h"
#include "tools/schemagen/schemagen.h"

static void print_link(const char *name)
{
	printf("[%s](#", name);
	for (; *name; name++)
		putchar(tolower((unsigned char)*name));
	putchar(')');
}

static void print_escaped(const char *text)
{
	for (; *text; text++) {
		if (strchr("|<*`", *text))
			putchar('\\');
		putchar(*text);
	}
}

static void print_heading(const char *name, const char *doc)
{
	printf("\n### %s\n\n", name);
	if (doc) {
		print_escaped(doc);
		printf("\n\n");
	}
}

static void print_class(const struct ml_class *class)
{
	const char *comma = "\nAttributes: ";

	print_heading(class->name, class->doc);
	ml_describe_class(stdout, class);
	puts(".");
	for (size_t i = 0; i < class->attribute_count; i++) {
		if (class->attributes[i]->common)
			continue;
		printf("%s`%#06x` ", comma, class->attributes[i]->id);
		print_link(class->attributes[i]->name);
		comma = ",\n";
	}
	if (*comma == ',')
		puts(".");
}

static void print_field(const struct ml_layout *layout, const struct ml_field *field)
{
	char width[32];

	printf("| %u | %s | %s | ", field->bits.at, ml_width_text(width, field->bits), field->name);
	if (field->names || field->layout)
		print_link(ml_type_text(field));
	else
		fputs(ml_type_text(field), stdout);
	printf(" | ");
	print_escaped(field->doc ?: "");
	if (field->doc && ml_has_rules(field))
		printf("; ");
	ml_describe_rules(stdout, layout, field, "; ");
	puts(" |");
}

static void print_layout(const struct ml_schema *schema, const struct ml_layout *layout)
{
	print_heading(layout->name, layout->doc);
	ml_describe_layout(stdout, schema, layout);
	if (layout->source) {
		printf(". Source: ");
		print_escaped(layout->source);
	}
	puts(".");
	if (layout->field_count)
		puts("\n| Bit | Width | Field | Type | Notes |\n|--:|--:|---|---|---|");
	ml_for_each_field(field, layout)
		print_field(layout, field);
}

static void print_layouts(const struct ml_schema *schema, enum ml_layout_kind kind,
			  const char *title)
{
	printf("\n## %s\n", title);
	for (size_t i = 0; i < schema->layout_count; i++) {
		if (schema->layouts[i]->kind == kind)
			print_layout(schema, schema->layouts[i]);
	}
}

static void print_enum(const struct ml_enum *names)
{
	print_heading(names->name, names->doc);
	puts("| Value | Name |\n|--:|---|");
	for (size_t i = 0; i < names->bit_count; i++)
		printf("| bit %d | %s |\n", __builtin_ctzll(names->bits[i].value),
		       names->bits[i].name);
	for (size_t i = 0; i < names->value_count; i++) {
		uint64_t value = names->values[i].value;

		printf("| %" PRIu64, value);
		if (value > 9)
			printf(" (%#" PRIx64 ")", value);
		printf(" | %s |\n", names->values[i].name);
	}
}

void write_reference(const struct ml_schema *schema)
{
	puts("# Attribute reference\n\n"
	     "This page is generated from `schemas/` by `ninja -C build update-reference`.\n"
	     "`madlab explain NAME` prints any entry.\n\n"
	     "A field's position counts bits, with bit 0 the top bit of byte 0. The bits of a flags\n"
	     "value count from the least significant. Bits that no field covers are reserved.\n\n"
	     "[Classes](#classes), [attributes](#attributes), [MAD headers](#mad-headers),\n"
	     "[packet headers and structs](#packet-headers-and-structs), [values](#values).\n\n"
	     "## Classes");
	for (size_t i = 0; i < schema->class_count; i++)
		print_class(schema->classes[i]);
	print_layouts(schema, ML_LAYOUT_ATTRIBUTE, "Attributes");
	print_layouts(schema, ML_LAYOUT_HEADER, "MAD headers");
	print_layouts(schema, ML_LAYOUT_STRUCT, "Packet headers and structs");
	puts("\n## Values");
	for (size_t i = 0; i < schema->enum_count; i++)
		print_enum(schema->enums[i]);
}
