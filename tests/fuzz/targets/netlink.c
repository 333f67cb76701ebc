// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* A datagram of RDMA netlink requests. Each datagram of the reply must hold whole messages. */
#include "sim/host/netlink.h"

#include <linux/netlink.h>
#include <stdlib.h>

#include "sim/fabric/find.h"
#include "sim/lab/lab.h"
#include "tests/fuzz/targets/target.h"

static void check_reply(const struct netlink_peer *peer, struct ml_span datagram)
{
	struct nlmsghdr header;

	if (datagram.size > NETLINK_DATAGRAM_MAX)
		abort();
	for (; datagram.size; datagram = ml_from(datagram, header.nlmsg_len)) {
		if (datagram.size < sizeof(header))
			abort();
		memcpy(&header, datagram.data, sizeof(header));
		if (header.nlmsg_len < sizeof(header) || header.nlmsg_len > datagram.size ||
		    header.nlmsg_pid != peer->port_id)
			abort();
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const struct netlink_peer peer = { .port_id = 7, .deliver = check_reply };
	struct fabric *fabric = fresh_lab()->fabric;
	struct ml_error error;
	struct host host;

	host_init(&host, fabric, fabric_find_node(fabric, NULL, &error));
	netlink_answer(&host, ml_span(data, size), &peer);
	return 0;
}
