/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The RDMA devices of one simulated host, as its kernel would present them. */
#ifndef MADLAB_SIM_HOST_HOST_H
#define MADLAB_SIM_HOST_HOST_H

#include <sys/types.h>

#include "codec/schema.h"
#include "sim/fabric/hosts.h"

#define HOST_MAX_DEVICES 64

/* The rxe provider is the one that needs no hardware, so libibverbs is told to use it. */
#define HOST_VERBS_DRIVER RDMA_DRIVER_RXE
#define HOST_VERBS_DRIVER_ABI 2

/*
 * BAD_PKEY_CNTR, BAD_QKEY_CNTR, PORT_ACTIVE_EVENT, SYS_IMAGE_GUID, RC_RNR_NAK_GEN, SRQ_RESIZE,
 * MEM_WINDOW and MEM_WINDOW_TYPE_2B.
 */
#define HOST_DEVICE_CAPABILITIES 0x1023c06

#define HOST_UMAD_ABI 5
#define HOST_UVERBS_ABI 6

/* The character devices of /dev/infiniband. */
enum host_chardev {
	HOST_UMAD,
	HOST_ISSM,
	HOST_UVERBS,
};

struct host_device {
	char name[32];
	struct node *node;
	struct port *planes_of; /* set on an SMI companion, whose ports are this port's planes */
	unsigned int first_port, last_port;
	unsigned int first_ib_netdev; /* the N of ibN */
	unsigned int pci_bus;  /* with the domain above its 8 bits; a companion has its adapter's */
	char pci_bus_name[12]; /* the same as Linux writes it, such as 0000:40 */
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

struct host_netdev {
	char name[16];
	unsigned int index;
};

/* The devices of @node's host, with @node listed first. */
void host_init(struct host *host, struct fabric *fabric, struct node *node);

/* These are false if there is no such port, or no such /dev/infiniband/umadN. */
bool host_port_select(const struct host *host, const struct host_device *device,
		      unsigned int number, struct host_port *port);
bool host_umad_select(const struct host *host, unsigned int umad, struct host_port *port);

unsigned int host_umad_count(const struct host *host);
unsigned int host_port_umad(const struct host *host, const struct host_port *port);

/* The name, before its number, and the major and minor number of a file in /dev/infiniband. */
const char *host_chardev_stem(enum host_chardev kind);
dev_t host_chardev_number(enum host_chardev kind, unsigned int number);

/* The IPoIB or Ethernet interface of @port. False for a port of a switch or of a companion. */
bool host_port_netdev(const struct host *host, const struct host_port *port,
		      struct host_netdev *netdev);

/* Takes the fabric's lock, and raises trap 144. False if a stopped process holds the lock. */
bool host_describe(const struct host *host, const struct host_device *device, struct ml_span text);

bool host_port_is_ethernet(const struct host_port *port);
uint32_t host_port_capabilities(const struct host_port *port);
unsigned int host_port_state(const struct host_port *port);
unsigned int host_port_physical_state(const struct host_port *port);
struct host_rate host_port_rate(const struct host_port *port);

/* A field of PortInfo that a subnet manager assigns: 0 on an Ethernet link. */
unsigned int host_port_assigned(const struct host_port *port, struct ml_bits field);

unsigned int host_port_lid(const struct host_port *port);
uint16_t host_port_capabilities2(const struct host_port *port);

/* A counter of the PMA, which saturates. False if the PMA would not answer. */
bool host_port_counter(const struct host_port *port, const struct ml_layout *attribute,
		       const struct ml_field *field, uint64_t *count);

/* The driver's own counters, which wrap. @index is that of a field of hw_counters_layout. */
unsigned int host_port_hw_counter_count(const struct host_port *port);
uint64_t host_port_hw_counter(const struct host_port *port, unsigned int index);

unsigned int host_port_pkey_count(const struct host_port *port);
unsigned int host_port_gid_count(const struct host_port *port);

/* An unused GID has a GUID of 0. */
uint16_t host_port_pkey(const struct host_port *port, unsigned int index);
struct host_gid host_port_gid(const struct host_port *port, unsigned int index);

static inline unsigned int host_device_index(const struct host *host,
					     const struct host_device *device)
{
	return (unsigned int)(device - host->devices);
}

static inline uint64_t host_node_info(const struct host_device *device, struct ml_bits field)
{
	return ml_get(ML_SPAN(device->node->info), field);
}

#endif
