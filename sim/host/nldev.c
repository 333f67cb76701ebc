// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The commands that read devices and ports, as drivers/infiniband/core/nldev.c answers them. */
#include <errno.h>
#include <rdma/ib_user_ioctl_verbs.h>
#include <rdma/rdma_netlink.h>
#include <stdio.h>

#include "sim/fabric/hw_counters.h"
#include "sim/host/netlink_message.h"
#include "sim/host/resources.h"

/* A kind of object of which there are never any. */
#define NOT_SIMULATED OBJECT_KINDS

/* NULL if the request names none. */
static const struct host_device *named_device(const struct netlink_call *call)
{
	uint32_t index;

	if (!netlink_get_u32(call, RDMA_NLDEV_ATTR_DEV_INDEX, &index) ||
	    index >= call->host->device_count)
		return NULL;
	return &call->host->devices[index];
}

static bool named_port(const struct netlink_call *call, struct host_port *port)
{
	const struct host_device *device = named_device(call);
	uint32_t number;

	return device && netlink_get_u32(call, RDMA_NLDEV_ATTR_PORT_INDEX, &number) &&
	       host_port_select(call->host, device, number, port);
}

static void begin_for_device(struct netlink_call *call, const struct host_device *device)
{
	netlink_begin(call);
	netlink_put_u32(call, RDMA_NLDEV_ATTR_DEV_INDEX, host_device_index(call->host, device));
	netlink_put_string(call, RDMA_NLDEV_ATTR_DEV_NAME, device->name);
}

static void begin_for_port(struct netlink_call *call, const struct host_port *port)
{
	begin_for_device(call, port->device);
	netlink_put_u32(call, RDMA_NLDEV_ATTR_PORT_INDEX, port->number);
}

static void put_device(struct netlink_call *call, const struct host_device *device)
{
	const struct ml_device *entry = node_device(call->host->fabric, device->node);

	begin_for_device(call, device);
	netlink_put_u32(call, RDMA_NLDEV_ATTR_PORT_INDEX, device->last_port);
	netlink_put_u64(call, RDMA_NLDEV_ATTR_CAP_FLAGS, HOST_DEVICE_CAPABILITIES);
	if (entry->firmware[0])
		netlink_put_string(call, RDMA_NLDEV_ATTR_FW_VERSION, entry->firmware);
	netlink_put_u64(call, RDMA_NLDEV_ATTR_NODE_GUID, host_node_info(device, NodeInfo_NodeGUID));
	netlink_put_u64(call, RDMA_NLDEV_ATTR_SYS_IMAGE_GUID,
			host_node_info(device, NodeInfo_SystemImageGUID));
	netlink_put_u8(call, RDMA_NLDEV_ATTR_DEV_NODE_TYPE, device->node->type);
	netlink_put_u8(call, RDMA_NLDEV_ATTR_DEV_DIM, 0);
	netlink_put_string(call, RDMA_NLDEV_ATTR_DEV_PROTOCOL, entry->ethernet ? "roce" : "ib");
	netlink_end(call);
}

/* An SMI device is on the node of its GSI half, and has no verbs. */
static uint64_t count_objects(const struct netlink_call *call, const struct host_device *device,
			      enum object_kind kind)
{
	if (kind == NOT_SIMULATED || device->planes_of)
		return 0;
	return resources_count(call->host->fabric, device->node, kind);
}

static void put_resources(struct netlink_call *call, const struct host_device *device)
{
	static const struct {
		const char *name;
		enum object_kind kind;
	} rows[] = {
		{ "pd", OBJECT_PD },	    { "cq", OBJECT_CQ }, { "qp", OBJECT_QP },
		{ "cm_id", NOT_SIMULATED }, { "mr", OBJECT_MR }, { "ctx", OBJECT_CONTEXT },
		{ "srq", OBJECT_SRQ },
	};
	size_t table;

	begin_for_device(call, device);
	table = netlink_begin_nest(call, RDMA_NLDEV_ATTR_RES_SUMMARY);
	for (size_t i = 0; i < ML_COUNT(rows); i++) {
		size_t row = netlink_begin_nest(call, RDMA_NLDEV_ATTR_RES_SUMMARY_ENTRY);

		netlink_put_string(call, RDMA_NLDEV_ATTR_RES_SUMMARY_ENTRY_NAME, rows[i].name);
		netlink_put_u64(call, RDMA_NLDEV_ATTR_RES_SUMMARY_ENTRY_CURR,
				count_objects(call, device, rows[i].kind));
		netlink_end_nest(call, row);
	}
	netlink_end_nest(call, table);
	netlink_end(call);
}

