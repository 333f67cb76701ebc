// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The installed interface, which keeps the codec's tables out of the ABI. */
#pragma GCC visibility push(default)
#include "codec/public/madlab.h"
#pragma GCC visibility pop

#include <inttypes.h>
#include <stdlib.h>

#include "codec/decimal.h"
#include "codec/describe.h"
#include "codec/loader.h"
#include "codec/mad.h"
#include "config.h"

#define FIELD_NAME_MAX 1024

static const struct ml_schema *schema_of(const struct madlab *madlab)
{
	return (const struct ml_schema *)madlab;
}

/* Passes @status through, and the cause of a failure on to the caller. */
static int result(int status, const struct ml_error *cause, struct madlab_error *error)
{
	if (status < 0 && error)
		snprintf(error->message, sizeof(error->message), "%s", cause->message);
	return status;
}

const char *madlab_version(void)
{
	return MADLAB_VERSION;
}

struct madlab *madlab_open(const char *const *schema_files, size_t count,
			   struct madlab_error *error)
{
	struct ml_error cause;
	const struct ml_schema *schema =
		ml_schema_load(&ml_builtin_schema, schema_files, count, &cause);

	result(schema ? 0 : -1, &cause, error);
	return (struct madlab *)schema;
}

void madlab_close(struct madlab *madlab)
{
	ml_schema_free(schema_of(madlab));
}

static int build(const struct ml_schema *schema, struct ml_span mad, const char *method,
		 const char *name, struct ml_error *error)
{
	const struct ml_layout *attribute = ml_layout_find(schema, name, error);
	const struct ml_class *class = attribute ? ml_class_of(schema, attribute) : NULL;
	struct ml_field method_field = *FIELD_MAD_Method;
	uint64_t method_code;
	int data_at;

	if (!class)
		return attribute ? ml_fail(error, "%s is not an attribute", attribute->name) : -1;
	method_field.names = class->methods;
	if (ml_value_parse(&method_field, method, &method_code, error))
		return -1;

	memset(mad.data, 0, mad.size);
	ml_mad_init(mad, class, method_code, attribute->id);
	data_at = (int)ml_data_at(class, attribute);
	ml_layout_defaults(attribute, ml_from(mad, data_at));
	return data_at;
}

int madlab_build(const struct madlab *madlab, uint8_t mad[MADLAB_MAD_SIZE], const char *method,
		 const char *attribute, struct madlab_error *error)
{
	struct ml_span span = ml_span(mad, MADLAB_MAD_SIZE);
	struct ml_error cause;

	return result(build(schema_of(madlab), span, method, attribute, &cause), &cause, error);
}

static int identify(const struct ml_schema *schema, struct ml_span mad, const char **name,
		    struct ml_error *error)
{
	uint8_t class_id = ml_get(mad, MAD_MgmtClass);
	uint16_t id = ml_get(mad, MAD_AttributeID);
	const struct ml_class *class = ml_mad_class(schema, mad);
	const struct ml_layout *attribute = ml_attribute_by_id(class, id);
	int data_at = attribute ? (int)ml_data_at(class, attribute) : SIZEOF_MAD;

	if (mad.size < (size_t)data_at)
		return ml_fail(error, "%zu bytes are too few for the headers of a MAD", mad.size);
	if (!attribute)
		return ml_fail(error, "unknown attribute 0x%04x of class 0x%02x", id, class_id);
	*name = attribute->name;
	return data_at;
}

int madlab_identify(const struct madlab *madlab, const void *mad, size_t size,
		    const char **attribute, struct madlab_error *error)
{
	struct ml_error cause;

	return result(identify(schema_of(madlab), ml_span(mad, size), attribute, &cause), &cause,
		      error);
}

static bool holds(struct ml_span image, struct ml_bits bits)
{
	return ml_fits(image, ml_item(bits, ml_item_count(bits) - 1));
}

static int find_field(const struct madlab *madlab, struct ml_span image, const char *field,
		      struct ml_path *path, struct ml_error *error)
{
	if (ml_path_parse(schema_of(madlab), field, path, error))
		return -1;
	if (!holds(image, path->bits))
		return ml_fail(error, "%s lies beyond the %zu bytes at hand", field, image.size);
	return 0;
}

static int find_number(const struct madlab *madlab, struct ml_span image, const char *field,
		       struct ml_path *path, struct ml_error *error)
{
	if (find_field(madlab, image, field, path, error))
		return -1;
	if (!ml_is_number(path->field) || path->bits.count)
		return ml_fail(error, "%s is not a single number", field);
	return 0;
}

