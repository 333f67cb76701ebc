/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Splits a stored packet into its layers, down to the MAD. Nothing here keeps state. */
#ifndef MADLAB_DISSECT_CAPTURE_PACKET_H
#define MADLAB_DISSECT_CAPTURE_PACKET_H

#include "codec/frame.h"
#include "codec/wire.h"
#include "dissect/capture/record.h"

#define ML_PERMISSIVE_LID 0xffff
#define ML_MAX_LAYERS 40

struct ml_layer {
	const struct ml_layout *layout;
	struct ml_span bytes; /* shorter than the layout if the packet was cut */
};

/* The spans point into the record. Those of absent parts are empty. */
struct ml_packet {
	struct ml_record record;
	struct ml_span wire;	      /* the record without an ERF header and padding */
	uint32_t wire_size;	      /* more than @wire holds if the packet was cut */
	struct ml_address address;    /* RoCE has no LIDs; version 2 has IP addresses for GIDs */
	struct ml_span mad;	      /* less than ML_MAD_SIZE if the packet was cut */
	struct ml_span data;	      /* the part of @mad that holds the attribute */
	const struct ml_class *class; /* NULL if unknown */
	const struct ml_layout *attribute; /* NULL if unknown */
	struct ml_span lrh, grh, ip;
	struct ml_span icrc, vcrc;
	unsigned int layer_count;
	unsigned int first_wire_layer;	       /* those before it are the capture's own headers */
	struct ml_layer layers[ML_MAX_LAYERS]; /* outermost first, up to the class's headers */
};

struct ml_decoder {
	const struct ml_schema *schema;
	const struct ml_class *classes[UINT8_MAX + 1];
	bool depends_on_oui[UINT8_MAX + 1];
};

enum ml_decoded {
	ML_DECODED_MAD,
	ML_NO_MAD,
	ML_UNKNOWN_LINK_TYPE,
};

void ml_decoder_init(struct ml_decoder *decoder, const struct ml_schema *schema);

/* Fills in the rest of @packet from its record. An ERF header overrides the record's time. */
enum ml_decoded ml_decode(const struct ml_decoder *decoder, struct ml_packet *packet);

/* Where @attribute, which may be NULL like @class, lies in @mad, with the room after it. */
struct ml_span ml_mad_data(struct ml_span mad, const struct ml_class *class,
			   const struct ml_layout *attribute);

ML_INLINE bool ml_is_directed(struct ml_span mad)
{
	return ml_get(mad, MAD_MgmtClass) == CLASS_SubnDirected;
}

ML_INLINE bool ml_is_smp(struct ml_span mad)
{
	return ml_is_directed(mad) || ml_get(mad, MAD_MgmtClass) == CLASS_Subn;
}

/* Without the direction bit of a directed SMP. */
ML_INLINE unsigned int ml_mad_status(struct ml_span mad)
{
	return ml_is_directed(mad) ? ml_get(mad, MAD_DirectedStatus) : ml_get(mad, MAD_Status);
}

/* For the attributes whose modifier is a port number. */
ML_INLINE unsigned int ml_modifier_port(struct ml_span mad)
{
	return ml_get(mad, ml_within(MAD_AttributeModifier, PortInfoModifier_PortNum));
}

enum ml_bad_crc {
	ML_BAD_ICRC = 1,
	ML_BAD_VCRC = 2,
};

/* The set of CRCs that are wrong. Those that were not captured, or are all zeros, pass. */
unsigned int ml_packet_bad_crcs(const struct ml_packet *packet);

/* What follows the MAD: as a rule its CRCs. */
ML_INLINE struct ml_span ml_packet_trailer(const struct ml_packet *packet)
{
	return ml_from(packet->wire, packet->mad.data + packet->mad.size - packet->wire.data);
}

/* Whether the packet ends with a whole MAD and its right CRCs. */
bool ml_packet_is_sealed(const struct ml_packet *packet);

#endif
