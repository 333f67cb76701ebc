// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * A NETLINK_RDMA socket is a Unix datagram socket that is connected to itself. A request is
 * answered inside the call that sends it, and the replies wait in the socket. So reading, polling,
 * copying and closing are the kernel's work, and only addresses need translating.
 */
#include "sim/preload/socket.h"

#include <linux/netlink.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include "sim/host/netlink.h"
#include "sim/host/rtnetlink.h"
#include "sim/preload/attach.h"
#include "sim/preload/signals.h"

/* Its abstract name is this and its inode number. */
#define NAME_PREFIX "madlab-netlink-"

/* An option that means nothing to a Unix socket keeps the netlink port id, for every copy. */
#define PORT_ID_OPTION SO_MAX_PACING_RATE

ssize_t __recvfrom_chk(int fd, void *buffer, size_t size, size_t room, int flags,
		       __SOCKADDR_ARG from, socklen_t *length);

static atomic_bool opened;

bool socket_is_rdma_netlink(int fd)
{
	struct sockaddr_un name;
	socklen_t length = sizeof(name);
	int saved = errno;

	if (!opened)
		return false;
	memset(&name, 0, sizeof(name));
	syscall(SYS_getsockname, fd, &name, &length);
	errno = saved;
	return name.sun_family == AF_UNIX && !name.sun_path[0] &&
	       memcmp(name.sun_path + 1, NAME_PREFIX, strlen(NAME_PREFIX)) == 0;
}

bool socket_has_listed_verbs_devices(void)
{
	return opened && attached_host_if_open();
}

static int set_port_id(int fd, uint32_t id)
{
	return NEXT(setsockopt)(fd, SOL_SOCKET, PORT_ID_OPTION, &id, sizeof(id));
}

static uint32_t port_id(int fd)
{
	uint32_t id = 0;
	socklen_t length = sizeof(id);

	NEXT(getsockopt)(fd, SOL_SOCKET, PORT_ID_OPTION, &id, &length);
	return id;
}

static bool connect_to_itself(int fd)
{
	struct sockaddr_un name = { .sun_family = AF_UNIX };
	struct stat status;

	if (NEXT(fstat)(fd, &status) < 0)
		return false;
	snprintf(name.sun_path + 1, sizeof(name.sun_path) - 1, NAME_PREFIX "%lu", status.st_ino);
	return syscall(SYS_bind, fd, &name, sizeof(name)) == 0 &&
	       syscall(SYS_connect, fd, &name, sizeof(name)) == 0;
}

EXPORT int socket(int domain, int type, int protocol)
{
	int flags = type & (SOCK_CLOEXEC | SOCK_NONBLOCK);
	int fd;

	if (domain != AF_NETLINK || protocol != NETLINK_RDMA)
		return NEXT(socket)(domain, type, protocol);
	if ((type & ~flags) != SOCK_RAW && (type & ~flags) != SOCK_DGRAM)
		return fail_with(ESOCKTNOSUPPORT);
	if (!attached_host())
		return fail_with(EPROTONOSUPPORT);
	opened = true;
	fd = NEXT(socket)(AF_UNIX, SOCK_DGRAM | flags, 0);
	if (fd < 0 || (connect_to_itself(fd) && set_port_id(fd, (uint32_t)getpid()) == 0))
		return fd;
	sys_close(fd);
	return -1;
}

static bool take_address(const struct sockaddr *given, socklen_t length,
			 struct sockaddr_nl *address)
{
	if (!given || length < sizeof(*address))
		return false;
	memcpy(address, given, sizeof(*address));
	return address->nl_family == AF_NETLINK;
}

/* @room is what *@length was before the call. */
static void give_address(uint32_t id, void *address, socklen_t room, socklen_t *length)
{
	const struct sockaddr_nl whole = { .nl_family = AF_NETLINK, .nl_pid = id };

	memcpy(address, &whole, MIN(room, sizeof(whole)));
	*length = sizeof(whole);
}

/* Any group may be joined, and none ever has a message. */
EXPORT int bind(int fd, __CONST_SOCKADDR_ARG given, socklen_t length)
{
	struct sockaddr_nl address;

	if (!socket_is_rdma_netlink(fd))
		return NEXT(bind)(fd, given, length);
	if (!take_address(given.__sockaddr__, length, &address))
		return fail_with(EINVAL);
	return address.nl_pid ? set_port_id(fd, address.nl_pid) : 0;
}

EXPORT int connect(int fd, __CONST_SOCKADDR_ARG given, socklen_t length)
{
	struct sockaddr_nl address;

	if (!socket_is_rdma_netlink(fd))
		return NEXT(connect)(fd, given, length);
	if (!take_address(given.__sockaddr__, length, &address))
		return fail_with(EINVAL);
	return address.nl_pid ? fail_with(EPERM) : 0;
}

EXPORT int getsockname(int fd, __SOCKADDR_ARG address, socklen_t *length)
{
	if (!length || !address.__sockaddr__ || !socket_is_rdma_netlink(fd))
		return NEXT(getsockname)(fd, address, length);
	give_address(port_id(fd), address.__sockaddr__, *length, length);
	return 0;
}

