// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "codec/describe.h"

#include <arpa/inet.h>
#include <inttypes.h>
#include <stdarg.h>

#include "base/plural.h"
#include "codec/decimal.h"

void ml_describe_class(FILE *out, const struct ml_class *class)
{
	fprintf(out, "Class 0x%02x", class->first_id);
	if (class->last_id != class->first_id)
		fprintf(out, " to 0x%02x", class->last_id);
	if (class->oui)
		fprintf(out, " of OUI 0x%06x", class->oui);
	fprintf(out, ", version %u, data at byte %u, headers MAD", class->version, class->data_at);
	for (size_t i = 0; i < class->header_count; i++)
		fprintf(out, " + %s", class->headers[i]->name);
}

static void describe_classes(FILE *out, const struct ml_schema *schema,
			     const struct ml_layout *attribute)
{
	const char *joint = " of ";

	if (attribute->common) {
		fputs(" of every class", out);
		return;
	}
	for (size_t i = 0; i < schema->class_count; i++) {
		if (ml_attribute_by_id(schema->classes[i], attribute->id) != attribute)
			continue;
		fprintf(out, "%s%s", joint, schema->classes[i]->name);
		joint = " and ";
	}
}

void ml_describe_layout(FILE *out, const struct ml_schema *schema, const struct ml_layout *layout)
{
	if (layout->kind == ML_LAYOUT_HEADER) {
		fputs("Header; offsets count from the start of the MAD", out);
		return;
	}
	if (layout->kind == ML_LAYOUT_ATTRIBUTE) {
		fprintf(out, "Attribute 0x%04x", layout->id);
		describe_classes(out, schema, layout);
	} else {
		fputs("Struct", out);
	}
	if (layout->size)
		fprintf(out, ", %u byte%s", layout->size, ml_plural(layout->size));
	else
		fputs(", layout unknown", out);
	if (layout->data_at)
		fprintf(out, ", from byte %u of the MAD", layout->data_at);
}

const char *ml_width_text(char text[32], struct ml_bits bits)
{
	if (bits.count)
		snprintf(text, 32, "%u x %u", bits.count, bits.width);
	else
		snprintf(text, 32, "%u", bits.width);
	return text;
}

const char *ml_type_text(const struct ml_field *field)
{
	if (field->layout)
		return field->layout->name;
	return field->names ? field->names->name : ml_type_name(field->type);
}

struct notes {
	FILE *out;
	const char *separator;
	size_t count;
};

static __attribute__((format(printf, 2, 3))) void note(struct notes *notes, const char *format, ...)
{
	va_list args;

	if (notes->count++)
		fputs(notes->separator, notes->out);
	va_start(args, format);
	vfprintf(notes->out, format, args);
	va_end(args);
}

static void note_condition(struct notes *notes, const struct ml_condition *condition)
{
	note(notes, "%s %s is ", condition->negated ? "unless" : "when", condition->selector->name);
	for (size_t i = 0; i < condition->range_count; i++) {
		struct ml_range range = condition->ranges[i];
		bool hex = condition->selector->type == ML_HEX;

		fputs(i ? ", " : "", notes->out);
		fprintf(notes->out, hex ? "%#" PRIx64 : "%" PRIu64, range.first);
		if (range.last != range.first)
			fprintf(notes->out, hex ? "..%#" PRIx64 : "..%" PRIu64, range.last);
	}
}

static void note_set(struct notes *notes, const struct ml_field *field)
{
	static const char *const kinds[] = {
		[ML_SET_WRITE] = "settable",
		[ML_SET_ONE_CLEARS] = "a Set of 1 clears it",
		[ML_SET_ZERO_CLEARS] = "a Set of 0 clears it",
	};
	const struct ml_set_rule *rule = field->set;
	char text[ML_DECIMAL_MAX];

	note(notes, "%s", kinds[rule->kind]);
	if (rule->within)
		fprintf(notes->out, " within %s", rule->within->name);
	if (rule->min)
		fprintf(notes->out, " from %s",
			ml_decimal_text(text, field, ml_rank(field, rule->min)));
	if (rule->max != UINT64_MAX)
		fprintf(notes->out, " up to %s",
			ml_decimal_text(text, field, ml_rank(field, rule->max)));
	if (rule->up_to)
		fprintf(notes->out, " up to %s", rule->up_to->name);
	if (rule->has_keep)
		fprintf(notes->out, ", %s keeps it", ml_decimal_text(text, field, rule->keep));
	if (rule->has_all)
		fprintf(notes->out, ", %s sets all", ml_decimal_text(text, field, rule->all));
	if (rule->has_none)
		fprintf(notes->out, ", %s sets none", ml_decimal_text(text, field, rule->none));
}

