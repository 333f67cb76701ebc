/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* NETLINK_RDMA sockets, which never reach the kernel's RDMA devices. */
#ifndef MADLAB_SIM_PRELOAD_SOCKET_H
#define MADLAB_SIM_PRELOAD_SOCKET_H

#include <stdbool.h>

/* It makes no system call in a process that has never opened one. */
bool socket_is_rdma_netlink(int fd);

/* Whether this process has opened one, and has a host to ask about. */
bool socket_has_listed_verbs_devices(void);

#endif
