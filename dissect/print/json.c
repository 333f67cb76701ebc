// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * -T json: an object on one line, from which encode can rebuild the packet. Each member is written
 * with a comma after it, and close_with() takes the last one back.
 */
#include "codec/decimal.h"
#include "dissect/print/internal.h"
#include "dissect/words/keys.h"

/* What a double holds exactly, and so what survives jq and JavaScript. */
#define WIDEST_NUMBER 53
#define EXACT_DIGITS_END UINT64_C(1000000000000000) /* the same for a decimal fraction */

/* A copy of a layer, in which each field is zeroed once printed: the rest is reserved bits. */
struct leftover {
	const struct ml_layout *layout;
	unsigned int repeats;
	struct ml_span bytes;
};

#define HEX_CHUNK 4096

static void zero(struct ml_span bytes)
{
	if (bytes.size)
		memset(bytes.data, 0, bytes.size);
}

ML_INLINE char *close_with(char *p, char bracket)
{
	if (p[-1] == ',')
		p--;
	*p++ = bracket;
	return PUT(p, ",");
}

ML_INLINE char *put_key(struct printer *printer, char *p, const char *name)
{
	char *end = memo_recall(printer, p, name, 0);

	if (end)
		return end;
	end = put_text(PUT(p, "\""), ml_span(name, strnlen(name, PUT_LONGEST_NAME)), ML_TEXT_JSON);
	return memo_remember(printer, name, 0, p, PUT(end, "\":"));
}

ML_INLINE char *put_mask(char *p)
{
	return PUT(p, "\"" MASKED_KEY "\",");
}

/* A field is a number for all its values, or a string for all. */
static char *put_decimal_field(char *p, const struct ml_field *field, uint64_t value)
{
	if (field->bits.width <= WIDEST_NUMBER &&
	    ml_max(field->bits) * field->scale.factor < EXACT_DIGITS_END)
		return PUT(put_number(p, field, value), ",");
	return PUT(put_number(PUT(p, "\""), field, value), "\",");
}

ML_INLINE char *put_field_number(const struct printer *printer, char *p,
				 const struct ml_field *field, uint64_t value)
{
	if (key_is_masked(printer, field, value))
		return put_mask(p);
	if (ml_is_decimal(field))
		return put_decimal_field(p, field, value);
	if (field->bits.width <= WIDEST_NUMBER)
		return PUT(put_decimal(p, value), ",");
	return PUT(put_hex(PUT(p, "\""), value, field->bits.width), "\",");
}

/* In a tunnel the innermost layer of a kind is "IPv4", the next one out "IPv4_2", and so on. */
static char *put_layer_key(struct printer *printer, char *p, const struct ml_layout *layout,
			   unsigned int repeats)
{
	p = put_key(printer, p, layout->name);
	if (!repeats)
		return p;
	p -= strlen("\":");
	p = put_decimal(PUT(p, "_"), repeats + 1);
	return PUT(p, "\":");
}

static char *put_hex_string(struct printer *printer, char *p, struct ml_span bytes)
{
	for (*p++ = '"'; bytes.size; bytes = ml_from(bytes, HEX_CHUNK))
		p = put_hex_bytes(print_room(printer, p), ml_slice(bytes, 0, HEX_CHUNK));
	return PUT(p, "\",");
}

static char *put_object(struct printer *printer, char *p, const struct ml_layout *layout,
			struct ml_span image, struct ml_span left, unsigned int variant);

static char *put_item(struct printer *printer, char *p, const struct ml_field *field,
		      struct ml_bits bits, struct ml_span image, struct ml_span left)
{
	struct ml_span bytes = ml_bytes(image, bits);

	left = ml_bytes(left, bits);
	if (field->layout)
		return put_object(printer, p, field->layout, bytes, left, 0);
	/* JSON cannot hold a string that is not UTF-8, so its bytes count as reserved too. */
	if (field->type == ML_STRING) {
		struct ml_span text = bytes_up_to_zero(bytes);

		left = ml_slice(left, 0, ml_is_utf8(text) ? text.size : 0);
	}
	zero(left);
	return PUT(put_bytes(PUT(p, "\""), field, bytes, ML_TEXT_JSON), "\",");
}

static char *put_array(struct printer *printer, char *p, const struct ml_field *field,
		       struct ml_span image, struct ml_span left)
{
	size_t count = field_shown_count(field, image);

	*p++ = '[';
	for (size_t i = 0; i < count; i++) {
		struct ml_bits bits = ml_element(field->bits, i);

		p = print_room(printer, p);
		if (ml_is_number(field)) {
			p = put_field_number(printer, p, field, field_get_any(image, bits));
			ml_set(left, bits, 0);
		} else {
			p = put_item(printer, p, field, bits, image, left);
		}
	}
	return close_with(p, ']');
}

