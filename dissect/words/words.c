// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/words/words.h"

#include <arpa/inet.h>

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

ML_INLINE bool has_name(const struct known_node *node)
{
	return node && (node->alias || node->description_length);
}

ML_INLINE char *put_quoted_name(char *p, const struct known_node *node)
{
	p = PUT(p, "\"");
	if (!node->alias && node->description_is_plain)
		p = put_padded(p, node->description, node->description_length);
	else
		p = put_text(p, known_node_name(node), ML_TEXT_TERMINAL);
	return PUT(p, "\"");
}

char *put_named_place(char *p, const struct place *place, const struct known_node *node)
{
	p = put_place(p, place);
	return has_name(node) ? put_quoted_name(PUT(p, " "), node) : p;
}

char *put_node(char *p, const struct known_nodes *nodes, uint64_t key, const struct place *place,
	       enum node_form form)
{
	const struct known_node *node = known_node_identify(nodes, key, place);

	if (form == NODE_SHORT && has_name(node))
		return put_quoted_name(p, node);
	if (node && node->guid && (form == NODE_SHORT || !place))
		p = put_hex(PUT(p, "guid:"), node->guid, 64);
	else if (place)
		p = put_place(p, place);
	else if (known_node_key_is_lid(key))
		p = put_decimal(PUT(p, "lid:"), key);
	else
		p = put_name(p, has_name(node) ? "node" : "an unknown node");
	return has_name(node) ? put_quoted_name(PUT(p, " "), node) : p;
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

const char *link_text(char text[WORDS_MAX], enum ml_width width, enum ml_speed speed)
{
	*put_link(text, width, speed) = '\0';
	return text;
}

char *put_count(char *p, uint64_t count, const char *one, const char *many)
{
	return put_name(PUT(put_decimal(p, count), " "), count == 1 ? one : many);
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