static void note_component(struct notes *notes, const struct ml_field *field)
{
	note(notes, "SA component%s %u", field->layout ? "s from" : "", field->component);
	if (field->match == ML_MATCH_MASK)
		fputs(" (may match as a mask)", notes->out);
	if (field->match == ML_MATCH_IGNORE)
		fputs(" (ignored)", notes->out);
}

bool ml_has_rules(const struct ml_field *field)
{
	return field->unit || field->scale.factor || field->bits.stride > field->bits.width ||
	       field->variant || field->condition || field->valid_if || field->set ||
	       field->select || field->match;
}

void ml_describe_rules(FILE *out, const struct ml_layout *layout, const struct ml_field *field,
		       const char *separator)
{
	struct notes notes = { .out = out, .separator = separator };
	char step[ML_DECIMAL_MAX];

	if (field->scale.factor)
		note(&notes, "in steps of %s%s%s", ml_decimal_text(step, field, 1),
		     field->unit ? " " : "", field->unit ?: "");
	else if (field->unit)
		note(&notes, "in %s", field->unit);
	if (field->bits.stride > field->bits.width)
		note(&notes, "one every %u bits", field->bits.stride);
	if (field->variant)
		note(&notes, "in the %s variant", layout->variants[field->variant - 1]);
	if (field->condition)
		note_condition(&notes, field->condition);
	if (field->valid_if) {
		note(&notes, "valid if %s has ", field->valid_if->name);
		ml_describe_number(out, field->valid_if, field->valid_mask);
	}
	if (field->set)
		note_set(&notes, field);
	if (field->select)
		note(&notes, "reset by %s bit%s %u", field->select->name,
		     field->bits.count ? "s from" : "", field->select_bit);
	if (field->match)
		note_component(&notes, field);
}

void ml_describe_number(FILE *out, const struct ml_field *field, uint64_t value)
{
	const struct ml_enum *names = field->names;
	const char *name = ml_value_name(names, value), *bar = "";
	char text[ML_DECIMAL_MAX];
	uint64_t spelt;

	if (ml_is_decimal(field)) {
		fputs(ml_decimal_text(text, field, value), out);
		return;
	}
	/* A name that is itself a number of this field would be read back as that number. */
	if (name && !(ml_number_parse(name, &spelt) && spelt <= ml_max(field->bits))) {
		fputs(name, out);
		return;
	}
	for (size_t i = 0; !name && names && i < names->bit_count; i++) {
		if (!(value & names->bits[i].value))
			continue;
		fprintf(out, "%s%s", bar, names->bits[i].name);
		value &= ~names->bits[i].value;
		bar = "|";
	}
	if (!value && *bar)
		return;
	if (field->type == ML_UINT || field->type == ML_LID)
		fprintf(out, "%s%" PRIu64, bar, value);
	else
		fprintf(out, "%s0x%0*" PRIx64, bar, (field->bits.width + 3) / 4, value);
}

static void describe_address(FILE *out, enum ml_type type, struct ml_span bytes)
{
	struct in6_addr address = { 0 };
	char text[INET6_ADDRSTRLEN];

	ml_copy(ML_SPAN(address.s6_addr), bytes);
	if (type == ML_IP && IN6_IS_ADDR_V4COMPAT(&address))
		fputs(inet_ntop(AF_INET, &address.s6_addr32[3], text, sizeof(text)), out);
	else
		fputs(inet_ntop(AF_INET6, &address, text, sizeof(text)), out);
}

static void describe_item(FILE *out, const struct ml_field *field, struct ml_bits bits,
			  struct ml_span image)
{
	struct ml_span bytes = ml_bytes(image, bits);

	if (ml_is_number(field)) {
		ml_describe_number(out, field, ml_get(image, bits));
	} else if (field->type == ML_GID || field->type == ML_IP) {
		describe_address(out, field->type, bytes);
	} else if (field->type == ML_STRING) {
		fprintf(out, "%.*s", (int)bytes.size, (const char *)bytes.data);
	} else {
		for (size_t i = 0; i < bytes.size; i++)
			fprintf(out, "%02x", bytes.data[i]);
	}
}

void ml_describe_value(FILE *out, const struct ml_path *path, struct ml_span image)
{
	for (size_t i = 0; i < ml_item_count(path->bits); i++) {
		if (i)
			fputc(',', out);
		describe_item(out, path->field, ml_item(path->bits, i), image);
	}
}
