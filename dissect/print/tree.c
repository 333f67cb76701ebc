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
	struct ml_printer *printer;
	const struct ml_packet *packet; /* NULL where names must not depend on the class */
};

ML_INLINE char *start_line(const struct tree *tree, char *p, unsigned int depth)
{
	p = ml_print_room(tree->printer, p);
	memset(p, ' ', 32);
	return p + depth * INDENT;
}

static char *put_label(char *p, const struct ml_field *field)
{
	return ML_PUT(ml_put_name(p, field->name), ": ");
}

static char *put_heading(const struct tree *tree, char *p, const struct ml_layout *layout)
{
	char *end = ml_recall(tree->printer, p, &layout->size, 0);

	if (end)
		return end;
	end = ml_put_name(ML_STYLE(tree->printer, p, ML_BOLD), layout->name);
	return ml_remember(tree->printer, &layout->size, 0, p,
			   ML_STYLE(tree->printer, end, ML_PLAIN));
}

/* Nothing if the value has no name. */
static char *put_name(const struct tree *tree, char *p, const struct ml_field *field,
		      uint64_t value)
{
	const struct ml_packet *packet = tree->packet;
	const struct ml_device *device;

	if (field == FIELD_IPv4_Source || field == FIELD_IPv4_Destination)
		return ml_put_ipv4(p, value);
	if (field == FIELD_NodeInfo_DeviceID) {
		device = ml_device_by_id(value >> 32, (uint16_t)value);
		return device ? ml_put_name(p, device->title) : p;
	}
	if (!packet || !packet->class || !ml_depends_on_class(field))
		return ml_put_names(p, field->names, value, ", ");
	if (field == FIELD_MAD_MgmtClass)
		return ml_put_name(p, packet->class->name);
	if (field == FIELD_MAD_Method)
		return ml_put_method(p, packet->class, (uint8_t)value);
	if (field == FIELD_MAD_AttributeID)
		return packet->attribute ? ml_put_name(p, packet->attribute->name) : p;
	return ml_put_status(p, packet->class, (uint16_t)value);
}

/* Above its own bits, @key holds whatever else the name of a value depends on. */
static char *put_number(const struct tree *tree, char *p, const struct ml_field *field,
			uint64_t key)
{
	uint64_t value = key & ml_max(field->bits);
	char *end;

	if (ml_is_masked(tree->printer, field, value))
		return ML_PUT(p, ML_MASKED_KEY);
	if (field->names && field->names->bit_count) {
		p = ml_put_hex(p, value, field->bits.width);
		end = put_name(tree, ML_PUT(p, " ("), field, key);
		return end == p + 2 ? p : ML_PUT(end, ")");
	}
	end = put_name(tree, p, field, key);
	if (end == p)
		end = ml_put_number(p, field, value);
	else if (ml_depends_on_class(field))
		end = ML_PUT(ml_put_hex(ML_PUT(end, " ("), value, roundup(field->bits.width, 8)),
			     ")");
	else
		end = ML_PUT(ml_put_number(ML_PUT(end, " ("), field, value), ")");
	return field->unit ? ml_put_name(ML_PUT(end, " "), field->unit) : end;
}

ML_INLINE char *put_number_line(const struct tree *tree, char *p, const struct ml_field *field,
				uint64_t key)
{
	char *end = ml_recall(tree->printer, p, field, key);

	if (end)
		return end;
	end = put_label(p, field);
	end = put_number(tree, end, field, key);
	return ml_remember(tree->printer, field, key, p, ML_PUT(end, "\n"));
}

ML_INLINE uint64_t context_of(const struct tree *tree, const struct ml_field *field,
			      struct ml_span image)
{
	const struct ml_packet *packet = tree->packet;

	if (field == FIELD_NodeInfo_DeviceID)
		return ml_get(image, NodeInfo_VendorID);
	if (!packet || !packet->class || !ml_depends_on_class(field))
		return 0;
	return (uint64_t)packet->class->oui << 8 | ml_get(image, MAD_MgmtClass);
}

static char *put_hex_rows(const struct tree *tree, char *p, struct ml_span bytes,
			  unsigned int depth)
{
	for (size_t at = 0; at < bytes.size; at += BYTES_PER_ROW) {
		struct ml_span row = ml_slice(bytes, at, BYTES_PER_ROW);

		p = ML_PUT(ml_put_hex(start_line(tree, p, depth), at, 16), ":");
		for (size_t i = 0; i < row.size; i++)
			p = ml_put_hex_bytes(ML_PUT(p, " "), ml_slice(row, i, 1));
		*p++ = '\n';
	}
	return p;
}

