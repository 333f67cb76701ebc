/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Splits a stored packet into its layers, down to the MAD. */
#ifndef MADLAB_DISSECT_CAPTURE_PACKET_H
#define MADLAB_DISSECT_CAPTURE_PACKET_H

#include "codec/frame.h"
#include "codec/mad.h"
#include "dissect/capture/record.h"

#define MAX_LAYERS 40

struct packet_layer {
	const struct ml_layout *layout;
	struct ml_span bytes; /* shorter than the layout if the packet was cut */
};

/* The spans point into the record. Those of absent parts are empty. */
struct packet_layers {
	struct capture_record record;
	int64_t delta_ns;    /* since the file's last packet, MAD or not; the reader sets it */
	struct ml_span wire; /* the record without an ERF header and padding */
	uint32_t wire_size;  /* more than @wire holds if the packet was cut */
	struct ml_address address;    /* RoCE has no LIDs; version 2 has IP addresses for GIDs */
	struct ml_span mad;	      /* less than ML_MAD_SIZE if the packet was cut */
	struct ml_span data;	      /* the part of @mad that holds the attribute */
	const struct ml_class *class; /* NULL if unknown */
	const struct ml_layout *attribute; /* NULL if unknown */
	struct ml_span lrh, grh, ip;
	struct ml_span icrc, vcrc;
	bool has_good_crcs; /* false until they have been checked */
	unsigned int layer_count;
	unsigned int first_wire_layer;		/* those before it are the capture's own headers */
	struct packet_layer layers[MAX_LAYERS]; /* outermost first, up to the class's headers */
};

#define RECENT_ATTRIBUTE_BITS 8

struct decoder {
	const struct ml_schema *schema;
	const struct ml_class *classes[UINT8_MAX + 1];
	bool depends_on_oui[UINT8_MAX + 1];
	struct recent_attribute {
		const struct ml_class *class;
		const struct ml_layout *attribute;
		uint16_t id;
	} recent[1 << RECENT_ATTRIBUTE_BITS];
};

enum decoded {
	DECODED_MAD,
	NO_MAD,
	UNKNOWN_LINK_TYPE,
};

void decoder_init(struct decoder *decoder, const struct ml_schema *schema);

/* Fills in the rest of @packet from its record. An ERF header overrides the record's time. */
enum decoded packet_decode(struct decoder *decoder, struct packet_layers *packet);

/* The same, but only as far as the start of the MAD, which is enough to check the CRCs. */
enum decoded packet_decode_links(struct packet_layers *packet);

/* RoCE has no LRH, and a recording made on it has one whose LIDs are both 0. */
ML_INLINE bool packet_has_lids(const struct packet_layers *packet)
{
	if (!packet->lrh.size)
		return false;
	return packet->address.slid || packet->address.dlid || !packet->grh.size;
}

enum bad_crc {
	BAD_ICRC = 1,
	BAD_VCRC = 2,
};

/* The set of CRCs that are wrong. Those that were not captured, or are all zeros, pass. */
unsigned int packet_bad_crcs(const struct packet_layers *packet);

/* What follows the MAD: as a rule its CRCs. */
ML_INLINE struct ml_span packet_trailer(const struct packet_layers *packet)
{
	return ml_from(packet->wire, packet->mad.data + packet->mad.size - packet->wire.data);
}

/* Whether the packet ends with a whole MAD and its right CRCs. */
bool packet_ends_in_good_crcs(const struct packet_layers *packet);

#endif
