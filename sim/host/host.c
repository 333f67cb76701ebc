// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/host/host.h"

#include <stdio.h>
#include <sys/param.h>
#include <sys/sysmacros.h>

#include "sim/fabric/counters.h"
#include "sim/fabric/hw_counters.h"
#include "sim/fabric/lock.h"
#include "sim/fabric/sys.h"
#include "sim/fabric/tables.h"
#include "sim/fabric/trap.h"
#include "sim/umad/fault.h"

#define FIRST_PCI_BUS 0x40

/* Far above the indexes of the machine's own interfaces. */
#define FIRST_NETDEV_INDEX 1000000

#define IB_MAJOR 231

static bool is_name_taken(const struct host *host, const char *name)
{
	for (unsigned int i = 0; i < host->device_count; i++) {
		if (strcmp(host->devices[i].name, name) == 0)
			return true;
	}
	return false;
}

/* Each driver gives its lowest free number: mlx5_0, mlx5_1, bnxt_re0. */
static void name_devices(struct host *host)
{
	for (unsigned int i = 0; i < host->device_count; i++) {
		struct host_device *device = &host->devices[i];
		const char *driver =
			device->planes_of ? "smi" : node_device(host->fabric, device->node)->driver;
		char name[DEVICE_NAME_SIZE];

		for (unsigned int number = 0; !device->name[0]; number++) {
			device_name_format(name, driver, number);
			if (!is_name_taken(host, name))
				memcpy(device->name, name, sizeof(name));
		}
	}
}

static void add_device(struct host *host, struct host_device device)
{
	if (host->device_count < HOST_MAX_DEVICES)
		host->devices[host->device_count++] = device;
}

static void add_companions(struct host *host, const struct host_device *adapter)
{
	struct node *node = adapter->node;
	unsigned int planes = node_device(host->fabric, node)->planes;

	if (!planes || node_is_switch(node))
		return;
	for_each_port(port, node) {
		struct host_device companion = {
			.node = node,
			.planes_of = port,
			.first_port = 1,
			.last_port = planes,
			.pci_bus = adapter->pci_bus,
		};

		memcpy(companion.pci_bus_name, adapter->pci_bus_name,
		       sizeof(companion.pci_bus_name));
		add_device(host, companion);
	}
}

/* Puts @device on the first PCI bus from @bus on that the machine does not have. */
static void take_pci_bus(struct host_device *device, unsigned int bus)
{
	char path[48];

	do {
		device->pci_bus = bus++;
		snprintf(device->pci_bus_name, sizeof(device->pci_bus_name), "%04x:%02x",
			 device->pci_bus >> 8, device->pci_bus & 0xff);
		snprintf(path, sizeof(path), "/sys/class/pci_bus/%s", device->pci_bus_name);
	} while (sys_exists(path));
}

static bool has_netdevs(const struct host_device *device)
{
	return device->node->type == NodeType_CA && !device->planes_of;
}

/* In the host's own order, so that PCI addresses and netdevs do not depend on @chosen. */
static void add_adapters(struct host *host, const struct node *chosen)
{
	unsigned int bus = FIRST_PCI_BUS, netdevs = 0;
	bool awaits_chosen = true;

	for_each_adapter_of_host(node, host->fabric, chosen) {
		struct host_device device = { .node = node, .first_ib_netdev = netdevs };

		awaits_chosen &= node != chosen;
		if (host->device_count + awaits_chosen >= HOST_MAX_DEVICES)
			continue;
		take_pci_bus(&device, bus);
		bus = device.pci_bus + 1;
		snprintf(device.name, sizeof(device.name), "%s",
			 (char *)fabric_at(host->fabric, node->device_name) ?: "");
		if (!node_is_switch(node)) {
			device.first_port = 1;
			device.last_port = node->port_count;
		}
		if (has_netdevs(&device) && !node_device(host->fabric, node)->ethernet)
			netdevs += node->port_count;
		add_device(host, device);
	}
}

/* libibumad and libibverbs default to the device that is listed first, whatever its name. */
static void rotate_to(struct host *host, const struct node *chosen)
{
	while (host->devices[0].node != chosen) {
		const struct host_device first = host->devices[0];

		memmove(host->devices, host->devices + 1, (host->device_count - 1) * sizeof(first));
		host->devices[host->device_count - 1] = first;
	}
}

void host_init(struct host *host, struct fabric *fabric, struct node *node)
{
	unsigned int adapters;

	host->fabric = fabric;
	host->device_count = 0;
	add_adapters(host, node);
	rotate_to(host, node);
	adapters = host->device_count;
	for (unsigned int i = 0; i < adapters; i++)
		add_companions(host, &host->devices[i]);
	name_devices(host);
}