/* Says how many bytes there are, and shows them up to the last row that is not all zeros. */
static char *put_dump(const struct tree *tree, char *p, struct ml_span bytes, unsigned int depth)
{
	struct ml_span shown =
		ml_slice(bytes, 0, roundup(ml_without_trailing_zeros(bytes).size, BYTES_PER_ROW));

	p = ML_PUT(ml_put_decimal(p, bytes.size), " bytes");
	if (shown.size < bytes.size)
		p = shown.size ? ML_PUT(p, ", ending in zeros") : ML_PUT(p, ", all zeros");
	return put_hex_rows(tree, ML_PUT(p, "\n"), shown, depth + 1);
}

static char *put_bytes(const struct tree *tree, char *p, const struct ml_field *field,
		       struct ml_span bytes, unsigned int depth)
{
	if (field->type == ML_BYTES && bytes.size > BYTES_PER_ROW)
		return put_dump(tree, p, bytes, depth);
	if (field->type != ML_STRING)
		return ML_PUT(ml_put_bytes(p, field, bytes, ML_TEXT_TERMINAL), "\n");
	return ML_PUT(ml_put_bytes(ML_PUT(p, "\""), field, bytes, ML_TEXT_TERMINAL), "\"\n");
}

static char *put_index(char *p, const char *name, size_t first, size_t last)
{
	p = ml_put_decimal(ML_PUT(ml_put_name(p, name), "["), first);
	if (last != first)
		p = ml_put_decimal(ML_PUT(p, ".."), last);
	return ML_PUT(p, "]");
}

static char *put_path(char *p, const struct ml_field *field, struct ml_span path)
{
	p = put_label(p, field);
	for (size_t i = 0; i < path.size; i++)
		p = ML_PUT(ml_put_decimal(p, path.data[i]), ",");
	p[-1] = '\n';
	return p;
}

/* Plain numbers go several to a line. */
static char *put_number_rows(const struct tree *tree, char *p, const struct ml_field *field,
			     struct ml_span image, size_t count, unsigned int depth)
{
	size_t per_row = ROW_BITS / MAX(field->bits.width, 8);

