// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/words/fields.h"

#include <arpa/inet.h>
#include <ctype.h>

#include "base/suggest.h"
#include "codec/value.h"

size_t field_shown_count(const struct ml_field *field, struct ml_span image)
{
	size_t count = field->bits.count;

	/* opensm leaves whatever was on its stack after the last hop. */
	if (field_is_path(field))
		count = MIN(count, ml_get(image, MAD_HopCount) + 1);
	while (count && !ml_fits(image, ml_element(field->bits, count - 1)))
		count--;
	return count;
}

static uint64_t first_multicast_lid(uint64_t block)
{
	return ML_LID_FIRST_MULTICAST + block * MulticastForwardingTable_PortMask.count;
}

uint64_t attribute_first_lid(const struct ml_layout *attribute, struct ml_span image,
			     uint32_t modifier)
{
	const uint64_t per_block = LinearForwardingTable_Port.count;
	uint32_t wire = htonl(modifier);

	if (attribute == LAYOUT_LinearForwardingTable)
		return modifier * per_block;
	if (attribute == LAYOUT_LinearForwardingTableRecord)
		return ml_get(image, LinearForwardingTableRecord_BlockNum) * per_block;
	if (attribute == LAYOUT_MulticastForwardingTable)
		return first_multicast_lid(ml_get(ml_span(&wire, sizeof(wire)),
						  MulticastForwardingTableModifier_BlockNum));
	if (attribute == LAYOUT_MulticastForwardingTableRecord)
		return first_multicast_lid(ml_get(image, MulticastForwardingTableRecord_BlockNum));
	return 0;
}

static bool find_in(const struct ml_enum *names, struct ml_suggestion *typed, unsigned int shift,
		    uint64_t *value)
{
	const struct ml_name *name;

	for (size_t i = 0; (name = ml_nth_name(names, i)); i++) {
		*value = name->value << shift;
		if (ml_suggest(typed, name->name))
			return true;
	}
	return false;
}

static bool find_in_class(const struct ml_class *class, const struct ml_field *field,
			  struct ml_suggestion *typed, uint64_t *value)
{
	if (field == FIELD_MAD_MgmtClass) {
		*value = class->first_id;
		return ml_suggest(typed, class->name);
	}
	if (field == FIELD_MAD_Method)
		return find_in(class->methods, typed, 0, value);
	if (field != FIELD_MAD_AttributeID)
		return find_in(ENUM_Status, typed, 0, value) ||
		       find_in(class->statuses, typed, ML_CLASS_STATUS_SHIFT, value);
	for (size_t i = 0; i < class->attribute_count; i++) {
		*value = class->attributes[i]->id;
		if (ml_suggest(typed, class->attributes[i]->name))
			return true;
	}
	return false;
}

int field_parse_value(const struct ml_schema *schema, const struct ml_field *field,
		      const char *text, uint64_t *value, struct ml_error *error)
{
	struct ml_suggestion typed = { .typed = text };
	struct in_addr ip;

	if ((field == FIELD_IPv4_Source || field == FIELD_IPv4_Destination) &&
	    inet_pton(AF_INET, text, &ip) == 1) {
		*value = ntohl(ip.s_addr);
		return 0;
	}
	if (!field_depends_on_class(field) || isdigit((unsigned char)*text))
		return ml_value_parse(field, text, value, error);
	for (size_t i = 0; i < schema->class_count; i++) {
		if (find_in_class(schema->classes[i], field, &typed, value))
			return 0;
	}
	return ml_fail(error, "%s has no value '%s'%s", field->name, text, typed.hint);
}