ML_INLINE char *put_number_member(struct printer *printer, char *p, const struct ml_field *field,
				  uint64_t value)
{
	char *end = memo_recall(printer, p, field, value);

	if (end)
		return end;
	end = put_key(printer, p, field->name);
	end = put_field_number(printer, end, field, value);
	return memo_remember(printer, field, value, p, end);
}

static char *put_members(struct printer *printer, char *p, const struct ml_layout *layout,
			 struct ml_span image, struct ml_span left, unsigned int variant)
{
	ml_for_each_field(field, layout) {
		uint64_t value;

		if (!field_is_captured(field, image) || !field_is_there(field, image, variant))
			continue;
		p = print_room(printer, p);
		if (field->bits.count) {
			p = put_array(printer, put_key(printer, p, field->name), field, image,
				      left);
			continue;
		}
		if (!ml_is_number(field)) {
			p = put_key(printer, p, field->name);
			p = put_item(printer, p, field, field->bits, image, left);
			continue;
		}
		value = field_get_any(image, field->bits);
		if (value)
			ml_set(left, field->bits, 0);
		p = put_number_member(printer, p, field, value);
	}
	return p;
}

static char *put_object(struct printer *printer, char *p, const struct ml_layout *layout,
			struct ml_span image, struct ml_span left, unsigned int variant)
{
	*p++ = '{';
	if (layout == LAYOUT_MAD && image.size >= SIZEOF_MAD) {
		const struct ml_layout start = print_mad_half(true), rest = print_mad_half(false);
		uint64_t key = ml_get(image, MAD_START);

		p = print_start_of_run(printer, p);
		p = memo_recall(printer, p, layout, key)
			    ?: memo_remember(printer, layout, key, p,
					     put_members(printer, p, &start, image, left, 0));
		ml_set(left, MAD_START, 0);
		return close_with(put_members(printer, p, &rest, image, left, 0), '}');
	}
	return close_with(put_members(printer, p, layout, image, left, variant), '}');
}

static char *put_frame(struct printer *printer, char *p, const struct dissection *dissection)
{
	const struct packet_layers *packet = &dissection->packet;

	p = PUT(p, "\"frame\":{");
	for (const struct frame_field *field = frame_fields; field->name; field++) {
		char room[WORDS_MAX];
		struct column_value value;

		if (!field->in_json || !field->get(dissection, &value, room))
			continue;
		p = put_key(printer, p, field->name);
		switch (field->kind) {
		case FRAME_TIME:
			p = put_seconds(p, (int64_t)value.number, 0, 9);
			break;
		case FRAME_DATE:
			/* In nanoseconds it has too many digits for a number. */
			p = PUT(put_seconds(PUT(p, "\""), (int64_t)value.number, 0, 9), "\"");
			break;
		case FRAME_TEXT:
			p = PUT(put_text(PUT(p, "\""), value.bytes, ML_TEXT_JSON), "\"");
			break;
		case FRAME_FLAG:
			p = PUT(p, "true");
			break;
		default:
			p = put_decimal(p, value.number);
		}
		*p++ = ',';
	}
	if (packet->mad.size < ML_MAD_SIZE || packet->wire.size != packet->wire_size) {
		p = put_decimal(PUT(p, "\"len\":"), packet->wire_size);
		p = put_decimal(PUT(p, ",\"cap_len\":"), packet->wire.size);
	}
	return close_with(p, '}');
}

/* How many layers further in have the same layout, as in a tunnel. */
static unsigned int repeats(const struct packet_layers *packet, size_t index)
{
	unsigned int count = 0;

	for (size_t i = index + 1; !packet->lrh.size && i < packet->layer_count; i++)
		count += packet->layers[i].layout == packet->layers[index].layout;
	return count;
}

static char *put_images(struct printer *printer, char *p, const struct dissection *dissection,
			struct ml_span left)
{
	const struct ml_layout *attribute = dissection->packet.attribute;
	const struct images *images = &dissection->images;

	p = put_key(printer, p, attribute->name);
	if (images->is_table)
		*p++ = '[';
	for (size_t i = 0; i < images->count; i++)
		p = print_memoized(printer, p, attribute, images_at(images, i),
				   ml_from(left, i * images->stride), images->variant, put_object);
	return images->is_table ? close_with(p, ']') : p;
}