bool host_port_select(const struct host *host, const struct host_device *device,
		      unsigned int number, struct host_port *port)
{
	if (number < device->first_port || number > device->last_port)
		return false;
	*port = (struct host_port){ host->fabric, device,
				    device->planes_of ?: node_port(device->node, number), number };
	return true;
}

bool host_umad_select(const struct host *host, unsigned int umad, struct host_port *port)
{
	for (unsigned int i = 0; i < host->device_count; i++) {
		const struct host_device *device = &host->devices[i];
		unsigned int ports = device->last_port - device->first_port + 1;

		if (umad < ports)
			return host_port_select(host, device, device->first_port + umad, port);
		umad -= ports;
	}
	return false;
}

static unsigned int umads_before(const struct host *host, const struct host_device *end)
{
	unsigned int count = 0;

	for (const struct host_device *device = host->devices; device < end; device++)
		count += device->last_port - device->first_port + 1;
	return count;
}

unsigned int host_umad_count(const struct host *host)
{
	return umads_before(host, host->devices + host->device_count);
}

unsigned int host_port_umad(const struct host *host, const struct host_port *port)
{
	return umads_before(host, port->device) + port->number - port->device->first_port;
}

static const struct {
	const char *stem;
	unsigned int first_minor, first_dynamic_minor;
} chardevs[] = {
	[HOST_UMAD] = { "umad", 0, 256 },
	[HOST_ISSM] = { "issm", 64, 1 << 16 },
	[HOST_UVERBS] = { "uverbs", 192, 1 << 17 },
};

const char *host_chardev_stem(enum host_chardev kind)
{
	return chardevs[kind].stem;
}

/* Each kind has 64 fixed minors. Any number will do for the rest, if it is unique. */
dev_t host_chardev_number(enum host_chardev kind, unsigned int number)
{
	if (number < 64)
		return makedev(IB_MAJOR, chardevs[kind].first_minor + number);
	return makedev(IB_MAJOR, chardevs[kind].first_dynamic_minor + number);
}

bool host_port_netdev(const struct host *host, const struct host_port *port,
		      struct host_netdev *netdev)
{
	unsigned int number = port->number - 1;

	if (!has_netdevs(port->device))
		return false;
	netdev->index = FIRST_NETDEV_INDEX + host_port_umad(host, port);
	if (host_port_is_ethernet(port)) {
		snprintf(netdev->name, sizeof(netdev->name), "enp%hus0np%hhu",
			 (uint16_t)port->device->pci_bus, (uint8_t)number);
		return true;
	}
	snprintf(netdev->name, sizeof(netdev->name), "ib%u",
		 port->device->first_ib_netdev + number);
	return true;
}

bool host_describe(const struct host *host, const struct host_device *device, struct ml_span text)
{
	struct node *node = device->node;

	if (!fabric_timedlock(host->fabric))
		return false;
	memset(node->description, 0, sizeof(node->description));
	memcpy(node->description, text.data, MIN(text.size, sizeof(node->description)));
	for_each_port(port, node) {
		if (port == end_port(port))
			trap_raise(host->fabric, port, TrapNumber_LocalChange,
				   LocalChange_NodeDescription);
	}
	fabric_unlock(host->fabric);
	return true;
}

static const struct ml_device *catalogue_entry(const struct host_port *port)
{
	return node_device(port->fabric, port->device->node);
}

bool host_port_is_ethernet(const struct host_port *port)
{
	return catalogue_entry(port)->ethernet;
}

static bool is_mlx5(const struct host_port *port)
{
	return strcmp(catalogue_entry(port)->driver, "mlx5") == 0;
}

/* libibumad tells the two halves of an SMI/GSI pair apart by IsSMdisabled. */
uint32_t host_port_capabilities(const struct host_port *port)
{
	uint32_t mask = (uint32_t)port_get(port->port, PortInfo_CapabilityMask);

	if (host_port_is_ethernet(port) && is_mlx5(port))
		return PortCapability_IsCommunicationManagementSupported;
	if (port->device->planes_of)
		return mask & ~(uint32_t)PortCapability_IsSMdisabled;
	if (catalogue_entry(port)->planes && !node_is_switch(port->device->node))
		return mask | PortCapability_IsSMdisabled;
	return mask;
}

/* The Ethernet network is not modelled: a port is up unless it was unplugged. */
unsigned int host_port_state(const struct host_port *port)
{
	if (host_port_is_ethernet(port))
		return port->port->unplugged ? PortState_Down : PortState_Active;
	return (unsigned int)port_get(port->port, PortInfo_PortState);
}

