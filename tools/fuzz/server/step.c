// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/fuzz/server/step.h"

#include <ctype.h>
#include <inttypes.h>

#include "codec/value.h"

#define RAW "raw "

static size_t size_without_zeros(struct ml_span bytes)
{
	while (bytes.size && !bytes.data[bytes.size - 1])
		bytes.size--;
	return bytes.size;
}

static void print_hex(FILE *file, struct ml_span bytes)
{
	for (size_t i = 0; i < bytes.size; i++)
		fprintf(file, "%02x", bytes.data[i]);
}

struct step_description {
	FILE *file;
	const struct daemon_step *step;
};

/* These are in the words that a description starts with. */
static bool is_in_title(const struct ml_field *field)
{
	return field == FIELD_MAD_BaseVersion || field == FIELD_MAD_MgmtClass ||
	       field == FIELD_MAD_ClassVersion || field == FIELD_MAD_Method ||
	       field == FIELD_MAD_AttributeID;
}

static void describe_field(void *context, const struct ml_site *site)
{
	const struct step_description *description = context;
	struct ml_span mad = step_mad(description->step), bytes = ml_bytes(mad, site->bits);
	char name[ML_SITE_NAME_MAX], value[ML_EDIT_TEXT_MAX];
	bool is_wide = ml_is_filled(site->bits);

	if (!site->field || site->bits.count || is_in_title(site->field))
		return;
	if (is_wide ? !size_without_zeros(bytes) : !ml_get(mad, site->bits))
		return;
	ml_site_name(site, name);
	fprintf(description->file, ", %s = ", name);
	if (is_wide) {
		print_hex(description->file, ml_slice(bytes, 0, size_without_zeros(bytes)));
		return;
	}
	ml_edit_format(site, ml_get(mad, site->bits), value);
	fputs(value, description->file);
}

static void describe_change(void *context, const struct ml_site *site)
{
	const struct step_description *description = context;
	const struct ml_edit *edit = &description->step->edit;
	char name[ML_SITE_NAME_MAX], value[ML_EDIT_TEXT_MAX];

	if (!ml_same_bits(site->bits, edit->bits) || site->bits.count)
		return;
	ml_site_name(site, name);
	ml_edit_format(site, edit->value, value);
	fprintf(description->file, ", %s = %s", name, value);
}

static void print_name(FILE *file, const char *before, const char *name, uint64_t number)
{
	if (name)
		fprintf(file, "%s%s", before, name);
	else
		fprintf(file, "%s%#" PRIx64, before, number);
}

void step_print_title(FILE *file, const struct ml_schema *schema, const struct daemon_step *step)
{
	struct ml_span mad = step_mad(step);
	struct ml_shape shape = ml_shape_of(schema, mad);
	uint64_t method = ml_get(mad, MAD_Method);

	print_name(file, step->sender ? "" : "the next ", shape.class ? shape.class->name : NULL,
		   ml_get(mad, MAD_MgmtClass));
	print_name(file, " ", shape.class ? ml_value_name(shape.class->methods, method) : NULL,
		   method);
	print_name(file, " ", shape.attribute ? shape.attribute->name : NULL,
		   ml_get(mad, MAD_AttributeID));
}

void step_describe(FILE *file, const struct ml_schema *schema, const struct daemon_step *step)
{
	struct step_description description = { file, step };
	struct ml_span mad = step_mad(step);
	struct ml_shape shape = ml_shape_of(schema, mad);
	struct ml_span data = ml_from(mad, shape.data_at ?: SIZEOF_MAD);

	step_print_title(file, schema, step);
	ml_sites_visit(schema, mad, step->sender ? describe_field : describe_change, &description);
	data = ml_slice(data, 0, size_without_zeros(data));
	if (step->sender && data.size && !(shape.attribute && shape.attribute->size)) {
		fputs(", data = ", file);
		print_hex(file, data);
	}
}

static void print_line(FILE *file, const struct daemon_step *step)
{
	struct ml_span mad = step_mad(step);

	if (step->sender)
		fprintf(file, "from %#" PRIx64 ", %s%u bytes, ", step->sender,
			step->is_raw ? RAW : "", step->size);
	else
		fprintf(file, "%u bits at %u = %#" PRIx64 ", in the next ", step->edit.bits.width,
			step->edit.bits.at, step->edit.value);
	print_hex(file, ml_slice(mad, 0, step->sender ? size_without_zeros(mad) : SIZEOF_MAD));
}

void step_print_item(FILE *file, const struct ml_schema *schema, const struct daemon_step *step)
{
	fputs("  # ", file);
	step_describe(file, schema, step);
	fputs("\n  - ", file);
	print_line(file, step);
	fputc('\n', file);
}

static bool parse_hex(const char *text, struct ml_span bytes)
{
	for (size_t i = 0; *text; i++, text += 2) {
		char number[] = { '0', 'x', text[0], text[1], '\0' };
		uint64_t value;

		if (i == bytes.size || !isxdigit((uint8_t)text[1]) ||
		    !ml_number_parse(number, &value))
			return false;
		bytes.data[i] = value;
	}
	return true;
}

static bool parse_request(const char *text, struct daemon_step *step)
{
	char sender[ML_EDIT_TEXT_MAX], size[ML_EDIT_TEXT_MAX];
	uint64_t bytes;
	int used = 0;

	if (sscanf(text, "from %31[0-9a-fA-Fx] , %n", sender, &used) != 1 || !used ||
	    !ml_number_parse(sender, &step->sender) || !step->sender)
		return false;
	text += used;
	step->is_raw = strncmp(text, RAW, strlen(RAW)) == 0;
	text += step->is_raw ? strlen(RAW) : 0;
	used = 0;
	if (sscanf(text, "%31[0-9] bytes , %n", size, &used) != 1 || !used ||
	    !ml_number_parse(size, &bytes) || bytes < STEP_MAD_MIN || bytes > STEP_MAD_MAX)
		return false;
	step->size = bytes;
	return parse_hex(text + used, step_mad(step));
}

static bool parse_change(const char *text, struct daemon_step *step)
{
	char width_text[ML_EDIT_TEXT_MAX], at_text[ML_EDIT_TEXT_MAX], value[ML_EDIT_TEXT_MAX];
	uint64_t width, at;
	int used = 0;

	sscanf(text, "%31[0-9] bits at %31[0-9] = %31[^, ] , in the next %n", width_text, at_text,
	       value, &used);
	if (!used || !ml_number_parse(width_text, &width) || !ml_number_parse(at_text, &at) ||
	    !ml_edit_parse(value, &step->edit.value) || !width || width > ML_MAD_SIZE * 8UL ||
	    at > ML_MAD_SIZE * 8UL)
		return false;
	step->edit.bits = (struct ml_bits){ .at = at, .width = width };
	step->size = ML_MAD_SIZE;
	return parse_hex(text + used, step_mad(step));
}

bool step_parse(const char *text, struct daemon_step *step)
{
	*step = (struct daemon_step){ 0 };
	return isdigit((uint8_t)*text) ? parse_change(text, step) : parse_request(text, step);
}
