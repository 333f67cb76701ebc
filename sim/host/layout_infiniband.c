// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The files of an RDMA device and its character devices, as drivers/infiniband/core has them. */
#include <errno.h>
#include <inttypes.h>
#include <sys/sysmacros.h>

#include "sim/fabric/hw_counters.h"
#include "sim/host/layout.h"

#define GUID_FORMAT "%04x:%04x:%04x:%04x"
#define GUID_WORDS(guid)                                                              \
	(uint16_t)((guid) >> 48), (uint16_t)((guid) >> 32), (uint16_t)((guid) >> 16), \
		(uint16_t)(guid)

#define NAME_OF(names, value) ((value) < ML_COUNT(names) && (names)[value] ? (names)[value] : NULL)

SHOW(node_type)
{
	static const char *const names[] = {
		[NodeType_CA] = "CA", [NodeType_Switch] = "switch", [NodeType_Router] = "router"
	};
	unsigned int type = entry->device->node->type;

	return PRINT("%u: %s\n", type, NAME_OF(names, type) ?: "<unknown>");
}

SHOW(node_guid_field)
{
	uint64_t guid = host_node_info(entry->device, entry->item->field->bits);

	return PRINT(GUID_FORMAT "\n", GUID_WORDS(guid));
}

SHOW(node_desc)
{
	const struct node *node = entry->device->node;

	return PRINT("%.*s\n", (int)sizeof(node->description), (const char *)node->description);
}

static int store_node_desc(const struct sysfs_entry *entry, struct ml_span text)
{
	return host_describe(entry->host, entry->device, text) ? 0 : EBUSY;
}

SHOW(fw_ver)
{
	return PRINT("%s\n", sysfs_catalogue_entry(entry)->firmware);
}

SHOW(hca_type)
{
	return PRINT("%s\n", sysfs_catalogue_entry(entry)->hca_type);
}

SHOW(board_id)
{
	return PRINT("%s\n", sysfs_catalogue_entry(entry)->board);
}

SHOW(hw_rev)
{
	return PRINT("%" PRIx64 "\n", host_node_info(entry->device, NodeInfo_Revision));
}

SHOW(lid)
{
	return PRINT("0x%x\n", host_port_lid(&entry->port));
}

SHOW(sm_lid)
{
	return PRINT("0x%x\n", host_port_assigned(&entry->port, PortInfo_MasterSMLID));
}

SHOW(assigned_number)
{
	return PRINT("%u\n", host_port_assigned(&entry->port, entry->item->field->bits));
}

SHOW(state)
{
	static const char *const names[] = {
		[PortState_NoChange] = "NOP",  [PortState_Down] = "DOWN",
		[PortState_Init] = "INIT",     [PortState_Armed] = "ARMED",
		[PortState_Active] = "ACTIVE",
	};
	unsigned int state = host_port_state(&entry->port);

	return PRINT("%u: %s\n", state, NAME_OF(names, state) ?: "UNKNOWN");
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

	return PRINT("%u: %s\n", state, NAME_OF(names, state) ?: "<unknown>");
}

SHOW(rate)
{
	struct host_rate rate = host_port_rate(&entry->port);
	unsigned int mbps = ml_link_mbps(rate.speed, rate.width);

	return PRINT("%u%s Gb/sec (%uX %s)\n", mbps / 1000, mbps % 1000 ? ".5" : "",
		     ml_width_lanes(rate.width), ml_speed_name(rate.speed));
}

SHOW(cap_mask)
{
	return PRINT("0x%08x\n", host_port_capabilities(&entry->port));
}

SHOW(link_layer)
{
	return PRINT("%s\n", host_port_is_ethernet(&entry->port) ? "Ethernet" : "InfiniBand");
}

SHOW(gid)
{
	struct host_gid gid = host_port_gid(&entry->port, entry->number);

	return PRINT(GUID_FORMAT ":" GUID_FORMAT "\n", GUID_WORDS(gid.prefix),
		     GUID_WORDS(gid.guid));
}

static bool is_valid_gid(const struct sysfs_entry *entry)
{
	return host_port_gid(&entry->port, entry->number).guid;
}

/* Only a RoCE GID belongs to an interface. */
SHOW(gid_netdev)
{
	struct host_netdev netdev;

	if (!is_valid_gid(entry) || !host_port_is_ethernet(&entry->port) ||
	    !host_port_netdev(entry->host, &entry->port, &netdev))
		return SYSFS_UNREADABLE;
	return PRINT("%s\n", netdev.name);
}

