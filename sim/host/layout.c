// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The files, and their formats, as Linux's drivers/infiniband/core has them. */
#include <inttypes.h>
#include <stdio.h>
#include <sys/sysmacros.h>

#include "sim/fabric/counters.h"
#include "sim/host/tree.h"

#define IB_MAJOR 231
#define ISSM_FIRST_MINOR 64
#define UVERBS_FIRST_MINOR 192

#define SHOW(name) \
	static void show_##name(const struct sysfs_entry *entry, char text[SYSFS_TEXT_MAX])
#define PRINT(...) snprintf(text, SYSFS_TEXT_MAX, __VA_ARGS__)

#define GUID_FORMAT "%04x:%04x:%04x:%04x"
#define GUID_WORDS(guid)                                                              \
	(uint16_t)((guid) >> 48), (uint16_t)((guid) >> 32), (uint16_t)((guid) >> 16), \
		(uint16_t)(guid)

#define NAME_OF(names, value) ((value) < ML_COUNT(names) && (names)[value] ? (names)[value] : NULL)

static const struct ml_device *catalogue_entry(const struct sysfs_entry *entry)
{
	return node_device(entry->host->fabric, entry->device->node);
}

SHOW(node_type)
{
	static const char *const names[] = {
		[NodeType_CA] = "CA", [NodeType_Switch] = "switch", [NodeType_Router] = "router"
	};
	unsigned int type = entry->device->node->type;

	PRINT("%u: %s\n", type, NAME_OF(names, type) ?: "<unknown>");
}

SHOW(node_guid_field)
{
	uint64_t guid = host_node_info(entry->device, entry->item->field->bits);

	PRINT(GUID_FORMAT "\n", GUID_WORDS(guid));
}

SHOW(node_desc)
{
	const struct node *node = entry->device->node;

	PRINT("%.*s\n", (int)sizeof(node->description), (const char *)node->description);
}

SHOW(fw_ver)
{
	PRINT("%s\n", catalogue_entry(entry)->firmware);
}

SHOW(hca_type)
{
	PRINT("%s\n", catalogue_entry(entry)->hca_type);
}

SHOW(board_id)
{
	PRINT("%s\n", catalogue_entry(entry)->board);
}

SHOW(hw_rev)
{
	PRINT("0x%" PRIx64 "\n", host_node_info(entry->device, NodeInfo_Revision));
}

SHOW(pci_vendor)
{
	PRINT("0x%04x\n", catalogue_entry(entry)->pci_vendor);
}

SHOW(pci_device)
{
	PRINT("0x%04" PRIx64 "\n", host_node_info(entry->device, NodeInfo_DeviceID));
}

SHOW(lid)
{
	PRINT("0x%x\n", host_port_assigned(&entry->port, entry->item->field->bits));
}

SHOW(assigned_number)
{
	PRINT("%u\n", host_port_assigned(&entry->port, entry->item->field->bits));
}

SHOW(state)
{
	static const char *const names[] = {
		[PortState_NoChange] = "NOP",  [PortState_Down] = "DOWN",
		[PortState_Init] = "INIT",     [PortState_Armed] = "ARMED",
		[PortState_Active] = "ACTIVE",
	};
	unsigned int state = host_port_state(&entry->port);

	PRINT("%u: %s\n", state, NAME_OF(names, state) ?: "UNKNOWN");
}

SHOW(phys_state)
{
	static const char *const names[] = {
		[PortPhysicalState_Sleep] = "Sleep",
		[PortPhysicalState_Polling] = "Polling",
		[PortPhysicalState_Disabled] = "Disabled",
		[PortPhysicalState_Training] = "PortConfigurationTraining",
		[PortPhysicalState_LinkUp] = "LinkUp",
		[PortPhysicalState_ErrorRecovery] = "LinkErrorRecovery",
		[PortPhysicalState_PhyTest] = "Phy Test",
	};
	unsigned int state = host_port_physical_state(&entry->port);

	PRINT("%u: %s\n", state, NAME_OF(names, state) ?: "<unknown>");
}

SHOW(rate)
{
	struct host_rate rate = host_port_rate(&entry->port);
	unsigned int mbps = ml_link_mbps(rate.speed, rate.width);

	PRINT("%u%s Gb/sec (%uX %s)\n", mbps / 1000, mbps % 1000 ? ".5" : "",
	      ml_width_lanes(rate.width), ml_speed_name(rate.speed));
}

SHOW(cap_mask)
{
	PRINT("0x%08x\n", host_port_capabilities(&entry->port));
}

SHOW(link_layer)
{
	PRINT("%s\n", host_port_is_ethernet(&entry->port) ? "Ethernet" : "InfiniBand");
}

