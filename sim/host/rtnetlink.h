/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Lets NETLINK_ROUTE find a simulated interface by name or index, where the kernel finds none. */
#ifndef MADLAB_SIM_HOST_RTNETLINK_H
#define MADLAB_SIM_HOST_RTNETLINK_H

#include "sim/host/host.h"

/* Whether @reply, a datagram from the kernel, says that there is no such interface. */
bool rtnetlink_is_refusal(struct ml_span reply);

/* Puts the true answer in @room, which starts with that @reply. Returns its size. */
size_t rtnetlink_amend(const struct host *host, struct ml_span reply, struct ml_span room);

#endif
