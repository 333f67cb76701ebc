/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What a port shows of itself, by write() and by ioctl(). */
#ifndef MADLAB_SIM_VERBS_QUERY_H
#define MADLAB_SIM_VERBS_QUERY_H

#include "sim/verbs/file.h"

#define MAX_MESSAGE_SIZE (1U << 30)

void query_port_attributes(const struct host_port *port, struct ib_uverbs_query_port_resp *out);
enum ibv_mtu query_active_mtu(const struct host_port *port);

#endif