int madlab_get(const struct madlab *madlab, const void *data, size_t size, const char *field,
	       uint64_t *value, struct madlab_error *error)
{
	struct ml_error cause;
	struct ml_path path;

	if (find_number(madlab, ml_span(data, size), field, &path, &cause))
		return result(-1, &cause, error);
	*value = (uint64_t)ml_signed(path.field, ml_get(ml_span(data, size), path.bits));
	return 0;
}

int madlab_set(const struct madlab *madlab, void *data, size_t size, const char *field,
	       uint64_t value, struct madlab_error *error)
{
	struct ml_error cause;
	struct ml_path path;
	int status = find_number(madlab, ml_span(data, size), field, &path, &cause);

	if (!status && value != (uint64_t)ml_signed(path.field, value & ml_max(path.bits)))
		status = ml_fail(&cause, "%" PRIu64 " does not fit the %u bits of %s", value,
				 path.bits.width, field);
	if (!status)
		ml_set(ml_span(data, size), path.bits, value);
	return result(status, &cause, error);
}

static char *text_of(const struct ml_path *path, struct ml_span image, struct ml_error *error)
{
	char *text = NULL;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	if (out) {
		ml_describe_value(out, path, image);
		fclose(out);
	}
	if (!text)
		ml_fail(error, "out of memory");
	return text;
}

char *madlab_get_text(const struct madlab *madlab, const void *data, size_t size, const char *field,
		      struct madlab_error *error)
{
	struct ml_error cause;
	struct ml_path path;
	char *text = NULL;

	if (find_field(madlab, ml_span(data, size), field, &path, &cause) == 0)
		text = text_of(&path, ml_span(data, size), &cause);
	result(text ? 0 : -1, &cause, error);
	return text;
}

int madlab_set_text(const struct madlab *madlab, void *data, size_t size, const char *field,
		    const char *text, struct madlab_error *error)
{
	struct ml_error cause;
	struct ml_path path;

	if (find_field(madlab, ml_span(data, size), field, &path, &cause))
		return result(-1, &cause, error);
	return result(ml_path_assign(&path, ml_span(data, size), text, &cause), &cause, error);
}

struct visitor {
	void (*visit)(void *context, const char *field, const char *text);
	void *context;
	struct ml_error error;
};

static int decode(struct visitor *visitor, const char *prefix, const struct ml_layout *layout,
		  struct ml_span image);

static int decode_structs(struct visitor *visitor, const char *name, const struct ml_field *field,
			  struct ml_span image)
{
	char element[FIELD_NAME_MAX + 32];

	for (size_t i = 0; i < ml_item_count(field->bits); i++) {
		snprintf(element, sizeof(element), "%s[%zu]", name, i);
		if (decode(visitor, field->bits.count ? element : name, field->layout,
			   ml_bytes(image, ml_item(field->bits, i))))
			return -1;
	}
	return 0;
}

static int decode_value(struct visitor *visitor, const char *name, const struct ml_field *field,
			struct ml_span image)
{
	const struct ml_path path = { .field = field, .bits = field->bits };
	char *text;

	if (!holds(image, field->bits))
		return 0;
	text = text_of(&path, image, &visitor->error);
	if (!text)
		return -1;
	visitor->visit(visitor->context, name, text);
	free(text);
	return 0;
}

/* Nothing in the data tells variants apart, so the fields of each are visited. */
static int decode(struct visitor *visitor, const char *prefix, const struct ml_layout *layout,
		  struct ml_span image)
{
	char name[FIELD_NAME_MAX];

	ml_for_each_field(field, layout) {
		if (!ml_field_present(field, image, field->variant ? field->variant - 1 : 0))
			continue;
		snprintf(name, sizeof(name), "%.900s.%s", prefix, field->handle ?: field->name);
		if ((field->layout ? decode_structs : decode_value)(visitor, name, field, image))
			return -1;
	}
	return 0;
}

int madlab_decode(const struct madlab *madlab, const void *data, size_t size, const char *layout,
		  void (*visit)(void *context, const char *field, const char *text), void *context,
		  struct madlab_error *error)
{
	struct visitor visitor = { .visit = visit, .context = context };
	const struct ml_layout *found = ml_layout_find(schema_of(madlab), layout, &visitor.error);

	return result(found ? decode(&visitor, found->name, found, ml_span(data, size)) : -1,
		      &visitor.error, error);
}