static int get_devices(struct netlink_call *call,
		       void (*put)(struct netlink_call *call, const struct host_device *device))
{
	const struct host_device *device = named_device(call);

	if (call->is_dump) {
		for (unsigned int i = 0; i < call->host->device_count; i++)
			put(call, &call->host->devices[i]);
		return 0;
	}
	if (!device)
		return EINVAL;
	put(call, device);
	return 0;
}

static void put_port(struct netlink_call *call, const struct host_port *port)
{
	uint64_t upper_capabilities = host_port_capabilities2(port);
	struct host_netdev netdev;

	begin_for_port(call, port);
	if (!host_port_is_ethernet(port)) {
		netlink_put_u64(call, RDMA_NLDEV_ATTR_CAP_FLAGS,
				upper_capabilities << 32 | host_port_capabilities(port));
		netlink_put_u64(call, RDMA_NLDEV_ATTR_SUBNET_PREFIX, host_port_gid(port, 0).prefix);
		netlink_put_u32(call, RDMA_NLDEV_ATTR_LID, host_port_lid(port));
		netlink_put_u32(call, RDMA_NLDEV_ATTR_SM_LID,
				host_port_assigned(port, PortInfo_MasterSMLID));
		netlink_put_u8(call, RDMA_NLDEV_ATTR_LMC,
			       (uint8_t)host_port_assigned(port, PortInfo_LMC));
	}
	netlink_put_u8(call, RDMA_NLDEV_ATTR_PORT_STATE, (uint8_t)host_port_state(port));
	netlink_put_u8(call, RDMA_NLDEV_ATTR_PORT_PHYS_STATE,
		       (uint8_t)host_port_physical_state(port));
	if (host_port_is_ethernet(port) && host_port_netdev(call->host, port, &netdev)) {
		netlink_put_u32(call, RDMA_NLDEV_ATTR_NDEV_INDEX, netdev.index);
		netlink_put_string(call, RDMA_NLDEV_ATTR_NDEV_NAME, netdev.name);
	}
	netlink_end(call);
}

static int get_ports(struct netlink_call *call)
{
	const struct host_device *device = named_device(call);
	struct host_port port;

	if (call->is_dump && device) {
		for (unsigned int number = device->first_port;
		     host_port_select(call->host, device, number, &port); number++)
			put_port(call, &port);
		return 0;
	}
	if (!named_port(call, &port))
		return EINVAL;
	put_port(call, &port);
	return 0;
}

static bool asks_for(const struct netlink_call *call, const char *client)
{
	struct ml_span name = netlink_get(call, RDMA_NLDEV_ATTR_CHARDEV_TYPE);
	size_t length = strlen(client);

	return name.size >= length && memcmp(name.data, client, length) == 0 &&
	       (name.size == length || !name.data[length]);
}

static int put_chardev(struct netlink_call *call, enum host_chardev kind, unsigned int number)
{
	char name[32];

	snprintf(name, sizeof(name), "%s%u", host_chardev_stem(kind), number);
	netlink_begin(call);
	if (kind == HOST_UVERBS)
		netlink_put_u32(call, RDMA_NLDEV_ATTR_UVERBS_DRIVER_ID, HOST_VERBS_DRIVER);
	/* For numbers of this size, glibc's dev_t is the kernel's huge_encode_dev(). */
	netlink_put_u64(call, RDMA_NLDEV_ATTR_CHARDEV, host_chardev_number(kind, number));
	netlink_put_u64(call, RDMA_NLDEV_ATTR_CHARDEV_ABI,
			kind == HOST_UVERBS ? HOST_VERBS_DRIVER_ABI : HOST_UMAD_ABI);
	netlink_put_string(call, RDMA_NLDEV_ATTR_CHARDEV_NAME, name);
	netlink_end(call);
	return 0;
}