SHOW(gid)
{
	struct host_gid gid = host_port_gid(&entry->port, entry->number);

	PRINT(GUID_FORMAT ":" GUID_FORMAT "\n", GUID_WORDS(gid.prefix), GUID_WORDS(gid.guid));
}

SHOW(gid_type)
{
	PRINT("%s\n", host_port_is_ethernet(&entry->port) ? "RoCE v2" : "IB/RoCE v1");
}

SHOW(pkey)
{
	PRINT("0x%04x\n", host_port_pkey(&entry->port, entry->number));
}

/* The kernel asks the PMA, so a counter saturates as its field does. */
SHOW(counter)
{
	const struct ml_field *field = entry->item->field;
	uint64_t count = counter_get(entry->host->fabric, entry->port.port, field, 0);

	PRINT("%" PRIu64 "\n", count < ml_max(field->bits) ? count : ml_max(field->bits));
}

SHOW(ibdev)
{
	PRINT("%s\n", entry->device->name);
}

SHOW(port_number)
{
	PRINT("%u\n", entry->port.number);
}

static unsigned int umad_number(const struct sysfs_entry *entry)
{
	unsigned int number = entry->port.number - entry->device->first_port;

	for (const struct host_device *other = entry->host->devices; other < entry->device; other++)
		number += other->last_port - other->first_port + 1;
	return number;
}

static unsigned int minor_number(const struct sysfs_entry *entry, enum sysfs_type type)
{
	if (type == SYSFS_UVERBS)
		return UVERBS_FIRST_MINOR + (unsigned int)(entry->device - entry->host->devices);
	if (type == SYSFS_ISSM)
		return ISSM_FIRST_MINOR + umad_number(entry);
	return umad_number(entry);
}

dev_t sysfs_device_number(const struct sysfs_entry *entry)
{
	return makedev(IB_MAJOR, minor_number(entry, entry->item->type));
}

SHOW(dev)
{
	PRINT("%u:%u\n", IB_MAJOR, minor_number(entry, entry->item->device_type));
}

static bool select_device(struct sysfs_entry *entry)
{
	if (entry->number >= entry->host->device_count)
		return false;
	entry->device = &entry->host->devices[entry->number];
	return true;
}

static bool select_uverbs(struct sysfs_entry *entry)
{
	return select_device(entry) && !entry->device->planes_of;
}

static bool select_port(struct sysfs_entry *entry)
{
	return host_port_select(entry->host, entry->device, entry->number, &entry->port);
}

static bool select_umad(struct sysfs_entry *entry)
{
	if (!host_umad_select(entry->host, entry->number, &entry->port))
		return false;
	entry->device = entry->port.device;
	return true;
}

static bool select_gid(struct sysfs_entry *entry)
{
	return entry->number < host_port_gid_count(&entry->port);
}

static bool select_pkey(struct sysfs_entry *entry)
{
	return entry->number < host_port_pkey_count(&entry->port);
}

/* clang-format off */
#define TABLE(...) (const struct sysfs_item[]){ __VA_ARGS__, { 0 } }
#define DIRECTORY(name_, children_, ...) { .name = name_, .children = children_, __VA_ARGS__ }
#define ATTRIBUTE(name_, show_, ...) \
	{ .name = name_, .type = SYSFS_ATTRIBUTE, .show = show_, __VA_ARGS__ }
#define CONSTANT(name_, text_) ATTRIBUTE(name_, NULL, .text = text_)
#define COUNTER(name_, field_) ATTRIBUTE(name_, show_counter, .field = FIELD_##field_)

static const struct sysfs_item counters[] = {
	COUNTER("symbol_error", PortCounters_SymbolErrorCounter),
	COUNTER("link_error_recovery", PortCounters_LinkErrorRecoveryCounter),
	COUNTER("link_downed", PortCounters_LinkDownedCounter),
	COUNTER("port_rcv_errors", PortCounters_PortRcvErrors),
	COUNTER("port_rcv_remote_physical_errors", PortCounters_PortRcvRemotePhysicalErrors),
	COUNTER("port_rcv_switch_relay_errors", PortCounters_PortRcvSwitchRelayErrors),
	COUNTER("port_xmit_discards", PortCounters_PortXmitDiscards),
	COUNTER("port_xmit_constraint_errors", PortCounters_PortXmitConstraintErrors),
	COUNTER("port_rcv_constraint_errors", PortCounters_PortRcvConstraintErrors),
	COUNTER("local_link_integrity_errors", PortCounters_LocalLinkIntegrityErrors),
	COUNTER("excessive_buffer_overrun_errors", PortCounters_ExcessiveBufferOverrunErrors),
	COUNTER("VL15_dropped", PortCounters_VL15Dropped),
	COUNTER("port_xmit_wait", PortCounters_PortXmitWait),
	COUNTER("port_xmit_data", PortCountersExtended_PortXmitData),
	COUNTER("port_rcv_data", PortCountersExtended_PortRcvData),
	COUNTER("port_xmit_packets", PortCountersExtended_PortXmitPkts),
	COUNTER("port_rcv_packets", PortCountersExtended_PortRcvPkts),
	COUNTER("unicast_xmit_packets", PortCountersExtended_PortUnicastXmitPkts),
	COUNTER("unicast_rcv_packets", PortCountersExtended_PortUnicastRcvPkts),
	COUNTER("multicast_xmit_packets", PortCountersExtended_PortMulticastXmitPkts),
	COUNTER("multicast_rcv_packets", PortCountersExtended_PortMulticastRcvPkts),
	{ 0 },
};

