// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/words/words.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <sys/param.h>

#include "base/suggest.h"
#include "codec/decimal.h"
#include "codec/value.h"
#include "dissect/analysis/nodes.h"

/* The low byte of a status holds two flags and a code. */
#define STATUS_FLAGS (Status_Busy | Status_Redirect)

/* Without a branch on the number of digits, which a path makes hard to predict. */
ML_INLINE char *put_hop(char *p, unsigned int port)
{
	*p++ = ',';
	if (port >= 100)
		return put_long_decimal(p, port);
	*p = (char)('0' + port / 10);
	p += port >= 10;
	*p = (char)('0' + port % 10);
	return p + 1;
}

char *put_place(char *p, const struct place *place)
{
	if (place->kind == PLACE_GID)
		return put_ip(p, place->bytes);
	if (place->kind == PLACE_LID)
		return put_decimal(PUT(p, "lid:"), place->lid);
	if (place->lid != ML_LID_PERMISSIVE)
		p = PUT(put_decimal(PUT(p, "lid:"), place->lid), "+");
	p = PUT(p, "dr:0");
	for (unsigned int hop = 1, hops = place->hops; hop <= hops; hop++)
		p = put_hop(p, place->bytes[hop]);
	return p;
}

char *put_node_name(char *p, const struct known_node *node)
{
	if (!node || (!node->alias && !node->description_length))
		return p;
	p = PUT(p, " \"");
	if (!node->alias && node->description_is_plain)
		p = put_padded(p, node->description, node->description_length);
	else
		p = put_text(p, known_node_name(node), ML_TEXT_TERMINAL);
	return PUT(p, "\"");
}

char *put_named_place(char *p, const struct place *place, const struct known_node *node)
{
	return put_node_name(put_place(p, place), node);
}

static char *put_name_or_hex(char *p, const char *name, uint64_t value, unsigned int bits)
{
	return name ? put_name(p, name) : put_hex(p, value, bits);
}

char *put_class(char *p, const struct ml_class *class, unsigned int id)
{
	return put_name_or_hex(p, class ? class->name : NULL, id, MAD_MgmtClass.width);
}

static const char *method_name(const struct ml_class *class, unsigned int method)
{
	return ml_value_name(class ? class->methods : NULL, method)
		       ?: ml_value_name(ENUM_Method, method);
}

char *put_method(char *p, const struct ml_class *class, unsigned int method)
{
	return put_name_or_hex(p, method_name(class, method), method, MAD_Method.width);
}

char *put_attribute(char *p, const struct ml_layout *attribute, unsigned int id)
{
	return put_name_or_hex(p, attribute ? attribute->name : NULL, id, MAD_AttributeID.width);
}

char *put_status(char *p, const struct ml_class *class, unsigned int status)
{
	const unsigned int parts[] = {
		status & Status_Busy,
		status & Status_Redirect,
		(uint8_t)status & ~STATUS_FLAGS,
		status & ~UINT8_MAX,
	};
	const char *start = p;

	if (!status)
		return put_name(p, ml_value_name(ENUM_Status, status));
	for (size_t i = 0; i < ML_COUNT(parts); i++) {
		const char *name = ml_value_name(ENUM_Status, parts[i]);

		if (!parts[i])
			continue;
		if (parts[i] > UINT8_MAX && class)
			name = ml_value_name(class->statuses, parts[i] >> ML_CLASS_STATUS_SHIFT);
		if (p != start)
			p = PUT(p, "|");
		p = put_name_or_hex(p, name, parts[i], MAD_Status.width);
	}
	return p;
}

char *put_title(char *p, const struct mad_title *title)
{
	const struct ml_class *class = title->class;

	if (!class && title->class_id != CLASS_SubnDirected)
		p = PUT(p, "Class ");
	/* The specification has one set of method names for both SMP classes. */
	if (title->class_id == CLASS_SubnDirected)
		p = PUT(p, "Subn");
	else
		p = put_class(p, class, title->class_id);
	if (!class || !method_name(class, title->method))
		*p++ = ' ';
	p = put_method(p, class, title->method);
	return PUT(put_attribute(PUT(p, "("), title->attribute, title->attribute_id), ")");
}

char *put_link(char *p, enum ml_width width, enum ml_speed speed)
{
	unsigned int mbps = ml_link_mbps(speed, width);

	p = put_name(PUT(put_name(p, ml_width_name(width)), " "), ml_speed_name(speed));
	if (!mbps)
		return p;
	p = put_decimal(PUT(p, ", "), mbps / 1000);
	if (mbps % 1000)
		p = put_decimal(PUT(p, "."), mbps % 1000 / 100);
	return PUT(p, " Gb/s");
}

char *put_number(char *p, const struct ml_field *field, uint64_t value)
{
	bool is_mask = field->names && field->names->bit_count && field->bits.width > 8;
	char text[ML_DECIMAL_MAX];

	if (ml_is_decimal(field))
		return put_name(p, ml_decimal_text(text, field, value));
	if (is_mask || (field->type != ML_UINT && field->type != ML_LID))
		return put_hex(p, value, field->bits.width);
	return put_decimal(p, value);
}

char *put_names(char *p, const struct ml_enum *names, uint64_t value, const char *separator)
{
	const char *name = ml_value_name(names, value), *start = p;

	if (name)
		return put_name(p, name);
	for (size_t i = 0; names && i < names->bit_count; i++) {
		if (!(value & names->bits[i].value))
			continue;
		if (p != start)
			p = put_name(p, separator);
		p = put_name(p, names->bits[i].name);
		value &= ~names->bits[i].value;
	}
	return value && p != start ? put_hex(put_name(p, separator), value, 0) : p;
}

char *put_bytes(char *p, const struct ml_field *field, struct ml_span bytes,
		enum ml_text_style style)
{
	struct in6_addr ip;

	switch (field->type) {
	case ML_IP:
		/* Unlike put_ip(), this keeps apart two addresses that differ. */
		memcpy(&ip, bytes.data, sizeof(ip));
		return IN6_IS_ADDR_V4COMPAT(&ip) ? put_ip(p, bytes.data) : put_gid(p, bytes.data);
	case ML_GID:
		return put_gid(p, bytes.data);
	case ML_STRING:
		return put_text(p, bytes_up_to_zero(bytes), style);
	default:
		return put_hex_bytes(p, bytes);
	}
}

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

int field_parse_unsigned(const struct ml_schema *schema, const struct ml_field *field,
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
