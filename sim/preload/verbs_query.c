// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The verbs that query a device, a port, and its GID and P_Key tables. */
#include <stdio.h>

#include "sim/preload/intercept.h"
#include "sim/preload/signals.h"
#include "sim/preload/verbs.h"
#include "sim/umad/process_lock.h"

#define MAX_MESSAGE_SIZE (1U << 30)
#define MBPS_PER_SPEED_UNIT 100

/* The values of libibverbs' private enum ibv_gid_type_sysfs. */
enum {
	GID_TYPE_IB_OR_ROCE_V1,
	GID_TYPE_ROCE_V2
};

/* Newer headers add a field to struct ibv_port_attr, for speeds that need more than 8 bits. */
union port_attributes {
	struct ibv_port_attr common;
	struct {
		char older_fields[offsetof(struct ibv_port_attr, port_cap_flags2) +
				  sizeof(uint16_t)];
		uint32_t active_speed_ex;
	};
};

int ibv_query_gid_type(struct ibv_context *context, uint8_t number, unsigned int index, int *type);
int ibv_query_port_speed(struct ibv_context *context, uint32_t number, uint64_t *speed);

/* Resource limits that are usual for an adapter. Nothing can be allocated against them. */
static const struct ibv_device_attr nominal_limits = {
	.max_mr_size = UINT64_MAX,
	.page_size_cap = ~UINT64_C(0xfff),
	.max_qp = 1 << 17,
	.max_qp_wr = 1 << 15,
	.device_cap_flags = HOST_DEVICE_CAPABILITIES,
	.max_sge = 30,
	.max_sge_rd = 30,
	.max_cq = 1 << 24,
	.max_cqe = (1 << 22) - 1,
	.max_mr = 1 << 24,
	.max_pd = 1 << 23,
	.max_qp_rd_atom = 16,
	.max_res_rd_atom = 1 << 21,
	.max_qp_init_rd_atom = 16,
	.atomic_cap = IBV_ATOMIC_HCA,
	.max_ah = INT_MAX,
	.local_ca_ack_delay = 16,
};

static bool select_port(const struct ibv_context *context, uint32_t number, struct host_port *port)
{
	const struct simulated_device *simulated = context_device(context);

	if (host_port_select(simulated->host, simulated->device, number, port))
		return true;
	errno = EINVAL;
	return false;
}

EXPORT int ibv_query_device(struct ibv_context *context, struct ibv_device_attr *attributes)
{
	const struct host_device *device = context_device(context)->device;
	const struct ml_device *entry =
		node_device(context_device(context)->host->fabric, device->node);
	struct host_port first;

	*attributes = nominal_limits;
	snprintf(attributes->fw_ver, sizeof(attributes->fw_ver), "%s", entry->firmware);
	attributes->node_guid = htobe64(host_node_info(device, NodeInfo_NodeGUID));
	attributes->sys_image_guid = htobe64(host_node_info(device, NodeInfo_SystemImageGUID));
	attributes->vendor_id =
		entry->ethernet ? entry->pci_vendor : host_node_info(device, NodeInfo_VendorID);
	attributes->vendor_part_id = host_node_info(device, NodeInfo_DeviceID);
	attributes->hw_ver = host_node_info(device, NodeInfo_Revision);
	attributes->phys_port_cnt = device->last_port;
	if (select_port(context, device->first_port, &first))
		attributes->max_pkeys = host_port_pkey_count(&first);
	return 0;
}

static uint8_t width_code(enum ml_width width)
{
	uint8_t info[SIZEOF_PortInfo] = { 0 };

	ml_port_set_widths(ML_SPAN(info), ML_ACTIVE, 1U << width);
	return ml_get(ML_SPAN(info), PortInfo_LinkWidthActive);
}

static void describe_port(const struct host_port *local, struct ibv_port_attr *attributes)
{
	const struct port *port = local->port;
	bool ethernet = host_port_is_ethernet(local);

	attributes->state = host_port_state(local);
	attributes->phys_state = host_port_physical_state(local);
	attributes->link_layer = ethernet ? IBV_LINK_LAYER_ETHERNET : IBV_LINK_LAYER_INFINIBAND;
	attributes->flags = ethernet ? IBV_QPF_GRH_REQUIRED : 0;
	attributes->max_mtu = port_get(port, PortInfo_MTUCap);
	attributes->active_mtu = ethernet ? IBV_MTU_1024 : port_get(port, PortInfo_NeighborMTU);
	attributes->max_msg_sz = MAX_MESSAGE_SIZE;
	attributes->gid_tbl_len = host_port_gid_count(local);
	attributes->pkey_tbl_len = host_port_pkey_count(local);
	attributes->port_cap_flags = host_port_capabilities(local);
	attributes->port_cap_flags2 = host_port_capabilities2(local);
	attributes->bad_pkey_cntr = port_get(port, PortInfo_P_KeyViolations);
	attributes->qkey_viol_cntr = port_get(port, PortInfo_Q_KeyViolations);
	attributes->max_vl_num = port_get(port, PortInfo_VLCap);
	attributes->lid = host_port_lid(local);
	attributes->lmc = host_port_assigned(local, PortInfo_LMC);
	attributes->sm_lid = host_port_assigned(local, PortInfo_MasterSMLID);
	attributes->sm_sl = host_port_assigned(local, PortInfo_MasterSMSL);
	attributes->subnet_timeout = host_port_assigned(local, PortInfo_SubnetTimeOut);
	attributes->init_type_reply = host_port_assigned(local, PortInfo_InitTypeReply);
}