	for (size_t first = 0; first < count; first += per_row) {
		size_t end = MIN(first + per_row, count);

		p = ML_PUT(put_index(start_line(tree, p, depth), field->name, first, end - 1), ":");
		for (size_t i = first; i < end; i++)
			p = ml_put_number(ML_PUT(p, " "), field,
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
		return put_fields(tree, ML_PUT(p, "\n"), field->layout, ml_bytes(image, bits), 0,
				  depth + 1);
	if (ml_is_number(field))
		return ML_PUT(put_number(tree, ML_PUT(p, ": "), field, ml_get(image, bits)), "\n");
	return put_bytes(tree, ML_PUT(p, ": "), field, ml_bytes(image, bits), depth);
}

static char *put_array(const struct tree *tree, char *p, const struct ml_field *field,
		       struct ml_span image, unsigned int depth)
{
	size_t count = ml_shown_count(field, image);

	if (ml_is_path(field))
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
		if (!ml_is_captured(field, image) || !ml_is_there(field, image, variant))
			continue;
		if (field->bits.count) {
			p = put_array(tree, p, field, image, depth);
		} else if (ml_is_number(field)) {
			uint64_t key = ml_get_any(image, field->bits);

			key |= context_of(tree, field, image) << 32;
			p = put_number_line(tree, start_line(tree, p, depth), field, key);
		} else {
			p = ml_put_name(start_line(tree, p, depth), field->name);
			p = put_item(tree, p, field, field->bits, image, depth);
		}
	}
	return p;
}

static char *put_layer_fields(struct ml_printer *printer, char *p, const struct ml_layout *layout,
			      struct ml_span image, struct ml_span left, unsigned int variant)
{
	(void)left;
	return put_fields(&(struct tree){ printer, NULL }, p, layout, image, variant, 2);
}

static char *put_mad_header(const struct tree *tree, char *p, struct ml_span mad)
{
	const struct ml_layout start = ml_mad_half(true), rest = ml_mad_half(false);
	uint64_t key = ml_get(mad, ML_MAD_START);
	const void *owner = tree->packet->class;

	if (!owner || mad.size < SIZEOF_MAD)
		return put_fields(tree, p, LAYOUT_MAD, mad, 0, 2);
	p = ml_print_start_of_run(tree->printer, p);
	p = ml_recall(tree->printer, p, owner, key)
		    ?: ml_remember(tree->printer, owner, key, p,
				   put_fields(tree, p, &start, mad, 0, 2));
	return put_fields(tree, p, &rest, mad, 0, 2);
}

static char *put_layer(const struct tree *tree, char *p, const struct ml_layout *layout,
		       struct ml_span image, unsigned int variant)
{
	*p++ = '\n';
	if (layout == LAYOUT_MAD)
		p = put_mad_header(tree, p, image);
	else
		p = ml_print_memoized(tree->printer, p, layout, image, ml_span(NULL, 0), variant,
				      put_layer_fields);
	if (image.size >= layout->size || tree->packet->mad.size == ML_MAD_SIZE)
		return p;
	return ML_PUT(start_line(tree, p, 2), "[truncated: the rest was not captured]\n");
}

static char *put_headers(const struct tree *tree, char *p, const struct ml_layer *layer,
			 size_t count)
{
	for (; count; count--, layer++) {
		p = put_heading(tree, start_line(tree, p, 1), layer->layout);
		p = put_layer(tree, p, layer->layout, layer->bytes, 0);
	}
	return p;
}

static char *put_images(const struct tree *tree, char *p, const struct ml_images *images)
{
	const struct ml_layout *attribute = tree->packet->attribute;

	for (size_t i = 0; i < images->count; i++) {
		p = put_heading(tree, start_line(tree, p, 1), attribute);
		if (images->is_table) {
			p = ml_put_decimal(ML_PUT(p, " "), i + 1);
			p = ml_put_decimal(ML_PUT(p, " of "), images->count);
		}
		if (attribute->variant_count) {
			p = ml_put_name(ML_PUT(p, ", "), attribute->variants[images->variant]);
			p = images->variant_is_assumed ? ML_PUT(p, " layout assumed")
						       : ML_PUT(p, " layout");
		}
		p = put_layer(tree, p, attribute, ml_image(images, i), images->variant);
	}
	return p;
}

static char *put_payload(const struct tree *tree, char *p, struct ml_span payload)
{
	const struct ml_packet *packet = tree->packet;

	p = ml_put_attribute(start_line(tree, p, 1), packet->attribute,
			     ml_get(packet->mad, MAD_AttributeID));
	p = ML_PUT(p, " data: ");
	/* A segment's bytes may hold keys, and the records are shown once the last has come. */
	if (packet->attribute && packet->attribute->size && !tree->printer->options.show_keys)
		return ML_PUT(ml_put_decimal(p, payload.size), " bytes of a longer message\n");
	return put_dump(tree, p, payload, 1);
}

char *ml_print_tree(struct ml_printer *printer, char *p, const struct ml_dissection *dissection)
{
	const struct ml_packet *packet = &dissection->packet;
	const struct tree tree = { printer, packet };

	p = ml_put_decimal(ML_PUT(ML_STYLE(printer, p, ML_BOLD), "Frame "), packet->record.number);
	p = ML_PUT(ML_STYLE(printer, p, ML_PLAIN), " at ");
	p = ml_put_seconds(p, dissection->relative_ns, 0, 9);
	p = ml_print_summary(printer, ML_PUT(p, ": "), dissection);
	p = put_headers(&tree, p, packet->layers + packet->first_wire_layer,
			packet->layer_count - packet->first_wire_layer);
	p = put_headers(&tree, p, &dissection->view, dissection->view.layout != NULL);
	if (dissection->payload.size)
		p = put_payload(&tree, p, dissection->payload);
	p = put_images(&tree, p, &dissection->images);
	return ML_PUT(p, "\n");
}

char *ml_print_tree_image(struct ml_printer *printer, char *p, const struct ml_layout *layout,
			  struct ml_span image, unsigned int variant)
{
	const struct tree tree = { printer, NULL };

	p = put_heading(&tree, p, layout);
	if (!layout->size)
		return put_dump(&tree, ML_PUT(p, ": "), image, 0);
	return put_fields(&tree, ML_PUT(p, "\n"), layout, image, variant, 1);
}
