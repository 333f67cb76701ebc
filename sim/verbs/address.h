/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Address handles, and the way that an address gives through the fabric. */
#ifndef MADLAB_SIM_VERBS_ADDRESS_H
#define MADLAB_SIM_VERBS_ADDRESS_H

#include "sim/umad/wire.h"
#include "sim/verbs/file.h"

/* Returns 0 or an errno. */
int address_check(const struct uverbs_file *file, const struct ib_uverbs_qp_dest *address);

/* Carries @burst from an end port. Returns the end port that takes it, or NULL if it is lost. */
struct port *address_carry(struct fabric *fabric, struct port *from,
			   const struct ib_uverbs_qp_dest *address, struct burst *burst);

uint16_t address_source_lid(const struct host_port *from, const struct ib_uverbs_qp_dest *address);

/* @length is that of the payload. */
void address_write_grh(const struct host_port *from, const struct ib_uverbs_qp_dest *address,
		       uint64_t length, struct ml_span grh);

static inline bool address_is_ethernet(const struct fabric *fabric, const struct port *port)
{
	return node_device(fabric, port_node(port))->ethernet;
}

#endif