EXPORT int setsockopt(int fd, int level, int option, const void *value, socklen_t length)
{
	if (level == SOL_NETLINK && socket_is_rdma_netlink(fd))
		return 0;
	return NEXT(setsockopt)(fd, level, option, value, length);
}

EXPORT int getsockopt(int fd, int level, int option, void *value, socklen_t *length)
{
	int result = NEXT(getsockopt)(fd, level, option, value, length);
	int kind = option == SO_DOMAIN ? AF_NETLINK : NETLINK_RDMA;

	if (result == 0 && level == SOL_SOCKET && (option == SO_DOMAIN || option == SO_PROTOCOL) &&
	    socket_is_rdma_netlink(fd))
		memcpy(value, &kind, MIN(*length, sizeof(kind)));
	return result;
}

/* As from the kernel, a reply that finds the socket full is lost. */
static void deliver(const struct netlink_peer *peer, struct ml_span datagram)
{
	syscall(SYS_sendto, peer->fd, datagram.data, datagram.size, MSG_DONTWAIT, NULL, 0);
}

static ssize_t send_request(int fd, const void *request, size_t size)
{
	const struct netlink_peer peer = { port_id(fd), deliver, fd };
	const struct host *host = attached_host();

	if (!host)
		return fail_with(ECONNREFUSED);
	if (!request && size)
		return fail_with(EFAULT);
	signals_defer();
	netlink_answer(host, ml_span(request, size), &peer);
	signals_resume();
	return (ssize_t)size;
}

EXPORT ssize_t send(int fd, const void *buffer, size_t size, int flags)
{
	if (socket_is_rdma_netlink(fd))
		return send_request(fd, buffer, size);
	return NEXT(send)(fd, buffer, size, flags);
}

EXPORT ssize_t sendto(int fd, const void *buffer, size_t size, int flags, __CONST_SOCKADDR_ARG to,
		      socklen_t length)
{
	if (socket_is_rdma_netlink(fd))
		return send_request(fd, buffer, size);
	return NEXT(sendto)(fd, buffer, size, flags, to, length);
}

EXPORT ssize_t sendmsg(int fd, const struct msghdr *message, int flags)
{
	size_t size = 0;
	char *whole, *end;
	ssize_t result;

	if (!message || !socket_is_rdma_netlink(fd))
		return NEXT(sendmsg)(fd, message, flags);
	for (size_t i = 0; i < message->msg_iovlen; i++)
		size += message->msg_iov[i].iov_len;
	whole = malloc(size + 1);
	if (!whole)
		return fail_with(ENOBUFS);
	end = whole;
	for (size_t i = 0; i < message->msg_iovlen; i++) {
		if (message->msg_iov[i].iov_len)
			end = mempcpy(end, message->msg_iov[i].iov_base,
				      message->msg_iov[i].iov_len);
	}
	result = send_request(fd, whole, size);
	free(whole);
	return result;
}

EXPORT ssize_t recvfrom(int fd, void *buffer, size_t size, int flags, __SOCKADDR_ARG from,
			socklen_t *length)
{
	socklen_t room = from.__sockaddr__ && length ? *length : 0;
	ssize_t result = NEXT(recvfrom)(fd, buffer, size, flags, from, length);

	if (result >= 0 && room && socket_is_rdma_netlink(fd))
		give_address(0, from.__sockaddr__, room, length);
	return result;
}

EXPORT ssize_t __recvfrom_chk(int fd, void *buffer, size_t size, size_t room, int flags,
			      __SOCKADDR_ARG from, socklen_t *length)
{
	if (size > room)
		__chk_fail();
	return recvfrom(fd, buffer, size, flags, from, length);
}

static bool is_route_netlink(int fd)
{
	socklen_t size = sizeof(int);
	int protocol;

	return getsockopt(fd, SOL_SOCKET, SO_PROTOCOL, &protocol, &size) == 0 &&
	       protocol == NETLINK_ROUTE;
}

/* Programs find an interface in sysfs, and then ask `ip` about it. Returns the new size. */
static ssize_t amend_route_reply(int fd, const struct msghdr *message, ssize_t size)
{
	const struct sockaddr *from = message->msg_name;
	const struct host *host;
	struct ml_span room;

	if (!message->msg_namelen || from->sa_family != AF_NETLINK || message->msg_iovlen != 1)
		return size;
	room = ml_span(message->msg_iov->iov_base, message->msg_iov->iov_len);
	if ((size_t)size > room.size || !rtnetlink_is_refusal(ml_span(room.data, (size_t)size)) ||
	    !is_route_netlink(fd))
		return size;
	host = attached_host_quietly();
	return host ? (ssize_t)rtnetlink_amend(host, ml_span(room.data, (size_t)size), room) : size;
}

EXPORT ssize_t recvmsg(int fd, struct msghdr *message, int flags)
{
	socklen_t room = message && message->msg_name ? message->msg_namelen : 0;
	ssize_t result = NEXT(recvmsg)(fd, message, flags);

	if (result >= 0 && room && socket_is_rdma_netlink(fd))
		give_address(0, message->msg_name, room, &message->msg_namelen);
	else if (result > 0 && room >= sizeof(struct sockaddr_nl))
		result = amend_route_reply(fd, message, result);
	return result;
}