static int get_chardev(struct netlink_call *call)
{
	const struct host_device *device = named_device(call);
	enum host_chardev kind = asks_for(call, "umad") ? HOST_UMAD : HOST_ISSM;
	struct host_port port;

	if (call->is_dump || !netlink_get(call, RDMA_NLDEV_ATTR_CHARDEV_TYPE).data)
		return EINVAL;
	if (asks_for(call, "uverbs")) {
		if (!device || netlink_get(call, RDMA_NLDEV_ATTR_PORT_INDEX).data)
			return EINVAL;
		if (device->planes_of)
			return ENOENT;
		return put_chardev(call, HOST_UVERBS, host_device_index(call->host, device));
	}
	if (!asks_for(call, host_chardev_stem(kind)))
		return ENOENT;
	if (!named_port(call, &port))
		return EINVAL;
	if (kind == HOST_ISSM && host_port_is_ethernet(&port))
		return EOPNOTSUPP;
	return put_chardev(call, kind, host_port_umad(call->host, &port));
}

static int get_system(struct netlink_call *call)
{
	netlink_begin(call);
	netlink_put_u8(call, RDMA_NLDEV_SYS_ATTR_NETNS_MODE, 1);
	netlink_put_u8(call, RDMA_NLDEV_SYS_ATTR_COPY_ON_FORK, 1);
	netlink_end(call);
	return 0;
}

static int get_hw_counters(struct netlink_call *call)
{
	struct host_port port;
	size_t table;

	if (!named_port(call, &port) || !host_port_hw_counter_count(&port))
		return EINVAL;
	begin_for_port(call, &port);
	table = netlink_begin_nest(call, RDMA_NLDEV_ATTR_STAT_HWCOUNTERS);
	for (unsigned int i = 0; i < host_port_hw_counter_count(&port); i++) {
		size_t row = netlink_begin_nest(call, RDMA_NLDEV_ATTR_STAT_HWCOUNTER_ENTRY);

		netlink_put_string(call, RDMA_NLDEV_ATTR_STAT_HWCOUNTER_ENTRY_NAME,
				   hw_counters_layout.fields[i].name);
		netlink_put_u64(call, RDMA_NLDEV_ATTR_STAT_HWCOUNTER_ENTRY_VALUE,
				host_port_hw_counter(&port, i));
		netlink_end_nest(call, row);
	}
	netlink_end_nest(call, table);
	netlink_end(call);
	return 0;
}

/* Objects are counted but not listed, and an empty list would say that there are none. */
static int get_objects(const struct netlink_call *call, enum object_kind kind)
{
	const struct host_device *device = named_device(call);

	if (!device)
		return EINVAL;
	if (count_objects(call, device, kind))
		return EOPNOTSUPP;
	return call->is_dump ? 0 : ENOENT;
}

int nldev_serve(struct netlink_call *call, unsigned int command)
{
	switch (command) {
	case RDMA_NLDEV_CMD_GET:
		return get_devices(call, put_device);
	case RDMA_NLDEV_CMD_PORT_GET:
		return get_ports(call);
	case RDMA_NLDEV_CMD_GET_CHARDEV:
		return get_chardev(call);
	case RDMA_NLDEV_CMD_SYS_GET:
		return call->is_dump ? EINVAL : get_system(call);
	case RDMA_NLDEV_CMD_STAT_GET:
		if (call->is_dump || netlink_get(call, RDMA_NLDEV_ATTR_STAT_RES).data)
			return get_objects(call, NOT_SIMULATED);
		return get_hw_counters(call);
	case RDMA_NLDEV_CMD_RES_GET:
		return get_devices(call, put_resources);
	case RDMA_NLDEV_CMD_RES_QP_GET:
		return get_objects(call, OBJECT_QP);
	case RDMA_NLDEV_CMD_RES_CM_ID_GET:
		return get_objects(call, NOT_SIMULATED);
	case RDMA_NLDEV_CMD_RES_CQ_GET:
		return get_objects(call, OBJECT_CQ);
	case RDMA_NLDEV_CMD_RES_MR_GET:
		return get_objects(call, OBJECT_MR);
	case RDMA_NLDEV_CMD_RES_PD_GET:
		return get_objects(call, OBJECT_PD);
	case RDMA_NLDEV_CMD_RES_CTX_GET:
		return get_objects(call, OBJECT_CONTEXT);
	case RDMA_NLDEV_CMD_RES_SRQ_GET:
		return get_objects(call, OBJECT_SRQ);
	case RDMA_NLDEV_CMD_SET:
	case RDMA_NLDEV_CMD_NEWLINK:
	case RDMA_NLDEV_CMD_DELLINK:
	case RDMA_NLDEV_CMD_SYS_SET:
	case RDMA_NLDEV_CMD_STAT_SET:
	case RDMA_NLDEV_CMD_STAT_DEL:
		return EPERM;
	default:
		return EINVAL;
	}
}
