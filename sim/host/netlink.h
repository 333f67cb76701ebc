/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The kernel's end of a NETLINK_RDMA socket. It keeps no state. Call it outside process_lock(). */
#ifndef MADLAB_SIM_HOST_NETLINK_H
#define MADLAB_SIM_HOST_NETLINK_H

#include "sim/host/host.h"

/* No datagram of a reply is longer. libmnl and libnl read a page at a time. */
#define NETLINK_DATAGRAM_MAX 4096

struct netlink_peer {
	uint32_t port_id;
	void (*deliver)(const struct netlink_peer *peer, struct ml_span datagram);
	int fd; /* for @deliver */
};

/* Answers each request in @datagram. */
void netlink_answer(const struct host *host, struct ml_span datagram,
		    const struct netlink_peer *peer);

#endif
