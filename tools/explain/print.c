// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include <inttypes.h>
#include <sys/param.h>

#include "base/plural.h"
#include "codec/decimal.h"
#include "codec/describe.h"
#include "codec/link.h"
#include "codec/mad.h"
#include "tools/explain/explain.h"

#define LINE_WIDTH 80

/* Adds @word to an indented, wrapped list. @column starts as 0. */
static void print_word(const char *word, size_t *column)
{
	if (*column && *column + 1 + strlen(word) > LINE_WIDTH) {
		putchar('\n');
		*column = 0;
	}
	*column += printf(*column ? " %s" : "  %s", word);
}

static void print_layout_names(const struct ml_schema *schema, const char *title,
			       enum ml_layout_kind kind)
{
	size_t column = 0;

	puts(title);
	for (size_t i = 0; i < schema->layout_count; i++) {
		const struct ml_layout *layout = schema->layouts[i];

		if (layout->kind == kind && (kind != ML_LAYOUT_ATTRIBUTE || layout->common))
			print_word(layout->name, &column);
	}
	putchar('\n');
}

void explain_overview(const struct ml_schema *schema)
{
	size_t column;

	for (size_t i = 0; i < schema->class_count; i++) {
		const struct ml_class *class = schema->classes[i];

		printf("Class %s (0x%02x)\n", class->name, class->first_id);
		column = 0;
		for (size_t j = 0; j < class->attribute_count; j++) {
			if (!class->attributes[j]->common)
				print_word(class->attributes[j]->name, &column);
		}
		if (column)
			putchar('\n');
	}
	print_layout_names(schema, "Every class", ML_LAYOUT_ATTRIBUTE);
	print_layout_names(schema, "MAD headers", ML_LAYOUT_HEADER);
	print_layout_names(schema, "Packet headers and structs", ML_LAYOUT_STRUCT);
	puts("Devices");
	column = 0;
	for (size_t i = 0; i < ml_device_count; i++)
		print_word(ml_devices[i].name, &column);
	putchar('\n');
}

static void print_title(const char *name, const char *doc)
{
	printf("%s%s%s\n", name, doc ? ": " : "", doc ?: "");
}

/* Leaves out the values above @max. */
static void print_names(const struct ml_enum *names, uint64_t max)
{
	for (size_t i = 0; i < names->bit_count; i++) {
		const struct ml_name *bit = &names->bits[i];

		if (bit->value <= max)
			printf("  bit %-3d %#-11" PRIx64 " %s\n", __builtin_ctzll(bit->value),
			       bit->value, bit->name);
	}
	for (size_t i = 0; i < names->value_count; i++) {
		const struct ml_name *name = &names->values[i];

		if (name->value <= max)
			printf("  %-7" PRIu64 " 0x%-9" PRIx64 " %s\n", name->value, name->value,
			       name->name);
	}
}

void explain_class(const struct ml_class *class)
{
	print_title(class->name, class->doc);
	ml_describe_class(stdout, class);
	puts("\n\nAttributes:");
	for (size_t i = 0; i < class->attribute_count; i++)
		printf("  0x%04x  %s\n", class->attributes[i]->id, class->attributes[i]->name);
	if (class->methods) {
		puts("\nMethods:");
		print_names(class->methods, UINT64_MAX);
	}
	if (class->statuses) {
		puts("\nThe high byte of the status:");
		print_names(class->statuses, UINT64_MAX);
	}
}

static void print_row(const struct ml_layout *layout, const struct ml_field *field, int name_width,
		      int type_width)
{
	bool has_notes = field->doc || ml_has_rules(field);
	char width[32];

	printf("%4u %5u %8s  %-*s  %-*s", field->bits.at / 8, field->bits.at,
	       ml_width_text(width, field->bits), name_width, field->name,
	       has_notes ? type_width + 2 : 0, ml_type_text(field));
	if (field->doc)
		printf("%s%s", field->doc, ml_has_rules(field) ? "; " : "");
	ml_describe_rules(stdout, layout, field, "; ");
	putchar('\n');
}

