// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/verbs/address.h"

#include <sys/param.h>

#include "codec/frame.h"
#include "sim/fabric/tables.h"
#include "sim/verbs/command.h"

#define GRH_VERSION 6
#define GRH_NEXT_IS_BTH 0x1b
#define LAST_SL 15

int address_check(const struct uverbs_file *file, const struct ib_uverbs_qp_dest *address)
{
	struct host_port port;

	if (!uverbs_port(file, address->port_num, &port) || address->sl > LAST_SL)
		return EINVAL;
	if (!address->is_global)
		return host_port_is_ethernet(&port) ? EINVAL : 0;
	if (address->sgid_index >= host_port_gid_count(&port))
		return EINVAL;
	return host_port_gid(&port, address->sgid_index).guid ? 0 : ENODATA;
}

int uverbs_create_ah(struct uverbs_call *call)
{
	const struct ib_uverbs_ah_attr *in = &call->in.create_ah.attr;
	struct uverbs_object *pd = object_find(call->file, OBJECT_PD, call->in.create_ah.pd_handle);
	struct ib_uverbs_qp_dest address = {
		.flow_label = in->grh.flow_label,
		.sgid_index = in->grh.sgid_index,
		.hop_limit = in->grh.hop_limit,
		.traffic_class = in->grh.traffic_class,
		.dlid = in->dlid,
		.sl = in->sl,
		.src_path_bits = in->src_path_bits,
		.is_global = in->is_global,
		.port_num = in->port_num,
	};
	int error = pd ? address_check(call->file, &address) : EINVAL;
	struct uverbs_ah *ah;

	if (error)
		return error;
	ah = object_create(call->file, OBJECT_AH, sizeof(*ah), pd);
	if (!ah)
		return ENOMEM;
	memcpy(address.dgid, in->grh.dgid, sizeof(address.dgid));
	ah->address = address;
	call->out.create_ah.ah_handle = ah->object.handle;
	call->driver_out.ah.ah_num = ah->object.handle;
	return 0;
}

int uverbs_destroy_ah(struct uverbs_call *call)
{
	struct uverbs_object *ah =
		object_find(call->file, OBJECT_AH, call->in.destroy_ah.ah_handle);

	if (!ah)
		return EINVAL;
	object_destroy(call->file, ah);
	return 0;
}

static uint64_t destination_guid(const struct ib_uverbs_qp_dest *address)
{
	uint64_t guid;

	memcpy(&guid, address->dgid + sizeof(guid), sizeof(guid));
	return be64toh(guid);
}

static bool has_guid(struct fabric *fabric, struct port *port, uint64_t guid)
{
	if (port->guid == guid)
		return true;
	for (unsigned int i = 1; guid && i < port_get(port, PortInfo_GUIDCap); i++) {
		if (port_guid_at(fabric, port, i) == guid)
			return true;
	}
	return false;
}

/* The files of a process are all of one fabric, whose ports keep their GUIDs. */
static struct port *find_ethernet_port(const struct fabric *fabric, uint64_t guid)
{
	static struct ml_index by_guid;
	static bool indexed;

	if (indexed)
		return ml_index_find(&by_guid, guid);
	for_each_node(node, fabric) {
		for_each_port(port, node) {
			if (address_is_ethernet(fabric, port) &&
			    !ml_index_add(&by_guid, port->guid, port))
				return NULL;
		}
	}
	indexed = true;
	return ml_index_find(&by_guid, guid);
}

struct port *address_carry(struct fabric *fabric, struct port *from,
			   const struct ib_uverbs_qp_dest *address, struct burst *burst)
{
	struct port *to;

	if (address_is_ethernet(fabric, from)) {
		to = find_ethernet_port(fabric, destination_guid(address));
		return to && wire_carry_ethernet(fabric, from, to, burst) ? to : NULL;
	}
	to = wire_carry_burst(fabric, from, address->dlid, burst);
	if (!to || address_is_ethernet(fabric, to))
		return NULL;
	return !address->is_global || has_guid(fabric, to, destination_guid(address)) ? to : NULL;
}

uint16_t address_source_lid(const struct host_port *from, const struct ib_uverbs_qp_dest *address)
{
	return (uint16_t)(host_port_assigned(from, PortInfo_LID) |
			  port_path_bits(from->port, address->src_path_bits));
}

void address_write_grh(const struct host_port *from, const struct ib_uverbs_qp_dest *address,
		       uint64_t length, struct ml_span grh)
{
	struct host_gid source = host_port_gid(from, address->sgid_index);
	const uint64_t sgid[] = { htobe64(source.prefix), htobe64(source.guid) };

	memset(grh.data, 0, grh.size);
	ml_set(grh, GRH_IPVer, GRH_VERSION);
	ml_set(grh, GRH_TClass, address->traffic_class);
	ml_set(grh, GRH_FlowLabel, address->flow_label);
	ml_set(grh, GRH_PayLen, SIZEOF_BTH + SIZEOF_DETH + roundup(length, 4) + ML_ICRC_SIZE);
	ml_set(grh, GRH_NxtHdr, GRH_NEXT_IS_BTH);
	ml_set(grh, GRH_HopLmt, address->hop_limit);
	ml_copy(ml_bytes(grh, GRH_SGID), ML_SPAN(sgid));
	ml_copy(ml_bytes(grh, GRH_DGID), ML_SPAN(address->dgid));
}
