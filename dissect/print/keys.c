// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Finds keys in bytes that are printed as hex: segments, cut fields, and records past a table. */
#include <sys/param.h>

#include "dissect/analysis/reassembly.h"
#include "dissect/print/internal.h"

/* Offsets count from the start of the MAD. What began in an earlier segment has a negative one. */
struct key_search {
	struct ml_span mad;
	struct ml_span bytes;
	int64_t bytes_at;
};

static bool has_nonzero(const struct key_search *search, int64_t at, int64_t size)
{
	int64_t first = MAX(at - search->bytes_at, 0);
	int64_t end = at + size - search->bytes_at;

	if (end <= first)
		return false;
	return bytes_trim_zeros(ml_slice(search->bytes, first, end - first)).size != 0;
}

static bool layout_has_key(const struct key_search *search, const struct ml_layout *layout,
			   int64_t at);

static bool field_has_key(const struct key_search *search, const struct ml_field *field, int64_t at)
{
	for (size_t i = 0; i < ml_item_count(field->bits); i++) {
		struct ml_bits bits = ml_item(field->bits, i);
		int64_t item_at = at + bits.at / 8;

		if (!has_nonzero(search, item_at, howmany(bits.at % 8 + bits.width, 8)))
			continue;
		if (!field->layout || layout_has_key(search, field->layout, item_at))
			return true;
	}
	return false;
}

static bool layout_has_key(const struct key_search *search, const struct ml_layout *layout,
			   int64_t at)
{
	/* A condition cannot be tested if what it depends on was in an earlier segment. */
	bool starts_here = at >= search->bytes_at;

	ml_for_each_field(field, layout) {
		if (field->type != ML_KEY && !field->layout)
			continue;
		if (starts_here && field->condition &&
		    !ml_field_present(field, ml_from(search->mad, at), MAX(field->variant, 1) - 1))
			continue;
		if (field_has_key(search, field, at))
			return true;
	}
	return false;
}

static bool data_has_key(const struct key_search *search, const struct packet_layers *packet)
{
	int64_t at = search->bytes_at;
	int64_t end = at + (int64_t)search->bytes.size;
	int64_t earlier = 0;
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
	for (at -= earlier % stride; at < end; at += stride) {
		if (layout_has_key(search, packet->attribute, at))
			return true;
	}
	return false;
}

bool print_has_key(const struct packet_layers *packet, struct ml_span bytes, size_t at)
{
	const struct ml_class *class = packet->class;
	size_t data_at = packet->data.data - packet->mad.data;
	struct key_search search = { packet->mad, bytes, (int64_t)at };

	for (size_t i = 0; class && i < class->header_count; i++) {
		if (layout_has_key(&search, class->headers[i], 0))
			return true;
	}
	if (!class || !packet->attribute || !packet->attribute->size)
		return false;
	search.bytes = ml_slice(bytes, data_at - at, packet->data.size);
	search.bytes_at = (int64_t)data_at;
	return bytes_trim_zeros(search.bytes).size && data_has_key(&search, packet);
}
