/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Between netlink.c, which reads and writes messages, and nldev.c, which has the commands. */
#ifndef MADLAB_SIM_HOST_NETLINK_MESSAGE_H
#define MADLAB_SIM_HOST_NETLINK_MESSAGE_H

#include <linux/netlink.h>

#include "sim/host/netlink.h"

/* One request and its reply. */
struct netlink_call {
	const struct host *host;
	const struct netlink_peer *peer;
	struct nlmsghdr header;
	struct ml_span attributes;
	bool is_dump;
	size_t length;	/* of the reply so far */
	size_t message; /* where its last message starts */
	uint8_t reply[2 * NETLINK_DATAGRAM_MAX];
};

/* The request's attribute of @type. The span's data is NULL if it has none. */
struct ml_span netlink_get(const struct netlink_call *call, uint16_t type);
bool netlink_get_u32(const struct netlink_call *call, uint16_t type, uint32_t *value);

/* A message of the reply. It must fit in NETLINK_DATAGRAM_MAX. */
void netlink_begin(struct netlink_call *call);
void netlink_end(struct netlink_call *call);

void netlink_put(struct netlink_call *call, uint16_t type, const void *data, size_t size);

/* Returns what netlink_end_nest() takes. */
size_t netlink_begin_nest(struct netlink_call *call, uint16_t type);
void netlink_end_nest(struct netlink_call *call, size_t nest);

static inline void netlink_put_u8(struct netlink_call *call, uint16_t type, uint8_t value)
{
	netlink_put(call, type, &value, sizeof(value));
}

static inline void netlink_put_u32(struct netlink_call *call, uint16_t type, uint32_t value)
{
	netlink_put(call, type, &value, sizeof(value));
}

static inline void netlink_put_u64(struct netlink_call *call, uint16_t type, uint64_t value)
{
	netlink_put(call, type, &value, sizeof(value));
}

static inline void netlink_put_string(struct netlink_call *call, uint16_t type, const char *text)
{
	netlink_put(call, type, text, strlen(text) + 1);
}

/* Serves one command of RDMA_NL_NLDEV. Returns 0 or an errno. */
int nldev_serve(struct netlink_call *call, unsigned int command);

#endif
