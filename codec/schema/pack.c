// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * A packed schema is a copy of each table, the schema's own first; then the offset of each pointer
 * in those copies; then the number of pointers. In the place of a pointer stands a reference.
 */
#include "codec/pack.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/index.h"

/* A reference is a number times REFERENCE_KINDS, plus one of these. It is never 0. */
enum reference_kind {
	OFFSET_IN_PACK = 1,
	LAYOUT_OF_BASE,
	ENUM_OF_BASE,
	REFERENCE_KINDS,
};

struct packer {
	FILE *tables, *pointers;
	size_t size;
	struct ml_index references; /* by the address of what they stand for */
	bool failed;
};

static void add_reference(struct packer *packer, const void *object, size_t number,
			  enum reference_kind kind)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): an index holds only pointers. */
	void *reference = (void *)(number * REFERENCE_KINDS + kind);

	packer->failed |= !ml_index_add(&packer->references, (uintptr_t)object, reference);
}

static bool has_reference(const struct packer *packer, const void *object)
{
	return ml_index_find(&packer->references, (uintptr_t)object);
}

static void copy(struct packer *packer, const void *object, size_t size)
{
	if (!size)
		return;
	add_reference(packer, object, packer->size, OFFSET_IN_PACK);
	packer->size += fwrite(object, 1, size, packer->tables);
	for (; packer->size % sizeof(uint64_t); packer->size++)
		putc(0, packer->tables);
}

/* Notes that @member, which lies in @object, is a pointer. @object was copied. */
static void note_pointer(struct packer *packer, const void *object, const void *member)
{
	uintptr_t reference = (uintptr_t)ml_index_find(&packer->references, (uintptr_t)object);
	size_t offset = reference / REFERENCE_KINDS + ((const char *)member - (const char *)object);

	fwrite(&offset, sizeof(offset), 1, packer->pointers);
}

static void pack_text(struct packer *packer, const void *object, const char *const *member)
{
	note_pointer(packer, object, member);
	if (*member && !has_reference(packer, *member))
		copy(packer, *member, strlen(*member) + 1);
}

/* @list holds @count pointers to tables that are packed on their own. */
static void pack_list(struct packer *packer, const void *list, size_t count)
{
	copy(packer, list, count * sizeof(void *));
	for (size_t i = 0; i < count; i++)
		note_pointer(packer, list, (const char *)list + i * sizeof(void *));
}

static void pack_names(struct packer *packer, const struct ml_name *names, size_t count)
{
	copy(packer, names, count * sizeof(*names));
	for (size_t i = 0; i < count; i++)
		pack_text(packer, names, &names[i].name);
}

static void pack_enum(struct packer *packer, const struct ml_enum *names)
{
	copy(packer, names, sizeof(*names));
	pack_text(packer, names, &names->name);
	pack_text(packer, names, &names->doc);
	note_pointer(packer, names, &names->values);
	note_pointer(packer, names, &names->bits);
	pack_names(packer, names->values, names->value_count);
	pack_names(packer, names->bits, names->bit_count);
}

static void pack_rules(struct packer *packer, const struct ml_field *field)
{
	const struct ml_condition *condition = field->condition;
	const struct ml_set_rule *rule = field->set;

	if (condition) {
		copy(packer, condition, sizeof(*condition));
		note_pointer(packer, condition, &condition->selector);
		note_pointer(packer, condition, &condition->ranges);
		copy(packer, condition->ranges, condition->range_count * sizeof(struct ml_range));
	}
	if (rule) {
		copy(packer, rule, sizeof(*rule));
		note_pointer(packer, rule, &rule->within);
		note_pointer(packer, rule, &rule->up_to);
	}
}

static void pack_fields(struct packer *packer, const struct ml_layout *layout)
{
	size_t start = packer->size;

	copy(packer, layout->fields, layout->field_count * sizeof(*layout->fields));
	ml_for_each_field(field, layout) {
		add_reference(packer, field, start + (field - layout->fields) * sizeof(*field),
			      OFFSET_IN_PACK);
		pack_text(packer, field, &field->name);
		pack_text(packer, field, &field->doc);
		pack_text(packer, field, &field->unit);
		pack_text(packer, field, &field->handle);
		note_pointer(packer, field, &field->names);
		note_pointer(packer, field, &field->layout);
		note_pointer(packer, field, &field->condition);
		note_pointer(packer, field, &field->set);
		note_pointer(packer, field, &field->valid_if);
		note_pointer(packer, field, &field->select);
		note_pointer(packer, field, &field->limit);
		pack_rules(packer, field);
	}
}

static void pack_need(struct packer *packer, const void *object, const struct ml_need *need)
{
	note_pointer(packer, object, &need->attribute);
	pack_text(packer, object, &need->text);
}

static void pack_layout(struct packer *packer, const struct ml_layout *layout)
{
	copy(packer, layout, sizeof(*layout));
	pack_text(packer, layout, &layout->name);
	pack_text(packer, layout, &layout->doc);
	pack_text(packer, layout, &layout->source);
	pack_need(packer, layout, &layout->service.need);
	note_pointer(packer, layout, &layout->fields);
	note_pointer(packer, layout, &layout->variants);
	pack_fields(packer, layout);
	copy(packer, layout->variants, layout->variant_count * sizeof(*layout->variants));
	for (size_t i = 0; i < layout->variant_count; i++)
		pack_text(packer, layout->variants, &layout->variants[i]);
}

