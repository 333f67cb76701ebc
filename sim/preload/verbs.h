/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* libibverbs' own calls are replaced: far less work than the kernel interface below them. */
#ifndef MADLAB_SIM_PRELOAD_VERBS_H
#define MADLAB_SIM_PRELOAD_VERBS_H

#include <infiniband/verbs.h>

#include "sim/host/host.h"

struct simulated_device {
	struct ibv_device verbs;
	const void *provider_data[8]; /* zeros, so that no provider takes the device for its own */
	const struct host *host;
	const struct host_device *device;
};

static inline const struct simulated_device *context_device(const struct ibv_context *context)
{
	return (const struct simulated_device *)context->device;
}

/* The inline ibv_query_port() calls this, with the size that its header knows. */
int verbs_query_port(struct ibv_context *context, uint8_t number, struct ibv_port_attr *attributes,
		     size_t size);

#endif
