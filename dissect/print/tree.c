// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* -V: every field of every layer, one to a line. */
#include <sys/param.h>

#include "codec/device/device.h"
#include "codec/value.h"
#include "dissect/print/internal.h"

#define INDENT 2
#define BYTES_PER_ROW 16
#define ROW_BITS 128

struct tree {
	struct printer *printer;
	const struct packet_layers *packet; /* NULL where names must not depend on the class */
	uint64_t first_lid;		    /* of a block of a forwarding table */
};

ML_INLINE char *start_line(const struct tree *tree, char *p, unsigned int depth)
{
	p = print_room(tree->printer, p);
	memset(p, ' ', 32);
	return p + depth * INDENT;
}

static char *put_label(char *p, const struct ml_field *field)
{
	return PUT(put_name(p, field->name), ": ");
}

static char *put_heading(const struct tree *tree, char *p, const struct ml_layout *layout)
{
	char *end = memo_recall(tree->printer, p, &layout->size, 0);

	if (end)
		return end;
	end = put_name(STYLE(tree->printer, p, STYLE_BOLD), layout->name);
	return memo_remember(tree->printer, &layout->size, 0, p,
			     STYLE(tree->printer, end, STYLE_PLAIN));
}

/* Nothing if the value has no name. */
static char *put_field_name(const struct tree *tree, char *p, const struct ml_field *field,
			    uint64_t value)
{
	const struct packet_layers *packet = tree->packet;
	const struct ml_device *device;

	if (field == FIELD_IPv4_Source || field == FIELD_IPv4_Destination)
		return put_ipv4(p, value);
	if (field == FIELD_NodeInfo_DeviceID) {
		device = ml_device_by_id(value >> 32, (uint16_t)value);
		return device ? put_name(p, device->title) : p;
	}
	if (!packet || !packet->class || !field_depends_on_class(field))
		return put_names(p, field->names, value, ", ");
	if (field == FIELD_MAD_MgmtClass)
		return put_name(p, packet->class->name);
	if (field == FIELD_MAD_Method)
		return put_method(p, packet->class, (uint8_t)value);
	if (field == FIELD_MAD_AttributeID)
		return packet->attribute ? put_name(p, packet->attribute->name) : p;
	return put_status(p, packet->class, (uint16_t)value);
}

/* Above its own bits, @key holds whatever else the name of a value depends on. */
static char *put_field_number(const struct tree *tree, char *p, const struct ml_field *field,
			      uint64_t key)
{
	uint64_t value = key & ml_max(field->bits);
	char *end;

	if (key_is_masked(tree->printer, field, value))
		return PUT(p, MASKED_KEY);
	if (field->names && field->names->bit_count) {
		p = put_hex(p, value, field->bits.width);
		end = put_field_name(tree, PUT(p, " ("), field, key);
		return end == p + 2 ? p : PUT(end, ")");
	}
	end = put_field_name(tree, p, field, key);
	if (end == p)
		end = put_number(p, field, value);
	else if (field_depends_on_class(field))
		end = PUT(put_hex(PUT(end, " ("), value, roundup(field->bits.width, 8)), ")");
	else
		end = PUT(put_number(PUT(end, " ("), field, value), ")");
	return field->unit ? put_name(PUT(end, " "), field->unit) : end;
}

ML_INLINE char *put_number_line(const struct tree *tree, char *p, const struct ml_field *field,
				uint64_t key)
{
	char *end = memo_recall(tree->printer, p, field, key);

	if (end)
		return end;
	end = put_label(p, field);
	end = put_field_number(tree, end, field, key);
	return memo_remember(tree->printer, field, key, p, PUT(end, "\n"));
}

ML_INLINE uint64_t context_of(const struct tree *tree, const struct ml_field *field,
			      struct ml_span image)
{
	const struct packet_layers *packet = tree->packet;

	if (field == FIELD_NodeInfo_DeviceID)
		return ml_get(image, NodeInfo_VendorID);
	if (!packet || !packet->class || !field_depends_on_class(field))
		return 0;
	return (uint64_t)packet->class->oui << 8 | ml_get(image, MAD_MgmtClass);
}

static char *put_hex_rows(const struct tree *tree, char *p, struct ml_span bytes,
			  unsigned int depth)
{
	for (size_t at = 0; at < bytes.size; at += BYTES_PER_ROW) {
		struct ml_span row = ml_slice(bytes, at, BYTES_PER_ROW);

		p = PUT(put_hex(start_line(tree, p, depth), at, 16), ":");
		for (size_t i = 0; i < row.size; i++)
			p = put_hex_byte(PUT(p, " "), row.data[i]);
		*p++ = '\n';
	}
	return p;
}

/* Says how many bytes there are, and shows them up to the last row that is not all zeros. */
static char *put_dump(const struct tree *tree, char *p, struct ml_span bytes, unsigned int depth)
{
	struct ml_span shown =
		ml_slice(bytes, 0, roundup(bytes_trim_zeros(bytes).size, BYTES_PER_ROW));

	p = PUT(put_decimal(p, bytes.size), " bytes");
	if (shown.size < bytes.size)
		p = shown.size ? PUT(p, ", ending in zeros") : PUT(p, ", all zeros");
	return put_hex_rows(tree, PUT(p, "\n"), shown, depth + 1);
}