SHOW(gid_type)
{
	if (!is_valid_gid(entry))
		return SYSFS_UNREADABLE;
	return PRINT("%s\n", host_port_is_ethernet(&entry->port) ? "RoCE v2" : "IB/RoCE v1");
}

/* Tools read the whole table as they start, and most of it is empty. */
SHOW(pkey)
{
	uint16_t pkey = host_port_pkey(&entry->port, entry->number);

	if (!pkey)
		return (int)(stpcpy(text, "0x0000\n") - text);
	return PRINT("0x%04x\n", pkey);
}

SHOW(ibdev)
{
	return PRINT("%s\n", entry->device->name);
}

SHOW(port_number)
{
	return PRINT("%u\n", entry->port.number);
}

SHOW(device_uevent)
{
	return PRINT("NAME=%s\n", entry->device->name);
}

SHOW(counter)
{
	uint64_t count;

	if (!host_port_counter(&entry->port, entry->item->attribute, entry->item->field, &count))
		return SYSFS_UNREADABLE;
	return PRINT("%" PRIu64 "\n", count);
}

SHOW(hw_counter)
{
	return PRINT("%" PRIu64 "\n", host_port_hw_counter(&entry->port, entry->number));
}

SHOW(dev)
{
	dev_t number = sysfs_device_number(entry);

	return PRINT("%u:%u\n", major(number), minor(number));
}

SHOW(chardev_uevent)
{
	dev_t number = sysfs_device_number(entry);

	return PRINT("MAJOR=%u\nMINOR=%u\nDEVNAME=infiniband/%s%u\n%s", major(number),
		     minor(number), host_chardev_stem(entry->chardev), sysfs_chardev_index(entry),
		     entry->chardev == HOST_UVERBS ? "DEVMODE=0666\n" : "");
}

static unsigned int count_ports(const struct sysfs_entry *directory)
{
	return directory->device->last_port + 1;
}

static bool select_port(struct sysfs_entry *entry)
{
	return host_port_select(entry->host, entry->device, entry->number, &entry->port);
}

static unsigned int count_gids(const struct sysfs_entry *directory)
{
	return host_port_gid_count(&directory->port);
}

static unsigned int count_pkeys(const struct sysfs_entry *directory)
{
	return host_port_pkey_count(&directory->port);
}

static unsigned int count_hw_counters(const struct sysfs_entry *directory)
{
	return host_port_hw_counter_count(&directory->port);
}

static void name_hw_counter(const struct sysfs_entry *entry, char name[SYSFS_NAME_MAX])
{
	snprintf(name, SYSFS_NAME_MAX, "%s", hw_counters_layout.fields[entry->number].name);
}

static bool has_hw_counters(const struct sysfs_entry *directory)
{
	return count_hw_counters(directory);
}

static const struct sysfs_series ports = { count_ports, select_port, NULL };
static const struct sysfs_series gids = { count_gids, NULL, NULL };
static const struct sysfs_series pkeys = { count_pkeys, NULL, NULL };
static const struct sysfs_series hw_counters = { count_hw_counters, NULL, name_hw_counter };

/* clang-format off */
#define COUNTER(name_, attribute_, field_) ATTRIBUTE(name_, show_counter, \
	.attribute = LAYOUT_##attribute_, .field = FIELD_##attribute_##_##field_)