static void pack_class(struct packer *packer, const struct ml_class *class)
{
	copy(packer, class, sizeof(*class));
	pack_text(packer, class, &class->name);
	pack_text(packer, class, &class->doc);
	pack_need(packer, class, &class->need);
	note_pointer(packer, class, &class->headers);
	note_pointer(packer, class, &class->attributes);
	note_pointer(packer, class, &class->methods);
	note_pointer(packer, class, &class->statuses);
	pack_list(packer, class->headers, class->header_count);
	pack_list(packer, class->attributes, class->attribute_count);
}

static void pack_schema(struct packer *packer, const struct ml_schema *schema,
			const struct ml_schema *base)
{
	for (size_t i = 0; i < base->enum_count; i++)
		add_reference(packer, base->enums[i], i, ENUM_OF_BASE);
	for (size_t i = 0; i < base->layout_count; i++)
		add_reference(packer, base->layouts[i], i, LAYOUT_OF_BASE);

	copy(packer, schema, sizeof(*schema));
	note_pointer(packer, schema, &schema->enums);
	note_pointer(packer, schema, &schema->layouts);
	note_pointer(packer, schema, &schema->classes);
	pack_list(packer, schema->enums, schema->enum_count);
	pack_list(packer, schema->layouts, schema->layout_count);
	pack_list(packer, schema->classes, schema->class_count);
	for (size_t i = base->enum_count; i < schema->enum_count; i++)
		pack_enum(packer, schema->enums[i]);
	for (size_t i = 0; i < schema->layout_count; i++) {
		if (i >= base->layout_count || schema->layouts[i] != base->layouts[i])
			pack_layout(packer, schema->layouts[i]);
	}
	for (size_t i = 0; i < schema->class_count; i++)
		pack_class(packer, schema->classes[i]);
}

static size_t nth_size(const void *sizes, size_t index)
{
	size_t size;

	memcpy(&size, (const char *)sizes + index * sizeof(size), sizeof(size));
	return size;
}

/* A pointer to an empty list has no reference, and becomes NULL. */
static void replace_pointers(const struct packer *packer, char *tables, const char *offsets,
			     size_t count)
{
	for (size_t i = 0; i < count; i++) {
		char *place = tables + nth_size(offsets, i);
		void *pointer;

		memcpy(&pointer, place, sizeof(pointer));
		if (pointer)
			pointer = ml_index_find(&packer->references, (uintptr_t)pointer);
		memcpy(place, &pointer, sizeof(pointer));
	}
}

static bool close_stream(FILE *stream)
{
	bool whole = stream && !ferror(stream);

	return stream && fclose(stream) == 0 && whole;
}

struct ml_span ml_schema_pack(const struct ml_schema *schema, const struct ml_schema *base)
{
	char *packed = NULL, *offsets = NULL;
	size_t packed_size = 0, offsets_size = 0, count;
	struct packer packer = { .tables = open_memstream(&packed, &packed_size),
				 .pointers = open_memstream(&offsets, &offsets_size) };

	if (packer.tables && packer.pointers)
		pack_schema(&packer, schema, base);
	packer.failed |= !close_stream(packer.pointers);
	count = offsets_size / sizeof(size_t);
	if (packer.tables && !packer.failed) {
		fwrite(offsets, 1, offsets_size, packer.tables);
		fwrite(&count, sizeof(count), 1, packer.tables);
	}
	packer.failed |= !close_stream(packer.tables);
	if (packer.failed) {
		free(packed);
		packed = NULL;
	} else {
		replace_pointers(&packer, packed, offsets, count);
	}
	ml_index_free(&packer.references);
	free(offsets);
	return ml_span(packed, packed ? packed_size : 0);
}

static const void *follow(uintptr_t reference, const char *tables, const struct ml_schema *base)
{
	size_t number = reference / REFERENCE_KINDS;

	switch (reference % REFERENCE_KINDS) {
	case OFFSET_IN_PACK:
		return tables + number;
	case LAYOUT_OF_BASE:
		return base->layouts[number];
	case ENUM_OF_BASE:
		return base->enums[number];
	default:
		return NULL;
	}
}

struct ml_schema *ml_schema_unpack(struct ml_span packed, const struct ml_schema *base)
{
	size_t count = nth_size(packed.data + packed.size - sizeof(size_t), 0);
	size_t size = packed.size - (count + 1) * sizeof(size_t);
	char *tables = malloc(size);

	if (!tables)
		return NULL;
	memcpy(tables, packed.data, size);
	for (size_t i = 0; i < count; i++) {
		char *place = tables + nth_size(packed.data + size, i);
		const void *pointer;
		uintptr_t reference;

		memcpy(&reference, place, sizeof(reference));
		pointer = follow(reference, tables, base);
		memcpy(place, &pointer, sizeof(pointer));
	}
	return (struct ml_schema *)tables;
}
