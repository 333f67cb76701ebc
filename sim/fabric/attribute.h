/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Any attribute of any port, as a wire image. Those never written cost no memory. */
#ifndef MADLAB_SIM_FABRIC_ATTRIBUTE_H
#define MADLAB_SIM_FABRIC_ATTRIBUTE_H

#include "codec/value.h"
#include "sim/fabric/fabric.h"

#define ATTRIBUTE_MAX_SIZE 232
#define SMP_DATA_SIZE SIZEOF_PortInfo

/* Which image: @block tells apart those of one attribute, such as the blocks of a table. */
struct attribute_key {
	struct port *port; /* for a node's own attribute, any of its end ports */
	const struct ml_layout *layout;
	uint8_t mgmt_class; /* CLASS_Subn for both SMP classes */
	uint32_t block;
};

/* What the key of an attribute of @class has as its mgmt_class. */
uint8_t attribute_class_id(const struct ml_class *class);

/* Each over the last: the defaults, the device's values, what is derived, what was written. */
void attribute_read(struct fabric *fabric, const struct attribute_key *key, struct ml_span image);

/* Keeps what differs from attribute_read(). False if the fabric has no room. */
bool attribute_write(struct fabric *fabric, const struct attribute_key *key, struct ml_span image);

/* A raw override: writes one field of @image, and keeps it through later training. */
bool attribute_override(struct fabric *fabric, const struct attribute_key *key,
			struct ml_bits field, struct ml_span image);

/* Writes the overrides of @fields, of PortInfo, back into the port; all of them if @count is 0. */
void port_restore_overrides(const struct fabric *fabric, struct port *port,
			    const struct ml_bits *fields, size_t count);
void port_forget_overrides(const struct fabric *fabric, struct port *port,
			   const struct ml_bits *fields, size_t count);

/* The fields of PortInfo that a switch has on port 0 alone. */
#define END_PORT_FIELDS                                                                         \
	PortInfo_M_Key, PortInfo_GIDPrefix, PortInfo_LID, PortInfo_MasterSMLID,                 \
		PortInfo_CapabilityMask, PortInfo_CapabilityMask2, PortInfo_M_KeyLeasePeriod,   \
		PortInfo_M_KeyProtectBits, PortInfo_LMC, PortInfo_MasterSMSL, PortInfo_GUIDCap, \
		PortInfo_SubnetTimeOut, PortInfo_RespTimeValue

/* Fills @image with the values that @device gives an attribute in @scope, and zeros. */
void device_image(const struct ml_device *device, enum ml_scope scope, uint8_t mgmt_class,
		  uint16_t attribute, struct ml_span image);

static inline void smp_attribute_read(struct fabric *fabric, struct port *port,
				      const struct ml_layout *layout, uint32_t block,
				      struct ml_span image)
{
	attribute_read(fabric, &(struct attribute_key){ port, layout, CLASS_Subn, block }, image);
}

/* The block of SLtoVLMappingTable, which belongs to the output port. */
static inline uint32_t sl_to_vl_block(const struct port *input)
{
	return node_is_switch(port_node(input)) ? input->number : 0;
}

/* How many blocks a table of subnet management has on @port. */
uint32_t attribute_block_count(const struct fabric *fabric, const struct port *port,
			       const struct ml_layout *layout);

#endif