void explain_layout(const struct ml_schema *schema, const struct ml_layout *layout)
{
	int name_width = (int)strlen("Field"), type_width = (int)strlen("Type");

	print_title(layout->name, layout->doc);
	ml_describe_layout(stdout, schema, layout);
	putchar('\n');
	if (layout->source)
		printf("Source: %s\n", layout->source);
	if (!layout->field_count)
		return;

	ml_for_each_field(field, layout) {
		name_width = MAX(name_width, (int)strlen(field->name));
		type_width = MAX(type_width, (int)strlen(ml_type_text(field)));
	}
	printf("\nByte   Bit    Width  %-*s  %-*s  Notes\n", name_width, "Field", type_width,
	       "Type");
	ml_for_each_field(field, layout)
		print_row(layout, field, name_width, type_width);
}

void explain_enum(const struct ml_schema *schema, const struct ml_enum *names)
{
	size_t column = 0;
	char path[256];

	print_title(names->name, names->doc);
	print_names(names, UINT64_MAX);
	for (size_t i = 0; i < schema->layout_count; i++) {
		ml_for_each_field(field, schema->layouts[i]) {
			if (field->names != names)
				continue;
			if (!column)
				puts("Used by:");
			snprintf(path, sizeof(path), "%s.%s", schema->layouts[i]->name,
				 field->name);
			print_word(path, &column);
		}
	}
	if (column)
		putchar('\n');
}

/* The layout, @layout or one inside it, that has @field. */
static const struct ml_layout *owner_of(const struct ml_layout *layout,
					const struct ml_field *field)
{
	const struct ml_layout *owner = NULL;

	ml_for_each_field(other, layout) {
		if (other == field)
			return layout;
		if (!owner && other->layout)
			owner = owner_of(other->layout, field);
	}
	return owner;
}

void explain_field(const char *name, const struct ml_path *path)
{
	const struct ml_field *field = path->field;
	struct ml_bits bits = path->bits;
	char width[32];

	print_title(name, field->doc);
	printf("  %s bit%s at bit %u (byte %u", ml_width_text(width, bits),
	       bits.width == 1 && !bits.count ? "" : "s", bits.at, bits.at / 8);
	if (bits.at % 8 + bits.width <= 8 && bits.width < 8)
		printf(", mask 0x%02" PRIx64, ml_max(bits) << (8 - bits.at % 8 - bits.width));
	printf("), type %s\n", ml_type_text(field));
	if (ml_has_rules(field)) {
		printf("  ");
		ml_describe_rules(stdout, owner_of(path->layout, field), field, "\n  ");
		putchar('\n');
	}
	if (field->names) {
		puts("Values:");
		print_names(field->names, ml_max(bits));
	}
}

size_t explain_attribute_id(const struct ml_schema *schema, uint64_t id)
{
	size_t count = 0;

	for (size_t i = 0; i < schema->layout_count; i++) {
		const struct ml_layout *layout = schema->layouts[i];

		if (layout->kind != ML_LAYOUT_ATTRIBUTE || layout->id != id)
			continue;
		printf("  %s: ", layout->name);
		ml_describe_layout(stdout, schema, layout);
		putchar('\n');
		count++;
	}
	return count;
}

static void print_set_bits(const struct ml_enum *names, uint64_t value)
{
	for (uint64_t bit = 1; bit; bit <<= 1) {
		if (value & bit)
			printf("  bit %-3d %#-11" PRIx64 " %s\n", __builtin_ctzll(bit), bit,
			       ml_value_name(names, bit) ?: "(no name)");
	}
}

/* Methods and the status's high byte have the meanings that each class gives them. */
static void print_class_meanings(const struct ml_schema *schema, const struct ml_field *field,
				 uint64_t value)
{
	bool is_status = field->names == ENUM_Status;
	const char *low_name = ml_value_name(ENUM_Status, value & 0xff);

	if (is_status && low_name && (value & 0xff))
		printf("  %s\n", low_name);
	if (is_status && value >> FIELD_MAD_DirectedStatus->bits.width)
		puts("  in a directed-route SMP, the top bit marks the way back");
	for (size_t i = 0; i < schema->class_count; i++) {
		const struct ml_class *class = schema->classes[i];
		const char *name =
			is_status ? ml_value_name(class->statuses, value >> ML_CLASS_STATUS_SHIFT)
				  : ml_value_name(class->methods, value);

		if (name && (!is_status || value >> ML_CLASS_STATUS_SHIFT))
			printf("  %s in class %s\n", name, class->name);
	}
}

