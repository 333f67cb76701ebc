// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* codec/wire.h: a macro for each position, value and table entry. */
#include <ctype.h>
#include <err.h>
#include <inttypes.h>
#include <stdio.h>

#include "base/index.h"
#include "tools/schemagen/schemagen.h"

static struct ml_index defined_names;

/* Starts "#define PREFIXitem_member ". */
static void define(const char *prefix, const char *item, const char *member)
{
	char *name;

	if (asprintf(&name, "%s%s%s%s", prefix, item, member ? "_" : "", member ?: "") < 0)
		errx(1, "out of memory");
	for (char *c = name; *c; c++) {
		if (!isalnum((unsigned char)*c))
			*c = '_';
	}
	if (ml_index_find_name(&defined_names, name))
		errx(1, "%s: two things are called %s in C; rename one, or give a field a handle",
		     item, name);
	if (!ml_index_add_name(&defined_names, name, name))
		errx(1, "out of memory");
	printf("#define %s ", name);
}

static void define_number(const char *prefix, const char *item, const char *member, uint64_t value)
{
	define(prefix, item, member);
	printf("%#" PRIx64 "\n", value);
}

static void declare_enum(const struct ml_enum *names)
{
	printf("\nextern const struct ml_enum ml_enum_%s;\n", names->name);
	define("ENUM_", names->name, NULL);
	printf("(&ml_enum_%s)\n", names->name);
	for (size_t i = 0; i < names->value_count; i++)
		define_number("", names->name, names->values[i].name, names->values[i].value);
	for (size_t i = 0; i < names->bit_count; i++) {
		define("", names->name, names->bits[i].name);
		printf("%#" PRIx64 "U\n", names->bits[i].value);
	}
}

static void declare_layout(const struct ml_layout *layout)
{
	const char *name = layout->name;

	printf("\nextern const struct ml_layout ml_layout_%s;\n", name);
	if (layout->field_count)
		printf("extern const struct ml_field ml_fields_%s[%u];\n", name,
		       layout->field_count);
	define("LAYOUT_", name, NULL);
	printf("(&ml_layout_%s)\n", name);
	define_number("SIZEOF_", name, NULL, layout->size);
	if (layout->kind == ML_LAYOUT_ATTRIBUTE)
		define_number("ATTR_", name, NULL, layout->id);
	if (layout->data_at)
		define_number("DATA_AT_", name, NULL, layout->data_at);
	for (size_t i = 0; i < layout->variant_count; i++)
		define_number("VARIANT_", name, layout->variants[i], i);

	ml_for_each_field(field, layout) {
		struct ml_bits bits = field->bits;

		define("", name, field->handle ?: field->name);
		printf("((struct ml_bits){ %u, %u, %u, %u })\n", bits.at, bits.width, bits.count,
		       bits.stride);
		define("FIELD_", name, field->handle ?: field->name);
		printf("(&ml_fields_%s[%td])\n", name, field - layout->fields);
	}
}

static void declare_class(const struct ml_class *class)
{
	putchar('\n');
	define_number("CLASS_", class->name, NULL, class->first_id);
	define_number("LAST_CLASS_", class->name, NULL, class->last_id);
	define_number("VERSION_", class->name, NULL, class->version);
	define_number("DATA_AT_", class->name, NULL, class->data_at);
	if (class->oui)
		define_number("OUI_", class->name, NULL, class->oui);
}

void write_header(const struct ml_schema *schema)
{
	puts("/* Made by schemagen from schemas/. docs/schemas.md explains the names. */\n"
	     "#ifndef MADLAB_CODEC_WIRE_H\n"
	     "#define MADLAB_CODEC_WIRE_H\n\n"
	     "#include \"codec/schema.h\"\n\n"
	     "/* Apart from the classes, which would link every attribute into the caller. */\n"
	     "extern const uint8_t ml_rmpp_data_offsets[256];");
	for (size_t i = 0; i < schema->enum_count; i++)
		declare_enum(schema->enums[i]);
	for (size_t i = 0; i < schema->layout_count; i++)
		declare_layout(schema->layouts[i]);
	for (size_t i = 0; i < schema->class_count; i++)
		declare_class(schema->classes[i]);
	puts("\n#endif");
}
