/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The local end of a packet's address, which umad leaves out and sysfs knows. */
#ifndef MADLAB_TOOLS_RECORD_PORT_H
#define MADLAB_TOOLS_RECORD_PORT_H

#include <rdma/ib_user_mad.h>

#include "codec/frame.h"

struct recorded_port {
	char directory[128];
	uint64_t read_at; /* when @lid and @pkey were */
	uint16_t lid, pkey, pkey_index;
};

/* Finds the port of /dev/infiniband/@device. */
void recorded_port_init(struct recorded_port *port, const char *device);

/* The address of a MAD that was sent or received with @header. */
struct ml_address recorded_port_address(struct recorded_port *port,
					const struct ib_user_mad_hdr *header, struct ml_span mad,
					bool sent, uint64_t unix_ns);

#endif