void explain_value(const struct ml_schema *schema, const char *name, const struct ml_field *field,
		   uint64_t value)
{
	const char *meaning = ml_value_name(field->names, value);
	const struct ml_class *class = ml_class_by_id(schema, value, 0);
	char text[ML_DECIMAL_MAX];

	if (field == FIELD_MAD_MgmtClass && class)
		meaning = class->name;
	printf("%s = %s (0x%" PRIx64 ")", name, ml_decimal_text(text, field, value), value);
	if (field->unit)
		printf(" %s", field->unit);
	printf("%s%s\n", meaning ? ": " : "", meaning ?: "");

	if (field == FIELD_MAD_AttributeID)
		explain_attribute_id(schema, value);
	else if (meaning || !field->names)
		return;
	else if (field->names->bit_count)
		print_set_bits(field->names, value);
	else if (field->names == ENUM_Status || field->names == ENUM_Method)
		print_class_meanings(schema, field, value);
	else
		puts("  this value has no name");
}

static void print_link_sets(const struct ml_device *device)
{
	printf("  Speeds:    ");
	for (enum ml_speed speed = 0; speed < ML_SPEEDS; speed++) {
		if (device->speeds & 1U << speed)
			printf(" %s", ml_speed_name(speed));
	}
	printf("\n  Widths:    ");
	for (enum ml_width width = 0; width < ML_WIDTHS; width++) {
		if (device->widths & 1U << width)
			printf(" %s", ml_width_name(width));
	}
	putchar('\n');
}

static void print_device_value(const struct ml_device_value *value)
{
	const struct ml_class *class = ml_class_by_id(&ml_builtin_schema, value->mgmt_class, 0);
	const struct ml_layout *attribute = ml_attribute_by_id(class, value->attribute);

	ml_for_each_field(field, attribute) {
		if (!ml_same_bits(field->bits, value->bits))
			continue;
		printf("  %s%s%s.%s = ", attribute->common ? class->name : "",
		       attribute->common ? " " : "", attribute->name, field->name);
		ml_describe_number(stdout, field, value->value);
		putchar('\n');
	}
}

static bool is_overridden(const struct ml_device *device, const struct ml_device_value *value,
			  enum ml_scope scope)
{
	for (const struct ml_device_value *later = value + 1;
	     later < device->values + device->value_count; later++) {
		if ((later->scope & scope) && later->mgmt_class == value->mgmt_class &&
		    later->attribute == value->attribute && later->bits.at == value->bits.at)
			return true;
	}
	return false;
}

static void print_device_values(const struct ml_device *device, enum ml_scope scope,
				const char *title)
{
	printf("\n%s\n", title);
	for (size_t i = 0; i < device->value_count; i++) {
		const struct ml_device_value *value = &device->values[i];

		if ((value->scope & scope) && !is_overridden(device, value, scope))
			print_device_value(value);
	}
}

void explain_device(const struct ml_device *device)
{
	bool is_switch = device->node_type == NodeType_Switch;

	print_title(device->name, device->title);
	printf("  Type:       %s%s, %u port%s\n", ml_value_name(ENUM_NodeType, device->node_type),
	       device->ethernet ? " (RoCE)" : "", device->ports, ml_plural(device->ports));
	if (device->planes)
		printf("  Planes:     %u\n", device->planes);
	print_link_sets(device);
	printf("  Vendor:     OUI 0x%06x, PCI 0x%04x\n", device->oui, device->pci_vendor);
	printf("  Device ids:");
	for (size_t i = 0; i < device->id_count; i++)
		printf(" 0x%04x", device->ids[i]);
	printf("\n  Firmware:   %s\n", device->firmware);
	if (!is_switch)
		printf("  Driver:     %s\n  Max inline: %u bytes\n", device->driver,
		       device->max_inline);
	print_device_values(device, ML_END_PORTS,
			    is_switch ? "The node and port 0 at power-on:" : "At power-on:");
	if (is_switch)
		print_device_values(device, ML_EXTERNAL_PORTS, "The other ports at power-on:");
}
