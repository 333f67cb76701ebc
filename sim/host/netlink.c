// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Netlink's framing, as drivers/infiniband/core/netlink.c and net/netlink have it. */
#include <errno.h>
#include <rdma/rdma_netlink.h>
#include <sys/param.h>

#include "sim/host/netlink_message.h"
#include "sim/umad/process_lock.h"

#define HEADER_SIZE sizeof(struct nlmsghdr)

static size_t aligned(size_t size)
{
	return roundup(size, NLMSG_ALIGNTO);
}

/* As the kernel does, it takes the last of a type, and stops at one that does not fit. */
struct ml_span netlink_get(const struct netlink_call *call, uint16_t type)
{
	struct ml_span rest = call->attributes, found = ml_span(NULL, 0);
	struct nlattr header;

	while (rest.size >= sizeof(header)) {
		memcpy(&header, rest.data, sizeof(header));
		if (header.nla_len < sizeof(header) || header.nla_len > rest.size)
			break;
		if ((header.nla_type & NLA_TYPE_MASK) == type)
			found = ml_span(rest.data + sizeof(header),
					header.nla_len - sizeof(header));
		rest = ml_from(rest, MIN(aligned(header.nla_len), rest.size));
	}
	return found;
}

bool netlink_get_u32(const struct netlink_call *call, uint16_t type, uint32_t *value)
{
	struct ml_span found = netlink_get(call, type);

	if (found.size < sizeof(*value))
		return false;
	memcpy(value, found.data, sizeof(*value));
	return true;
}

static void append(struct netlink_call *call, const void *data, size_t size)
{
	memset(call->reply + call->length, 0, aligned(size));
	memcpy(call->reply + call->length, data, size);
	call->length += aligned(size);
}

/* Sends the first @length bytes of the reply as one datagram. */
static void flush(struct netlink_call *call, size_t length)
{
	if (!length)
		return;
	call->peer->deliver(call->peer, ml_span(call->reply, length));
	call->length -= length;
	memmove(call->reply, call->reply + length, call->length);
}

static void begin_message(struct netlink_call *call, uint16_t type, uint16_t flags)
{
	struct nlmsghdr header = { 0, type, flags, call->header.nlmsg_seq, call->peer->port_id };

	call->message = call->length;
	append(call, &header, sizeof(header));
}

void netlink_begin(struct netlink_call *call)
{
	begin_message(call, call->header.nlmsg_type, call->is_dump ? NLM_F_MULTI : 0);
}

void netlink_end(struct netlink_call *call)
{
	uint32_t length = (uint32_t)(call->length - call->message);

	memcpy(call->reply + call->message, &length, sizeof(length));
	if (call->length > NETLINK_DATAGRAM_MAX)
		flush(call, call->message);
}

void netlink_put(struct netlink_call *call, uint16_t type, const void *data, size_t size)
{
	struct nlattr header = { (uint16_t)(sizeof(header) + size), type };

	append(call, &header, sizeof(header));
	append(call, data, size);
}

size_t netlink_begin_nest(struct netlink_call *call, uint16_t type)
{
	size_t nest = call->length;

	netlink_put(call, type | NLA_F_NESTED, "", 0);
	return nest;
}

void netlink_end_nest(struct netlink_call *call, size_t nest)
{
	uint16_t length = (uint16_t)(call->length - nest);

	memcpy(call->reply + nest, &length, sizeof(length));
}

/* It echoes the request's header alone, as with NETLINK_CAP_ACK. */
static void acknowledge(struct netlink_call *call, int error)
{
	struct nlmsgerr body = { -error, call->header };

	begin_message(call, NLMSG_ERROR, NLM_F_CAPPED);
	append(call, &body, sizeof(body));
	netlink_end(call);
}

static void end_dump(struct netlink_call *call)
{
	const int error = 0;

	begin_message(call, NLMSG_DONE, NLM_F_MULTI);
	append(call, &error, sizeof(error));
	netlink_end(call);
}

static int serve(struct netlink_call *call)
{
	unsigned int type = call->header.nlmsg_type;
	int error;

	if (RDMA_NL_GET_CLIENT(type) != RDMA_NL_NLDEV)
		return EINVAL;
	process_lock(call->host->fabric);
	error = nldev_serve(call, RDMA_NL_GET_OP(type));
	process_unlock(call->host->fabric);
	return error;
}

static void answer(struct netlink_call *call)
{
	const struct nlmsghdr *header = &call->header;
	bool is_request =
		header->nlmsg_flags & NLM_F_REQUEST && header->nlmsg_type >= NLMSG_MIN_TYPE;
	int error;

	call->is_dump = is_request && header->nlmsg_flags & NLM_F_DUMP;
	error = is_request ? serve(call) : 0;
	flush(call, call->length);
	if (call->is_dump && !error)
		end_dump(call);
	else if (error || header->nlmsg_flags & NLM_F_ACK)
		acknowledge(call, error);
	flush(call, call->length);
}

void netlink_answer(const struct host *host, struct ml_span datagram,
		    const struct netlink_peer *peer)
{
	struct netlink_call call = { .host = host, .peer = peer };

	while (datagram.size >= HEADER_SIZE) {
		size_t length;

		memcpy(&call.header, datagram.data, HEADER_SIZE);
		length = call.header.nlmsg_len;
		if (length < HEADER_SIZE || length > datagram.size)
			return;
		call.attributes = ml_slice(datagram, HEADER_SIZE, length - HEADER_SIZE);
		answer(&call);
		datagram = ml_from(datagram, MIN(aligned(length), datagram.size));
	}
}