unsigned int host_port_physical_state(const struct host_port *port)
{
	if (host_port_is_ethernet(port))
		return port->port->unplugged ? PortPhysicalState_Disabled
					     : PortPhysicalState_LinkUp;
	return (unsigned int)port_get(port->port, PortInfo_PortPhysicalState);
}

static enum ml_width plane_width(enum ml_width whole, unsigned int planes)
{
	enum ml_width width = whole;

	while (width > ML_1X && ml_width_lanes(width) * planes > ml_width_lanes(whole))
		width--;
	return width;
}

/* Drivers read PortInfo, so raw overrides show. A port with no rate reads as 4x SDR. */
struct host_rate host_port_rate(const struct host_port *port)
{
	struct ml_span info = ML_SPAN(port->port->info);
	struct host_rate rate = { ml_best_speed(ml_port_speeds(info, ML_ACTIVE)),
				  ml_best_width(ml_port_widths(info, ML_ACTIVE)) };

	if (host_port_is_ethernet(port))
		rate = (struct host_rate){ ml_best_speed(port->port->capability.speeds),
					   ml_best_width(port->port->capability.widths) };
	if (rate.speed == ML_QDR && port->port->speed == ML_FDR10)
		rate.speed = ML_FDR10;
	if (rate.speed == ML_SPEEDS)
		rate.speed = ML_SDR;
	if (rate.width == ML_WIDTHS)
		rate.width = ML_4X;
	if (port->device->planes_of)
		rate.width = plane_width(rate.width, port->device->last_port);
	return rate;
}

unsigned int host_port_assigned(const struct host_port *port, struct ml_bits field)
{
	return host_port_is_ethernet(port) ? 0 : (unsigned int)port_get(port->port, field);
}

/* An mlx5 port that has no link and was never given a LID shows the permissive one. */
unsigned int host_port_lid(const struct host_port *port)
{
	unsigned int lid = host_port_assigned(port, PortInfo_LID);

	if (!lid && is_mlx5(port) && !host_port_is_ethernet(port) &&
	    host_port_state(port) == PortState_Down)
		return ML_LID_PERMISSIVE;
	return lid;
}

uint16_t host_port_capabilities2(const struct host_port *port)
{
	if (!(host_port_capabilities(port) & PortCapability_IsCapabilityMask2Supported))
		return 0;
	return (uint16_t)port_get(port->port, PortInfo_CapabilityMask2);
}

bool host_port_counter(const struct host_port *port, const struct ml_layout *attribute,
		       const struct ml_field *field, uint64_t *count)
{
	struct node *node = port->device->node;
	const struct fault_scope scopes[] = {
		{ .node = node },
		{ .node = node, .attribute = attribute },
		{ .node = node, .port = port->port },
		{ .node = node, .port = port->port, .attribute = attribute },
	};

	/* A fault with a chance is left out: a draw here would change which MADs it drops. */
	for (size_t i = 0; i < ML_COUNT(scopes); i++) {
		if (fault_get(port->fabric, &scopes[i]).drop >= 1)
			return false;
	}
	*count = counter_get(port->fabric, port->port, field, 0);
	*count = MIN(*count, ml_max(field->bits));
	return true;
}

unsigned int host_port_hw_counter_count(const struct host_port *port)
{
	return port->device->planes_of ? 0 : hw_counters_count(catalogue_entry(port));
}

uint64_t host_port_hw_counter(const struct host_port *port, unsigned int index)
{
	const struct ml_field *field = &hw_counters_layout.fields[index];

	return counter_get(port->fabric, port->port, field, 0) & ml_max(field->bits);
}

unsigned int host_port_pkey_count(const struct host_port *port)
{
	if (host_port_is_ethernet(port) || port->device->planes_of)
		return 1;
	return (unsigned int)host_node_info(port->device, NodeInfo_PartitionCap) ?: 1;
}

unsigned int host_port_gid_count(const struct host_port *port)
{
	if (port->device->planes_of)
		return 1;
	return (unsigned int)port_get(port->port, PortInfo_GUIDCap) ?: 1;
}

uint16_t host_port_pkey(const struct host_port *port, unsigned int index)
{
	if (host_port_is_ethernet(port))
		return ML_DEFAULT_PKEY;
	return port_pkey(port->fabric, port->port, index);
}

struct host_gid host_port_gid(const struct host_port *port, unsigned int index)
{
	struct host_gid gid = { port_get(port->port, PortInfo_GIDPrefix), port->port->guid };

	if (index)
		gid.guid = port_guid_at(port->fabric, port->port, index);
	if (!gid.guid && host_port_is_ethernet(port))
		gid.prefix = 0;
	return gid;
}
