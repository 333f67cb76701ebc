// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/host/rtnetlink.h"

#include <errno.h>
#include <linux/rtnetlink.h>
#include <net/if.h>
#include <net/if_arp.h>

#include "sim/host/netlink_message.h"

/* An error echoes its request. The end of a dump has the error number alone. */
struct refusal {
	struct nlmsghdr header;
	struct nlmsgerr body;
	struct ifinfomsg link;
};

static bool has_shown_a_link;

static struct refusal read_refusal(struct ml_span reply)
{
	struct refusal refusal = { 0 };

	ml_copy(ml_span(&refusal, sizeof(refusal)), reply);
	return refusal;
}

bool rtnetlink_is_refusal(struct ml_span reply)
{
	struct refusal refusal = read_refusal(reply);

	if (refusal.body.error != -ENODEV)
		return false;
	if (refusal.header.nlmsg_type == NLMSG_DONE)
		return __atomic_load_n(&has_shown_a_link, __ATOMIC_RELAXED);
	return refusal.header.nlmsg_type == NLMSG_ERROR && reply.size >= sizeof(refusal) &&
	       refusal.body.msg.nlmsg_type == RTM_GETLINK;
}

static bool is_named(const struct netlink_call *call, const struct ifinfomsg *link,
		     const struct host_netdev *netdev)
{
	struct ml_span name = netlink_get(call, IFLA_IFNAME);

	if (link->ifi_index)
		return (unsigned int)link->ifi_index == netdev->index;
	return name.size > strlen(netdev->name) && strcmp((char *)name.data, netdev->name) == 0;
}

static void put_link(struct netlink_call *call, const struct host_port *port,
		     const struct host_netdev *netdev)
{
	struct ifinfomsg link = {
		.ifi_type = host_port_is_ethernet(port) ? ARPHRD_ETHER : ARPHRD_INFINIBAND,
		.ifi_index = (int)netdev->index,
		.ifi_flags = IFF_UP | IFF_BROADCAST | IFF_MULTICAST,
	};

	if (host_port_state(port) == PortState_Active)
		link.ifi_flags |= IFF_RUNNING;
	netlink_begin(call);
	memcpy(call->reply + call->length, &link, sizeof(link));
	call->length += sizeof(link);
	netlink_put_string(call, IFLA_IFNAME, netdev->name);
	netlink_put_u32(call, IFLA_TXQLEN, 0);
	netlink_end(call);
}

static size_t answer_link(const struct host *host, struct ml_span reply, struct ml_span room)
{
	struct refusal refusal = read_refusal(reply);
	const struct netlink_peer peer = { .port_id = refusal.header.nlmsg_pid };
	struct netlink_call call = { .host = host,
				     .peer = &peer,
				     .header = { .nlmsg_type = RTM_NEWLINK,
						 .nlmsg_seq = refusal.header.nlmsg_seq },
				     .attributes = ml_from(reply, sizeof(refusal)) };
	struct host_netdev netdev;
	struct host_port port;

	for (unsigned int umad = 0; !call.length && host_umad_select(host, umad, &port); umad++) {
		if (host_port_netdev(host, &port, &netdev) &&
		    is_named(&call, &refusal.link, &netdev))
			put_link(&call, &port, &netdev);
	}
	if (!call.length || call.length > room.size)
		return reply.size;
	memcpy(room.data, call.reply, call.length);
	__atomic_store_n(&has_shown_a_link, true, __ATOMIC_RELAXED);
	return call.length;
}

/* A dump of the addresses or routes of such an interface is empty, and no failure. */
size_t rtnetlink_amend(const struct host *host, struct ml_span reply, struct ml_span room)
{
	const int no_error = 0;

	if (read_refusal(reply).header.nlmsg_type == NLMSG_ERROR)
		return answer_link(host, reply, room);
	ml_copy(ml_from(reply, sizeof(struct nlmsghdr)), ml_span(&no_error, sizeof(no_error)));
	return reply.size;
}