static char *put_field_bytes(const struct tree *tree, char *p, const struct ml_field *field,
			     struct ml_span bytes, unsigned int depth)
{
	if (field->type == ML_BYTES && bytes.size > BYTES_PER_ROW)
		return put_dump(tree, p, bytes, depth);
	if (field->type != ML_STRING)
		return PUT(put_bytes(p, field, bytes, ML_TEXT_TERMINAL), "\n");
	return PUT(put_bytes(PUT(p, "\""), field, bytes, ML_TEXT_TERMINAL), "\"\n");
}

static char *put_index(char *p, const char *name, size_t first, size_t last)
{
	p = put_decimal(PUT(put_name(p, name), "["), first);
	if (last != first)
		p = put_decimal(PUT(p, ".."), last);
	return PUT(p, "]");
}

static char *put_path(char *p, const struct ml_field *field, struct ml_span path)
{
	p = put_label(p, field);
	for (size_t i = 0; i < path.size; i++)
		p = PUT(put_decimal(p, path.data[i]), ",");
	p[-1] = '\n';
	return p;
}

/* Plain numbers go several to a line. */
static char *put_number_rows(const struct tree *tree, char *p, const struct ml_field *field,
			     struct ml_span image, size_t count, unsigned int depth)
{
	size_t per_row = ROW_BITS / MAX(field->bits.width, 8);
	size_t base = field_is_by_lid(field) ? tree->first_lid : 0;

	for (size_t first = 0; first < count; first += per_row) {
		size_t end = MIN(first + per_row, count);

		p = start_line(tree, p, depth);
		p = PUT(put_index(p, field->name, base + first, base + end - 1), ":");
		for (size_t i = first; i < end; i++)
			p = put_number(PUT(p, " "), field,
				       ml_get(image, ml_element(field->bits, i)));
		*p++ = '\n';
	}
	return p;
}

static char *put_fields(const struct tree *tree, char *p, const struct ml_layout *layout,
			struct ml_span image, unsigned int variant, unsigned int depth);

/* What follows the name of a field or an element. */
static char *put_item(const struct tree *tree, char *p, const struct ml_field *field,
		      struct ml_bits bits, struct ml_span image, unsigned int depth)
{
	if (field->layout)
		return put_fields(tree, PUT(p, "\n"), field->layout, ml_bytes(image, bits), 0,
				  depth + 1);
	if (ml_is_number(field))
		return PUT(put_field_number(tree, PUT(p, ": "), field, ml_get(image, bits)), "\n");
	return put_field_bytes(tree, PUT(p, ": "), field, ml_bytes(image, bits), depth);
}

static char *put_array(const struct tree *tree, char *p, const struct ml_field *field,
		       struct ml_span image, unsigned int depth)
{
	size_t count = field_shown_count(field, image);

	if (field_is_path(field))
		return put_path(start_line(tree, p, depth), field,
				ml_slice(ml_bytes(image, field->bits), 0, count));
	if (ml_is_number(field) && !field->names && field->type != ML_KEY)
		return put_number_rows(tree, p, field, image, count, depth);
	for (size_t i = 0; i < count; i++) {
		p = put_index(start_line(tree, p, depth), field->name, i, i);
		p = put_item(tree, p, field, ml_element(field->bits, i), image, depth);
	}
	return p;
}

static char *put_fields(const struct tree *tree, char *p, const struct ml_layout *layout,
			struct ml_span image, unsigned int variant, unsigned int depth)
{
	ml_for_each_field(field, layout) {
		if (!field_is_captured(field, image) || !field_is_there(field, image, variant))
			continue;
		if (field->bits.count) {
			p = put_array(tree, p, field, image, depth);
		} else if (ml_is_number(field)) {
			uint64_t key = field_get_any(image, field->bits);

			key |= context_of(tree, field, image) << 32;
			p = put_number_line(tree, start_line(tree, p, depth), field, key);
		} else {
			p = put_name(start_line(tree, p, depth), field->name);
			p = put_item(tree, p, field, field->bits, image, depth);
		}
	}
	return p;
}

static char *put_layer_fields(struct printer *printer, char *p, const struct ml_layout *layout,
			      struct ml_span image, struct ml_span left, unsigned int variant)
{
	(void)left;
	return put_fields(&(struct tree){ .printer = printer }, p, layout, image, variant, 2);
}

static char *put_mad_header(const struct tree *tree, char *p, struct ml_span mad)
{
	const struct ml_layout start = print_mad_half(true), rest = print_mad_half(false);
	uint64_t key = ml_get(mad, MAD_START);
	const void *owner = tree->packet->class;

	if (!owner || mad.size < SIZEOF_MAD)
		return put_fields(tree, p, LAYOUT_MAD, mad, 0, 2);
	p = print_start_of_run(tree->printer, p);
	p = memo_recall(tree->printer, p, owner, key)
		    ?: memo_remember(tree->printer, owner, key, p,
				     put_fields(tree, p, &start, mad, 0, 2));
	return put_fields(tree, p, &rest, mad, 0, 2);
}

