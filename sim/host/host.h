/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The RDMA devices of one simulated host, as its kernel would present them. */
#ifndef MADLAB_SIM_HOST_HOST_H
#define MADLAB_SIM_HOST_HOST_H

#include "sim/fabric/fabric.h"

#define HOST_MAX_DEVICES 64

struct host_device {
	char name[32];
	struct node *node;
	struct port *planes_of; /* set on an SMI companion, whose ports are this port's planes */
	unsigned int first_port, last_port;
};

struct host {
	struct fabric *fabric;
	unsigned int device_count;
	struct host_device devices[HOST_MAX_DEVICES];
};

/* A port of a device. Only host_port_select() and host_umad_select() make one. */
struct host_port {
	struct fabric *fabric;
	const struct host_device *device;
	struct port *port;
	unsigned int number;
};

struct host_gid {
	uint64_t prefix, guid;
};

struct host_rate {
	enum ml_speed speed;
	enum ml_width width;
};

/* @node becomes the first device. */
void host_init(struct host *host, struct fabric *fabric, struct node *node);

/* These are false if there is no such port, or no such /dev/infiniband/umadN. */
bool host_port_select(const struct host *host, const struct host_device *device,
		      unsigned int number, struct host_port *port);
bool host_umad_select(const struct host *host, unsigned int umad, struct host_port *port);

bool host_port_is_ethernet(const struct host_port *port);
uint32_t host_port_capabilities(const struct host_port *port);
unsigned int host_port_state(const struct host_port *port);
unsigned int host_port_physical_state(const struct host_port *port);
struct host_rate host_port_rate(const struct host_port *port);

/* A field of PortInfo that a subnet manager assigns: 0 on an Ethernet link. */
unsigned int host_port_assigned(const struct host_port *port, struct ml_bits field);

unsigned int host_port_pkey_count(const struct host_port *port);
unsigned int host_port_gid_count(const struct host_port *port);

/* An unused GID has a GUID of 0. */
uint16_t host_port_pkey(const struct host_port *port, unsigned int index);
struct host_gid host_port_gid(const struct host_port *port, unsigned int index);

static inline uint64_t host_node_info(const struct host_device *device, struct ml_bits field)
{
	return ml_get(ML_SPAN(device->node->info), field);
}

#endif