static char *put_data(struct printer *printer, char *p, const struct dissection *dissection,
		      struct ml_span left)
{
	const struct packet_layers *packet = &dissection->packet;
	const struct images *images = &dissection->images;
	struct ml_span payload = dissection->payload;

	if (payload.size) {
		p = PUT(p, "\"payload\":");
		if (!printer->options.show_keys &&
		    keys_are_in(packet, payload, payload.data - packet->mad.data))
			p = put_mask(p);
		else
			p = put_hex_string(printer, p, payload);
		zero(ml_slice(left, payload.data - packet->mad.data, payload.size));
	}
	if (!images->count && !images->is_table)
		return p;
	if (images->is_reassembled || !images->count)
		return put_images(printer, p, dissection, ml_span(NULL, 0));
	return put_images(printer, p, dissection,
			  ml_from(left, images->bytes.data - packet->mad.data));
}

static char *put_reserved(struct printer *printer, char *p, const struct packet_layers *packet,
			  const struct leftover *leftovers, size_t count)
{
	bool any = false;

	for (size_t i = 0; i < count; i++) {
		struct ml_span bytes = bytes_trim_zeros(leftovers[i].bytes);

		if (!bytes.size)
			continue;
		if (!any)
			p = PUT(p, "\"reserved\":{");
		p = put_layer_key(printer, p, leftovers[i].layout, leftovers[i].repeats);
		if (leftovers[i].layout == LAYOUT_MAD && !printer->options.show_keys &&
		    keys_are_in(packet, bytes, 0))
			p = put_mask(p);
		else
			p = put_hex_string(printer, p, bytes);
		any = true;
	}
	return any ? close_with(p, '}') : p;
}

/* The CRCs of a packet give away most of a key in it. */
static char *put_trailer(struct printer *printer, char *p, const struct packet_layers *packet)
{
	struct ml_span trailer = packet_trailer(packet);

	p = PUT(p, "\"trailer\":");
	if (!printer->options.show_keys && trailer.size && keys_are_in(packet, packet->mad, 0))
		return put_mask(p);
	return put_hex_string(printer, p, trailer);
}

static char *put_masked_udp(struct printer *printer, char *p, struct ml_span udp,
			    struct ml_span left)
{
	const struct ml_layout start = print_udp_before_checksum();

	p = put_members(printer, PUT(p, "{"), &start, udp, left, 0);
	ml_set(left, UDP_Checksum, 0);
	return close_with(put_mask(put_key(printer, p, FIELD_UDP_Checksum->name)), '}');
}

char *print_json(struct printer *printer, char *p, const struct dissection *dissection)
{
	const struct packet_layers *packet = &dissection->packet;
	struct ml_span copy = ml_slice(ML_SPAN(printer->copy), 0, packet->wire.size);
	struct leftover leftovers[MAX_LAYERS];
	struct ml_span left = { 0 };
	bool in_mad = false;
	size_t count = 0;

	ml_copy(copy, packet->wire);
	p = put_frame(printer, PUT(p, "{"), dissection);
	for (size_t i = packet->first_wire_layer; i < packet->layer_count; i++) {
		const struct packet_layer *layer = &packet->layers[i];
		unsigned int outer = in_mad ? 0 : repeats(packet, i);

		/* The class's headers share the bytes of the MAD. */
		if (!in_mad) {
			left = ml_slice(copy, layer->bytes.data - packet->wire.data,
					layer->bytes.size);
			leftovers[count++] = (struct leftover){ layer->layout, outer, left };
			in_mad = layer->layout == LAYOUT_MAD;
		}
		p = put_layer_key(printer, p, layer->layout, outer);
		if (print_masks_checksum(printer, packet, layer))
			p = put_masked_udp(printer, p, layer->bytes, left);
		else
			p = print_memoized(printer, p, layer->layout, layer->bytes, left, 0,
					   put_object);
	}
	p = put_data(printer, p, dissection, left);
	if (!packet_ends_in_good_crcs(packet))
		p = put_trailer(printer, p, packet);
	p = close_with(put_reserved(printer, p, packet, leftovers, count), '}');
	p[-1] = '\n';
	return p;
}

char *print_json_image(struct printer *printer, char *p, const struct ml_layout *layout,
		       struct ml_span image, unsigned int variant)
{
	*p++ = '{';
	if (layout->size)
		p = put_object(printer, put_key(printer, p, layout->name), layout, image,
			       ml_slice(image, 0, 0), variant);
	else
		p = put_hex_string(printer, PUT(p, "\"payload\":"),
				   ml_slice(image, 0, ML_MAD_SIZE));
	p = close_with(p, '}');
	p[-1] = '\n';
	return p;
}