/* Verbs gives each speed a bit, in the order of enum ml_speed. The 8-bit field stops at NDR. */
int verbs_query_port(struct ibv_context *context, uint8_t number, struct ibv_port_attr *attributes,
		     size_t size)
{
	union port_attributes all;
	struct host_port port;
	struct host_rate rate;

	if (!select_port(context, number, &port))
		return EINVAL;
	memset(&all, 0, sizeof(all));
	signals_defer();
	process_lock(port.fabric);
	describe_port(&port, &all.common);
	rate = host_port_rate(&port);
	process_unlock(port.fabric);
	signals_resume();
	all.common.active_width = width_code(rate.width);
	all.common.active_speed = 1U << (rate.speed < ML_NDR ? rate.speed : ML_NDR);
	all.active_speed_ex = 1U << rate.speed;
	memset(attributes, 0, size);
	ml_copy(ml_span(attributes, size), ml_span(&all, sizeof(all)));
	return 0;
}

#undef ibv_query_port
EXPORT int ibv_query_port(struct ibv_context *context, uint8_t number,
			  struct _compat_ibv_port_attr *attributes)
{
	return verbs_query_port(context, number, (struct ibv_port_attr *)attributes,
				offsetof(struct ibv_port_attr, port_cap_flags2));
}

EXPORT int ibv_query_port_speed(struct ibv_context *context, uint32_t number, uint64_t *speed)
{
	struct host_port port;
	struct host_rate rate;

	if (!select_port(context, number, &port))
		return EINVAL;
	rate = host_port_rate(&port);
	*speed = ml_link_mbps(rate.speed, rate.width) / MBPS_PER_SPEED_UNIT;
	return 0;
}

/* Returns 0, EINVAL, or ENODATA for an entry that is not in use. */
static int read_gid(struct ibv_context *context, uint32_t number, uint32_t index,
		    struct ibv_gid_entry *entry)
{
	struct host_port port;
	struct host_gid gid;

	if (!select_port(context, number, &port) || index >= host_port_gid_count(&port))
		return EINVAL;
	gid = host_port_gid(&port, index);
	*entry = (struct ibv_gid_entry){
		.gid_index = index,
		.port_num = number,
		.gid_type = host_port_is_ethernet(&port) ? IBV_GID_TYPE_ROCE_V2 : IBV_GID_TYPE_IB,
	};
	if (!gid.guid)
		return ENODATA;
	entry->gid.global.subnet_prefix = htobe64(gid.prefix);
	entry->gid.global.interface_id = htobe64(gid.guid);
	return 0;
}

EXPORT int ibv_query_gid(struct ibv_context *context, uint8_t number, int index, union ibv_gid *gid)
{
	struct ibv_gid_entry entry;

	if (read_gid(context, number, index, &entry) == EINVAL)
		return fail_with(EINVAL);
	*gid = entry.gid;
	return 0;
}

EXPORT int ibv_query_gid_type(struct ibv_context *context, uint8_t number, unsigned int index,
			      int *type)
{
	struct ibv_gid_entry entry;

	if (read_gid(context, number, index, &entry) == EINVAL)
		return fail_with(EINVAL);
	*type = entry.gid_type == IBV_GID_TYPE_ROCE_V2 ? GID_TYPE_ROCE_V2 : GID_TYPE_IB_OR_ROCE_V1;
	return 0;
}

EXPORT int _ibv_query_gid_ex(struct ibv_context *context, uint32_t number, uint32_t index,
			     struct ibv_gid_entry *entry, uint32_t flags, size_t entry_size)
{
	if (flags || entry_size < sizeof(*entry))
		return EINVAL;
	return read_gid(context, number, index, entry);
}

EXPORT ssize_t _ibv_query_gid_table(struct ibv_context *context, struct ibv_gid_entry *entries,
				    size_t room, uint32_t flags, size_t entry_size)
{
	const struct host_device *device = context_device(context)->device;
	struct ibv_gid_entry entry;
	size_t count = 0;
	int result;

	if (flags || entry_size < sizeof(entry))
		return -EINVAL;
	for (uint32_t number = device->first_port; number <= device->last_port; number++) {
		for (uint32_t i = 0; (result = read_gid(context, number, i, &entry)) != EINVAL;
		     i++) {
			if (result == ENODATA)
				continue;
			if (count == room)
				return -EINVAL;
			memcpy((char *)entries + count++ * entry_size, &entry, sizeof(entry));
		}
	}
	return (ssize_t)count;
}

EXPORT int ibv_query_pkey(struct ibv_context *context, uint8_t number, int index, __be16 *pkey)
{
	struct host_port port;

	if (!select_port(context, number, &port) ||
	    (unsigned int)index >= host_port_pkey_count(&port))
		return fail_with(EINVAL);
	*pkey = htobe16(host_port_pkey(&port, index));
	return 0;
}

EXPORT int ibv_get_pkey_index(struct ibv_context *context, uint8_t number, __be16 pkey)
{
	__be16 found;

	for (int index = 0; ibv_query_pkey(context, number, index, &found) == 0; index++) {
		if (found == pkey)
			return index;
	}
	return -1;
}
