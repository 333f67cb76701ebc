// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/words/keys.h"

#include <sys/param.h>

#include "dissect/analysis/reassembly.h"
#include "dissect/put.h"

/* Offsets count from the start of the MAD. What began in an earlier segment has a negative one. */
struct key_search {
	struct ml_span mad;
	struct ml_span bytes;
	int64_t bytes_at;
	bool *marks; /* optional: set for each byte of the MAD that is part of a key */
};

static bool has_nonzero(const struct key_search *search, int64_t at, int64_t size)
{
	int64_t first = MAX(at - search->bytes_at, 0);
	int64_t end = at + size - search->bytes_at;

	if (end <= first)
		return false;
	return bytes_trim_zeros(ml_slice(search->bytes, first, end - first)).size != 0;
}

static void mark(const struct key_search *search, int64_t at, int64_t size)
{
	int64_t end = MIN(at + size, search->bytes_at + (int64_t)search->bytes.size);

	for (at = MAX(at, search->bytes_at); search->marks && at < end; at++)
		search->marks[at] = true;
}

static bool layout_has_key(const struct key_search *search, const struct ml_layout *layout,
			   int64_t at);

static bool field_has_key(const struct key_search *search, const struct ml_field *field, int64_t at)
{
	bool found = false;

	for (size_t i = 0; i < ml_item_count(field->bits); i++) {
		struct ml_bits bits = ml_item(field->bits, i);
		int64_t item_at = at + bits.at / 8;
		int64_t size = howmany(bits.at % 8 + bits.width, 8);

		if (!has_nonzero(search, item_at, size))
			continue;
		if (!field->layout)
			mark(search, item_at, size);
		found |= !field->layout || layout_has_key(search, field->layout, item_at);
	}
	return found;
}

static bool layout_has_key(const struct key_search *search, const struct ml_layout *layout,
			   int64_t at)
{
	/* A condition cannot be tested if what it depends on was in an earlier segment. */
	bool starts_here = at >= search->bytes_at;
	bool found = false;

	ml_for_each_field(field, layout) {
		if (field->type != ML_KEY && !field->layout)
			continue;
		if (starts_here && field->condition &&
		    !ml_field_present(field, ml_from(search->mad, at), MAX(field->variant, 1) - 1))
			continue;
		found |= field_has_key(search, field, at);
	}
	return found;
}

static bool data_has_key(const struct key_search *search, const struct packet_layers *packet)
{
	int64_t at = search->bytes_at;
	int64_t end = at + (int64_t)search->bytes.size;
	int64_t earlier = 0;
	bool found = false;
	int64_t stride;

	if (mad_is_b_key_trap(packet))
		return layout_has_key(search, LAYOUT_TrapB_Key, at + Notice_DataDetails.at / 8);
	if (rmpp_is_packet(packet->class, packet->mad) &&
	    ml_get(packet->mad, RMPP_RMPPType) == RMPPType_Data) {
		int64_t number = (int64_t)ml_get(packet->mad, RMPP_SegmentNumber);

		earlier = MAX(number - 1, 0) * (ML_MAD_SIZE - packet->class->data_at);
	}
	if (ml_get(packet->mad, MAD_MgmtClass) != CLASS_SubnAdm)
		return layout_has_key(search, packet->attribute, at - earlier);
	stride = (int64_t)ml_sa_record_stride(packet->mad, packet->attribute);
	for (at -= earlier % stride; at < end; at += stride)
		found |= layout_has_key(search, packet->attribute, at);
	return found;
}

static bool packet_has_key(struct key_search search, const struct packet_layers *packet)
{
	const struct ml_class *class = packet->class;
	size_t data_at = packet->data.data - packet->mad.data;
	bool found = false;

	for (size_t i = 0; class && i < class->header_count; i++)
		found |= layout_has_key(&search, class->headers[i], 0);
	if (!class || !packet->attribute || !packet->attribute->size)
		return found;
	search.bytes = ml_slice(search.bytes, data_at - search.bytes_at, packet->data.size);
	search.bytes_at = (int64_t)data_at;
	return (bytes_trim_zeros(search.bytes).size && data_has_key(&search, packet)) || found;
}

bool keys_are_in(const struct packet_layers *packet, struct ml_span bytes, size_t at)
{
	return packet_has_key((struct key_search){ packet->mad, bytes, (int64_t)at, NULL }, packet);
}

void keys_find(struct keys_mask *mask, const struct packet_layers *packet)
{
	*mask = (struct keys_mask){ 0 };
	mask->any = packet_has_key((struct key_search){ packet->mad, packet->mad, 0, mask->in_mad },
				   packet);
}

static bool is_in_udp_checksum(const struct packet_layers *packet, const uint8_t *byte)
{
	for (size_t i = 0; i < packet->layer_count; i++) {
		struct ml_span sum = ml_bytes(packet->layers[i].bytes, UDP_Checksum);

		if (packet->layers[i].layout == LAYOUT_UDP && byte >= sum.data &&
		    byte < sum.data + sum.size)
			return true;
	}
	return false;
}

bool keys_hide(const struct keys_mask *mask, const struct packet_layers *packet, size_t at)
{
	size_t mad_at = packet->mad.data - packet->wire.data;

	if (!mask->any)
		return false;
	if (at < mad_at)
		return is_in_udp_checksum(packet, packet->wire.data + at);
	return at - mad_at >= packet->mad.size || mask->in_mad[at - mad_at];
}
