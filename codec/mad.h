/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What the common header says of a MAD, and the limits that addresses have. */
#ifndef MADLAB_CODEC_MAD_H
#define MADLAB_CODEC_MAD_H

#include <sys/param.h>

#include "codec/wire.h"

#define ML_LID_MAX_UNICAST 0xbfff
#define ML_LID_FIRST_MULTICAST 0xc000
#define ML_LID_PERMISSIVE 0xffff

/* Of a node, not counting a switch's port 0. */
#define ML_NODE_MAX_PORTS 254

/* The PortSelect that asks for the sum over all ports. */
#define ML_ALL_PORTS 0xff

/* madlab's own limits for a subnet, which has fewer LIDs than that. */
#define ML_SUBNET_MAX_NODES 65536
#define ML_SUBNET_MAX_PORTS (1 << 20)

#define ML_DEFAULT_PKEY 0xffff

#define ML_METHOD_RESPONSE 0x80
#define ML_BM_MODIFIER_RESPONSE 1

/* The high byte of a status belongs to the class. */
#define ML_CLASS_STATUS_SHIFT 8

/* Writes the headers of a MAD into zeroed bytes. The fields not given get their defaults. */
void ml_mad_init(struct ml_span mad, const struct ml_class *class, uint8_t method,
		 uint16_t attribute_id);

/* NULL if @schema has none for it. */
ML_INLINE const struct ml_class *ml_mad_class(const struct ml_schema *schema, struct ml_span mad)
{
	return ml_class_by_id(schema, ml_get(mad, MAD_MgmtClass), ml_get(mad, Vendor_OUI));
}

ML_INLINE bool ml_lid_is_unicast(uint64_t lid)
{
	return lid && lid <= ML_LID_MAX_UNICAST;
}

ML_INLINE bool ml_mad_is_directed(struct ml_span mad)
{
	return ml_get(mad, MAD_MgmtClass) == CLASS_SubnDirected;
}

ML_INLINE bool ml_mad_is_smp(struct ml_span mad)
{
	return ml_mad_is_directed(mad) || ml_get(mad, MAD_MgmtClass) == CLASS_Subn;
}

/* The kernel's rule, in ib_response_mad(). */
ML_INLINE bool ml_mad_is_response(struct ml_span mad)
{
	uint64_t method = ml_get(mad, MAD_Method);

	if (method & ML_METHOD_RESPONSE || method == Method_TrapRepress)
		return true;
	return ml_get(mad, MAD_MgmtClass) == CLASS_BM &&
	       ml_get(mad, MAD_AttributeModifier) & ML_BM_MODIFIER_RESPONSE;
}

/* Without the direction bit of a directed SMP. */
ML_INLINE unsigned int ml_mad_status(struct ml_span mad)
{
	return ml_mad_is_directed(mad) ? ml_get(mad, MAD_DirectedStatus) : ml_get(mad, MAD_Status);
}

/* The upper half of the TID, by which the requester's kernel knows the agent that asked. */
ML_INLINE uint32_t ml_mad_agent(struct ml_span mad)
{
	return ml_get(mad, MAD_TransactionID) >> 32;
}

/* For the attributes whose modifier is a port number. */
ML_INLINE unsigned int ml_mad_modifier_port(struct ml_span mad)
{
	return ml_get(mad, ml_within(MAD_AttributeModifier, PortInfoModifier_PortNum));
}

/* Where @attribute lies in @mad, with the room after it. It and @class may be NULL if unknown. */
ML_INLINE struct ml_span ml_mad_data(struct ml_span mad, const struct ml_class *class,
				     const struct ml_layout *attribute)
{
	if (ml_mad_is_smp(mad))
		mad = ml_slice(mad, 0, DirectedRoute_InitialPath.at / 8);
	return ml_from(mad, class ? ml_data_at(class, attribute) : SIZEOF_MAD);
}

/* The bytes from one record of an SA table to the next, as its header gives them. */
#define ML_SA_OFFSET_UNIT 8
ML_INLINE size_t ml_sa_stride(struct ml_span mad)
{
	return ml_get(mad, SA_AttributeOffset) * ML_SA_OFFSET_UNIT;
}

/* The same, or where the header gives none, what an @attribute takes. */
ML_INLINE size_t ml_sa_record_stride(struct ml_span mad, const struct ml_layout *attribute)
{
	return ml_sa_stride(mad) ?: (size_t)roundup(attribute->size, ML_SA_OFFSET_UNIT);
}

#endif