static const struct sysfs_item counters[] = {
	COUNTER("symbol_error", PortCounters, SymbolErrorCounter),
	COUNTER("link_error_recovery", PortCounters, LinkErrorRecoveryCounter),
	COUNTER("link_downed", PortCounters, LinkDownedCounter),
	COUNTER("port_rcv_errors", PortCounters, PortRcvErrors),
	COUNTER("port_rcv_remote_physical_errors", PortCounters, PortRcvRemotePhysicalErrors),
	COUNTER("port_rcv_switch_relay_errors", PortCounters, PortRcvSwitchRelayErrors),
	COUNTER("port_xmit_discards", PortCounters, PortXmitDiscards),
	COUNTER("port_xmit_constraint_errors", PortCounters, PortXmitConstraintErrors),
	COUNTER("port_rcv_constraint_errors", PortCounters, PortRcvConstraintErrors),
	COUNTER("local_link_integrity_errors", PortCounters, LocalLinkIntegrityErrors),
	COUNTER("excessive_buffer_overrun_errors", PortCounters, ExcessiveBufferOverrunErrors),
	COUNTER("VL15_dropped", PortCounters, VL15Dropped),
	COUNTER("port_xmit_wait", PortCounters, PortXmitWait),
	COUNTER("port_xmit_data", PortCountersExtended, PortXmitData),
	COUNTER("port_rcv_data", PortCountersExtended, PortRcvData),
	COUNTER("port_xmit_packets", PortCountersExtended, PortXmitPkts),
	COUNTER("port_rcv_packets", PortCountersExtended, PortRcvPkts),
	COUNTER("unicast_xmit_packets", PortCountersExtended, PortUnicastXmitPkts),
	COUNTER("unicast_rcv_packets", PortCountersExtended, PortUnicastRcvPkts),
	COUNTER("multicast_xmit_packets", PortCountersExtended, PortMulticastXmitPkts),
	COUNTER("multicast_rcv_packets", PortCountersExtended, PortMulticastRcvPkts),
	{ 0 },
};

static const struct sysfs_item port[] = {
	DIRECTORY("pkeys", TABLE(ATTRIBUTE("", show_pkey, .series = &pkeys))),
	DIRECTORY("gids", TABLE(ATTRIBUTE("", show_gid, .series = &gids))),
	DIRECTORY("gid_attrs", TABLE(
		DIRECTORY("ndevs", TABLE(ATTRIBUTE("", show_gid_netdev, .series = &gids))),
		DIRECTORY("types", TABLE(ATTRIBUTE("", show_gid_type, .series = &gids))))),
	DIRECTORY("counters", counters),
	DIRECTORY("hw_counters", TABLE(
		CONSTANT("lifespan", "10"),
		ATTRIBUTE("", show_hw_counter, .series = &hw_counters)), .exists = has_hw_counters),
	ATTRIBUTE("lid", show_lid),
	ATTRIBUTE("lid_mask_count", show_assigned_number, .field = FIELD_PortInfo_LMC),
	ATTRIBUTE("sm_lid", show_sm_lid),
	ATTRIBUTE("sm_sl", show_assigned_number, .field = FIELD_PortInfo_MasterSMSL),
	ATTRIBUTE("state", show_state),
	ATTRIBUTE("phys_state", show_phys_state),
	ATTRIBUTE("rate", show_rate),
	ATTRIBUTE("cap_mask", show_cap_mask),
	ATTRIBUTE("link_layer", show_link_layer),
	{ 0 },
};

const struct sysfs_item sysfs_rdma_device[] = {
	DIRECTORY("ports", TABLE(DIRECTORY("", port, .series = &ports))),
	ATTRIBUTE("node_type", show_node_type),
	ATTRIBUTE("node_guid", show_node_guid_field, .field = FIELD_NodeInfo_NodeGUID),
	ATTRIBUTE("sys_image_guid", show_node_guid_field, .field = FIELD_NodeInfo_SystemImageGUID),
	ATTRIBUTE("node_desc", show_node_desc, .store = store_node_desc),
	ATTRIBUTE("fw_ver", show_fw_ver),
	ATTRIBUTE("hw_rev", show_hw_rev),
	ATTRIBUTE("hca_type", show_hca_type),
	ATTRIBUTE("board_id", show_board_id),
	ATTRIBUTE("uevent", show_device_uevent),
	CLASS_MEMBER("infiniband"),
	{ 0 },
};

const struct sysfs_item sysfs_mad_device[] = {
	ATTRIBUTE("ibdev", show_ibdev),
	ATTRIBUTE("port", show_port_number),
	ATTRIBUTE("dev", show_dev),
	ATTRIBUTE("uevent", show_chardev_uevent),
	CLASS_MEMBER("infiniband_mad"),
	{ 0 },
};

const struct sysfs_item sysfs_verbs_device[] = {
	ATTRIBUTE("ibdev", show_ibdev),
	CONSTANT("abi_version", TEXT_OF(HOST_VERBS_DRIVER_ABI)),
	ATTRIBUTE("dev", show_dev),
	ATTRIBUTE("uevent", show_chardev_uevent),
	CLASS_MEMBER("infiniband_verbs"),
	{ 0 },
};
/* clang-format on */
