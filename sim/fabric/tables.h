/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The per-port tables of subnet management, as they are before a manager writes them. */
#ifndef MADLAB_SIM_FABRIC_TABLES_H
#define MADLAB_SIM_FABRIC_TABLES_H

#include "sim/fabric/fabric.h"

#define PKEY_FULL_MEMBER 0x8000

/* The first of the two blocks that each VLArbitrationTable has. */
#define VL_ARBITRATION_LOW 1
#define VL_ARBITRATION_HIGH 3

/* Fills in the block if @attribute is such a table. */
void table_defaults(const struct port *port, uint16_t attribute, uint32_t block,
		    struct ml_span image);

/* The key at @index of an end port's P_KeyTable; 0, which is invalid, past its end. */
uint16_t port_pkey(struct fabric *fabric, struct port *end, unsigned int index);

/* The entry at @index of an end port's GUIDInfo; 0 if it is empty. */
uint64_t port_guid_at(struct fabric *fabric, struct port *end, unsigned int index);

/* Whether the keys are of one valid partition, and one of them is a full member's. */
static inline bool pkeys_match(uint16_t a, uint16_t b)
{
	return (a & ~PKEY_FULL_MEMBER) && !((a ^ b) & ~PKEY_FULL_MEMBER) &&
	       ((a | b) & PKEY_FULL_MEMBER);
}

/* The index of the key that lets a packet with @pkey in, or -1. */
int port_match_pkey(struct fabric *fabric, struct port *end, uint16_t pkey);

#endif