static const struct sysfs_item port[] = {
	DIRECTORY("pkeys", TABLE(ATTRIBUTE("", show_pkey, .select = select_pkey))),
	DIRECTORY("gids", TABLE(ATTRIBUTE("", show_gid, .select = select_gid))),
	DIRECTORY("gid_attrs", TABLE(
		DIRECTORY("types", TABLE(ATTRIBUTE("", show_gid_type, .select = select_gid))))),
	DIRECTORY("counters", counters),
	ATTRIBUTE("lid", show_lid, .field = FIELD_PortInfo_LID),
	ATTRIBUTE("lid_mask_count", show_assigned_number, .field = FIELD_PortInfo_LMC),
	ATTRIBUTE("sm_lid", show_lid, .field = FIELD_PortInfo_MasterSMLID),
	ATTRIBUTE("sm_sl", show_assigned_number, .field = FIELD_PortInfo_MasterSMSL),
	ATTRIBUTE("state", show_state),
	ATTRIBUTE("phys_state", show_phys_state),
	ATTRIBUTE("rate", show_rate),
	ATTRIBUTE("cap_mask", show_cap_mask),
	ATTRIBUTE("link_layer", show_link_layer),
	{ 0 },
};

static const struct sysfs_item device[] = {
	DIRECTORY("ports", TABLE(DIRECTORY("", port, .select = select_port))),
	DIRECTORY("device", TABLE(
		ATTRIBUTE("vendor", show_pci_vendor),
		ATTRIBUTE("device", show_pci_device),
		CONSTANT("numa_node", "-1"))),
	ATTRIBUTE("node_type", show_node_type),
	ATTRIBUTE("node_guid", show_node_guid_field, .field = FIELD_NodeInfo_NodeGUID),
	ATTRIBUTE("sys_image_guid", show_node_guid_field, .field = FIELD_NodeInfo_SystemImageGUID),
	ATTRIBUTE("node_desc", show_node_desc),
	ATTRIBUTE("fw_ver", show_fw_ver),
	ATTRIBUTE("hw_rev", show_hw_rev),
	ATTRIBUTE("hca_type", show_hca_type),
	ATTRIBUTE("board_id", show_board_id),
	{ 0 },
};

#define MAD_DEVICE(type_) TABLE( \
	ATTRIBUTE("ibdev", show_ibdev), ATTRIBUTE("port", show_port_number), \
	ATTRIBUTE("dev", show_dev, .device_type = type_))

static const struct sysfs_item classes[] = {
	DIRECTORY("infiniband", TABLE(
		DIRECTORY("", device, .select = select_device, .named_by_device = true))),
	DIRECTORY("infiniband_mad", TABLE(
		CONSTANT("abi_version", "5"),
		DIRECTORY("umad", MAD_DEVICE(SYSFS_UMAD), .select = select_umad),
		DIRECTORY("issm", MAD_DEVICE(SYSFS_ISSM), .select = select_umad))),
	DIRECTORY("infiniband_verbs", TABLE(
		CONSTANT("abi_version", "6"),
		DIRECTORY("uverbs", TABLE(
			ATTRIBUTE("ibdev", show_ibdev),
			ATTRIBUTE("dev", show_dev, .device_type = SYSFS_UVERBS),
			CONSTANT("abi_version", "1")), .select = select_uverbs))),
	{ 0 },
};

static const struct sysfs_item device_files[] = {
	{ .name = "umad", .type = SYSFS_UMAD, .select = select_umad },
	{ .name = "issm", .type = SYSFS_ISSM, .select = select_umad },
	{ .name = "uverbs", .type = SYSFS_UVERBS, .select = select_uverbs },
	{ 0 },
};

const struct sysfs_item sysfs_root = DIRECTORY("", TABLE(
	DIRECTORY("sys", TABLE(DIRECTORY("class", classes))),
	DIRECTORY("dev", TABLE(DIRECTORY("infiniband", device_files)))));
/* clang-format on */
