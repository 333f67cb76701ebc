/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What the dissector knows of fields beyond their schemas, and quick ways to read them. */
#ifndef MADLAB_DISSECT_WORDS_FIELDS_H
#define MADLAB_DISSECT_WORDS_FIELDS_H

#include "base/error.h"
#include "codec/mad.h"

/* ml_get() for a position out of a table, where one wide load beats a branch on the width. */
ML_INLINE uint64_t field_get_any(struct ml_span image, struct ml_bits field)
{
	size_t at = field.at / 8, skip = field.at % 8;

	if (at + sizeof(uint64_t) > image.size || field.width - 1U >= 64 - skip)
		return ml_get(image, field);
	return ml_load(image.data + at, sizeof(uint64_t)) << skip >> (64 - field.width);
}

/* ml_field_present(), without a call for the many fields that have no condition. */
ML_INLINE bool field_is_there(const struct ml_field *field, struct ml_span image,
			      unsigned int variant)
{
	return (!field->condition && !field->variant) || ml_field_present(field, image, variant);
}

/* Whether there is something to show of a field: all of it, an element, or part of a struct. */
ML_INLINE bool field_is_captured(const struct ml_field *field, struct ml_span image)
{
	return ml_fits(image, field->bits) || (field->layout && field->bits.at / 8 < image.size);
}

ML_INLINE bool field_is_path(const struct ml_field *field)
{
	return field == FIELD_DirectedRoute_InitialPath || field == FIELD_DirectedRoute_ReturnPath;
}

/* How many elements of an array to show: those in @image, and of a path those in use. */
size_t field_shown_count(const struct ml_field *field, struct ml_span image);

/* Whether @field is a block of a forwarding table, whose elements are numbered by LID. */
ML_INLINE bool field_is_by_lid(const struct ml_field *field)
{
	return field == FIELD_LinearForwardingTable_Port ||
	       field == FIELD_MulticastForwardingTable_PortMask;
}

/* The LID of the first element of such a block in @image. 0 for any other @attribute. */
uint64_t attribute_first_lid(const struct ml_layout *attribute, struct ml_span image,
			     uint32_t modifier);

/* Whether the names of a field's values come from the classes. */
ML_INLINE bool field_depends_on_class(const struct ml_field *field)
{
	return field == FIELD_MAD_MgmtClass || field == FIELD_MAD_Method ||
	       field == FIELD_MAD_Status || field == FIELD_MAD_DirectedStatus ||
	       field == FIELD_MAD_AttributeID;
}

/* As ml_value_parse(), but with the names that depend on the class, and IPv4 addresses. */
int field_parse_value(const struct ml_schema *schema, const struct ml_field *field,
		      const char *text, uint64_t *value, struct ml_error *error);

#endif