static bool is_folded(const struct tree *tree, const struct ml_layout *layout)
{
	return tree->printer->is_expanded && !tree->printer->is_expanded[layout->index];
}

static char *put_layer(const struct tree *tree, char *p, const struct ml_layout *layout,
		       struct ml_span image, unsigned int variant)
{
	*p++ = '\n';
	if (is_folded(tree, layout))
		return p;
	if (layout == LAYOUT_MAD)
		p = put_mad_header(tree, p, image);
	else if (tree->first_lid)
		p = put_fields(tree, p, layout, image, variant, 2);
	else
		p = print_memoized(tree->printer, p, layout, image, ml_span(NULL, 0), variant,
				   put_layer_fields);
	if (image.size >= layout->size || tree->packet->mad.size == ML_MAD_SIZE)
		return p;
	return PUT(start_line(tree, p, 2), "[truncated: the rest was not captured]\n");
}

static char *put_masked_udp(const struct tree *tree, char *p, struct ml_span udp)
{
	const struct ml_layout start = print_udp_before_checksum();

	p = put_fields(tree, PUT(p, "\n"), &start, udp, 0, 2);
	p = put_name(start_line(tree, p, 2), FIELD_UDP_Checksum->name);
	return PUT(p, ": " MASKED_KEY "\n");
}

static char *put_headers(const struct tree *tree, char *p, const struct packet_layer *layer,
			 size_t count)
{
	for (; count; count--, layer++) {
		p = put_heading(tree, start_line(tree, p, 1), layer->layout);
		if (print_masks_checksum(tree->printer, tree->packet, layer) &&
		    !is_folded(tree, layer->layout))
			p = put_masked_udp(tree, p, layer->bytes);
		else
			p = put_layer(tree, p, layer->layout, layer->bytes, 0);
	}
	return p;
}

static char *put_images(struct tree *tree, char *p, const struct images *images)
{
	const struct ml_layout *attribute = tree->packet->attribute;
	uint32_t modifier = ml_get(tree->packet->mad, MAD_AttributeModifier);

	for (size_t i = 0; i < images->count; i++) {
		tree->first_lid = attribute_first_lid(attribute, images_at(images, i), modifier);
		p = put_heading(tree, start_line(tree, p, 1), attribute);
		if (images->is_table) {
			p = put_decimal(PUT(p, " "), i + 1);
			p = put_decimal(PUT(p, " of "), images->count);
		}
		if (attribute->variant_count) {
			p = put_name(PUT(p, ", "), attribute->variants[images->variant]);
			p = images->variant_is_assumed ? PUT(p, " layout assumed")
						       : PUT(p, " layout");
		}
		p = put_layer(tree, p, attribute, images_at(images, i), images->variant);
	}
	return p;
}

static char *put_payload(const struct tree *tree, char *p, struct ml_span payload)
{
	const struct packet_layers *packet = tree->packet;

	p = put_attribute(start_line(tree, p, 1), packet->attribute,
			  ml_get(packet->mad, MAD_AttributeID));
	p = PUT(p, " data: ");
	/* A segment's bytes may hold keys, and the records are shown once the last has come. */
	if (packet->attribute && packet->attribute->size && !tree->printer->options.show_keys)
		return PUT(put_decimal(p, payload.size), " bytes of a longer message\n");
	return put_dump(tree, p, payload, 1);
}

char *print_tree(struct printer *printer, char *p, const struct dissection *dissection)
{
	const struct packet_layers *packet = &dissection->packet;
	struct tree tree = { .printer = printer, .packet = packet };

	p = put_decimal(PUT(STYLE(printer, p, STYLE_BOLD), "Frame "), packet->record.number);
	p = PUT(STYLE(printer, p, STYLE_PLAIN), " at ");
	p = print_time(printer, p, dissection, 0, 9);
	p = print_summary(printer, PUT(p, ": "), dissection);
	p = put_headers(&tree, p, packet->layers + packet->first_wire_layer,
			packet->layer_count - packet->first_wire_layer);
	p = put_headers(&tree, p, &dissection->view, dissection->view.layout != NULL);
	if (dissection->payload.size)
		p = put_payload(&tree, p, dissection->payload);
	p = put_images(&tree, p, &dissection->images);
	return PUT(p, "\n");
}

char *print_tree_image(struct printer *printer, char *p, const struct ml_layout *layout,
		       struct ml_span image, unsigned int variant, uint32_t modifier)
{
	const struct tree tree = { printer, NULL, attribute_first_lid(layout, image, modifier) };

	p = put_heading(&tree, p, layout);
	if (!layout->size)
		return put_dump(&tree, PUT(p, ": "), image, 0);
	return put_fields(&tree, PUT(p, "\n"), layout, image, variant, 1);
}
