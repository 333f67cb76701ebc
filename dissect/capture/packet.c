// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/capture/packet.h"

#include "base/hash.h"
#include "dissect/capture/links.h"

void decoder_init(struct decoder *decoder, const struct ml_schema *schema)
{
	*decoder = (struct decoder){ .schema = schema };
	for (size_t id = 0; id < ML_COUNT(decoder->classes); id++)
		decoder->classes[id] = ml_class_by_id(schema, id, 0);
	for (size_t i = 0; i < schema->class_count; i++) {
		const struct ml_class *class = schema->classes[i];

		for (size_t id = class->first_id; class->oui && id <= class->last_id; id++)
			decoder->depends_on_oui[id] = true;
	}
}

/* A search of the class for each packet would cost more in wrong branches than all its headers. */
static const struct ml_layout *find_attribute(struct decoder *decoder, const struct ml_class *class,
					      uint16_t id)
{
	struct recent_attribute *recent =
		&decoder->recent[ml_hash_slot((uintptr_t) class + id, RECENT_ATTRIBUTE_BITS)];

	if (recent->class != class || recent->id != id)
		*recent = (struct recent_attribute){ class, ml_attribute_by_id(class, id), id };
	return recent->attribute;
}

static void decode_mad(struct decoder *decoder, struct packet_layers *packet)
{
	struct ml_span mad = packet->mad;
	uint8_t id = ml_get(mad, MAD_MgmtClass);
	const struct ml_class *class = decoder->classes[id];

	if (decoder->depends_on_oui[id])
		class = ml_class_by_id(decoder->schema, id, ml_get(mad, Vendor_OUI));
	packet->class = class;
	packet->attribute = ml_fits(mad, MAD_AttributeID)
				    ? find_attribute(decoder, class, ml_get(mad, MAD_AttributeID))
				    : NULL;
	packet->data = ml_mad_data(mad, class, packet->attribute);
	packet->layers[packet->layer_count++] = (struct packet_layer){ LAYOUT_MAD, mad };
	for (size_t i = 0; class && i < class->header_count; i++)
		packet->layers[packet->layer_count++] =
			(struct packet_layer){ class->headers[i], mad };
}

enum decoded packet_decode_links(struct packet_layers *packet)
{
	packet->address = (struct ml_address){ 0 };
	packet->wire = ml_span(packet->record.bytes.data, packet->record.bytes.size);
	packet->wire_size = packet->record.wire_size;
	packet->lrh = ml_span(NULL, 0);
	packet->grh = ml_span(NULL, 0);
	packet->ip = ml_span(NULL, 0);
	packet->has_good_crcs = false;
	packet->layer_count = packet->first_wire_layer = 0;
	return links_decode(packet);
}

enum decoded packet_decode(struct decoder *decoder, struct packet_layers *packet)
{
	enum decoded decoded = packet_decode_links(packet);

	if (decoded == DECODED_MAD)
		decode_mad(decoder, packet);
	return decoded;
}

static unsigned int check_crcs(const struct packet_layers *packet)
{
	const uint8_t *start = packet->lrh.data ?: packet->grh.data ?: packet->ip.data;
	enum ml_framing framing = packet->grh.size ? ML_FRAMING_ROCE_V1 : ML_FRAMING_ROCE_V2;
	uint32_t icrc = ml_icrc_stored(packet->icrc);
	uint16_t vcrc = ml_vcrc_stored(packet->vcrc);
	unsigned int bad = 0;

	if (packet->icrc.size < ML_ICRC_SIZE || (!icrc && !vcrc))
		return 0;
	if (icrc != ml_icrc(packet->lrh.size ? ML_FRAMING_IB : framing,
			    ml_span(start, packet->icrc.data - start)))
		bad |= BAD_ICRC;
	if (packet->vcrc.size == ML_VCRC_SIZE &&
	    vcrc != ml_vcrc(ml_span(start, packet->vcrc.data - start)))
		bad |= BAD_VCRC;
	return bad;
}

unsigned int packet_bad_crcs(const struct packet_layers *packet)
{
	return packet->has_good_crcs ? 0 : check_crcs(packet);
}

bool packet_ends_in_good_crcs(const struct packet_layers *packet)
{
	struct ml_span trailer = packet_trailer(packet);

	return packet->mad.size == ML_MAD_SIZE && packet->icrc.data == trailer.data &&
	       trailer.size == ML_ICRC_SIZE + (packet->lrh.size ? ML_VCRC_SIZE : 0) &&
	       ml_icrc_stored(trailer) && !packet_bad_crcs(packet);
}
