// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/verbs/query.h"

#include <stdlib.h>
#include <sys/param.h>

#include "sim/umad/process_lock.h"
#include "sim/verbs/command.h"
#include "sim/verbs/uverbs.h"

#define FIRMWARE_PARTS 3
#define FIRMWARE_PART_BITS 16
#define SMALLEST_PAGE 4096
#define LOCAL_CA_ACK_DELAY 16
#define MBPS_PER_SPEED_UNIT 100

/* The provider prints it as three numbers. */
static uint64_t firmware_number(const char *text)
{
	uint64_t number = 0;

	for (int i = 0; i < FIRMWARE_PARTS; i++) {
		char *end;

		number = number << FIRMWARE_PART_BITS | (uint16_t)strtoul(text, &end, 10);
		text = *end ? end + 1 : end;
	}
	return number;
}

static void describe_limits(const uint32_t *limits, struct ib_uverbs_query_device_resp *out)
{
	out->max_mr_size = UINT64_MAX;
	out->page_size_cap = ~(uint64_t)(SMALLEST_PAGE - 1);
	out->max_qp = limits[ML_MAX_QP];
	out->max_qp_wr = out->max_srq_wr = limits[ML_MAX_QP_WR];
	out->max_sge = out->max_sge_rd = out->max_srq_sge = limits[ML_MAX_SGE];
	out->max_cq = limits[ML_MAX_CQ];
	out->max_cqe = limits[ML_MAX_CQE];
	out->max_mr = limits[ML_MAX_MR];
	out->max_mw = limits[ML_MAX_MW];
	out->max_pd = limits[ML_MAX_PD];
	out->max_ah = limits[ML_MAX_AH];
	out->max_srq = limits[ML_MAX_SRQ];
	out->max_qp_rd_atom = out->max_qp_init_rd_atom = limits[ML_MAX_RD_ATOMIC];
	out->max_res_rd_atom = limits[ML_MAX_QP] * limits[ML_MAX_RD_ATOMIC];
}

int uverbs_query_device(struct uverbs_call *call)
{
	struct ib_uverbs_query_device_resp *out = &call->out.query_device;
	const struct host_device *device = call->file->device;
	const struct ml_device *entry = uverbs_device(call->file);
	struct host_port first;

	describe_limits(entry->limits, out);
	out->fw_ver = firmware_number(entry->firmware);
	out->node_guid = htobe64(host_node_info(device, NodeInfo_NodeGUID));
	out->sys_image_guid = htobe64(host_node_info(device, NodeInfo_SystemImageGUID));
	out->vendor_id = entry->ethernet ? entry->pci_vendor
					 : (uint32_t)host_node_info(device, NodeInfo_VendorID);
	out->vendor_part_id = (uint32_t)host_node_info(device, NodeInfo_DeviceID);
	out->hw_ver = (uint32_t)host_node_info(device, NodeInfo_Revision);
	out->device_cap_flags = HOST_DEVICE_CAPABILITIES;
	out->atomic_cap = IBV_ATOMIC_HCA;
	out->local_ca_ack_delay = LOCAL_CA_ACK_DELAY;
	out->phys_port_cnt = (uint8_t)device->last_port;
	if (uverbs_port(call->file, device->first_port, &first))
		out->max_pkeys = (uint16_t)host_port_pkey_count(&first);
	return 0;
}

int uverbs_query_device_ex(struct uverbs_call *call)
{
	if (call->in.query_device_ex.comp_mask || call->in.query_device_ex.reserved)
		return EINVAL;
	call->out.query_device_ex.response_length = (uint32_t)call->out_size;
	call->out.query_device_ex.device_cap_flags_ex = HOST_DEVICE_CAPABILITIES;
	return uverbs_query_device(call);
}

static uint8_t width_code(enum ml_width width)
{
	uint8_t info[SIZEOF_PortInfo] = { 0 };

	ml_port_set_widths(ML_SPAN(info), ML_ACTIVE, 1U << width);
	return (uint8_t)ml_get(ML_SPAN(info), PortInfo_LinkWidthActive);
}

enum ibv_mtu query_active_mtu(const struct host_port *port)
{
	if (host_port_is_ethernet(port))
		return IBV_MTU_1024;
	return (enum ibv_mtu)port_get(port->port, PortInfo_NeighborMTU);
}

/* Verbs gives each speed a bit, in the order of enum ml_speed. The 8-bit field stops at NDR. */
void query_port_attributes(const struct host_port *port, struct ib_uverbs_query_port_resp *out)
{
	bool ethernet = host_port_is_ethernet(port);
	struct host_rate rate = host_port_rate(port);

	out->state = host_port_state(port);
	out->phys_state = host_port_physical_state(port);
	out->link_layer = ethernet ? IBV_LINK_LAYER_ETHERNET : IBV_LINK_LAYER_INFINIBAND;
	out->flags = ethernet ? IBV_QPF_GRH_REQUIRED : 0;
	out->max_mtu = port_get(port->port, PortInfo_MTUCap);
	out->active_mtu = query_active_mtu(port);
	out->max_msg_sz = MAX_MESSAGE_SIZE;
	out->gid_tbl_len = host_port_gid_count(port);
	out->pkey_tbl_len = host_port_pkey_count(port);
	out->port_cap_flags = host_port_capabilities(port);
	out->bad_pkey_cntr = port_get(port->port, PortInfo_P_KeyViolations);
	out->qkey_viol_cntr = port_get(port->port, PortInfo_Q_KeyViolations);
	out->max_vl_num = port_get(port->port, PortInfo_VLCap);
	out->lid = host_port_lid(port);
	out->lmc = host_port_assigned(port, PortInfo_LMC);
	out->sm_lid = host_port_assigned(port, PortInfo_MasterSMLID);
	out->sm_sl = host_port_assigned(port, PortInfo_MasterSMSL);
	out->subnet_timeout = host_port_assigned(port, PortInfo_SubnetTimeOut);
	out->init_type_reply = host_port_assigned(port, PortInfo_InitTypeReply);
	out->active_width = width_code(rate.width);
	out->active_speed = 1U << MIN(rate.speed, ML_NDR);
}

int uverbs_query_port(struct uverbs_call *call)
{
	struct host_port port;

	if (!uverbs_port(call->file, call->in.query_port.port_num, &port))
		return EINVAL;
	query_port_attributes(&port, &call->out.query_port);
	return 0;
}

bool uverbs_is_mlx5(const struct uverbs_file *file)
{
	return strcmp(uverbs_device(file)->driver, "mlx5") == 0;
}

int uverbs_port_speed(const struct uverbs_file *file, uint32_t number, uint64_t *speed)
{
	struct host_port port;
	struct host_rate rate;

	if (!uverbs_port(file, number, &port))
		return EINVAL;
	process_lock(file->fabric);
	rate = host_port_rate(&port);
	process_unlock(file->fabric);
	*speed = ml_link_mbps(rate.speed, rate.width) / MBPS_PER_SPEED_UNIT;
	return 0;
}
