// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/host/host.h"

#include <ctype.h>
#include <stdio.h>

#include "sim/fabric/tables.h"

#define DEFAULT_DRIVER "mlx5"

static const char *driver_of(const struct host *host, const struct host_device *device)
{
	const char *driver = node_device(host->fabric, device->node)->driver;

	if (device->planes_of)
		return "smi";
	return driver[0] ? driver : DEFAULT_DRIVER;
}

/* Each driver counts its own devices: mlx5_0, mlx5_1, bnxt_re0. */
static void add_device(struct host *host, struct host_device device)
{
	const char *driver = driver_of(host, &device);
	unsigned int number = 0;

	if (host->device_count == HOST_MAX_DEVICES)
		return;
	for (unsigned int i = 0; i < host->device_count; i++)
		number += strcmp(driver_of(host, &host->devices[i]), driver) == 0;
	snprintf(device.name, sizeof(device.name), "%.15s%s%u", driver,
		 isdigit((unsigned char)driver[strlen(driver) - 1]) ? "_" : "", number);
	host->devices[host->device_count++] = device;
}

static void add_companions(struct host *host, struct node *node)
{
	unsigned int planes = node_device(host->fabric, node)->planes;

	if (!planes || node_is_switch(node))
		return;
	for_each_port(port, node) {
		struct host_device companion = {
			.node = node,
			.planes_of = port,
			.first_port = 1,
			.last_port = planes,
		};

		add_device(host, companion);
	}
}

void host_init(struct host *host, struct fabric *fabric, struct node *node)
{
	struct node *adapter = node;
	unsigned int adapters;

	host->fabric = fabric;
	host->device_count = 0;
	do {
		struct host_device device = { .node = adapter };

		if (!node_is_switch(adapter)) {
			device.first_port = 1;
			device.last_port = adapter->port_count;
		}
		add_device(host, device);
		adapter = fabric_at(fabric, adapter->next_in_host);
	} while (adapter && adapter != node);

	adapters = host->device_count;
	for (unsigned int i = 0; i < adapters; i++)
		add_companions(host, host->devices[i].node);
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

static const struct ml_device *catalogue_entry(const struct host_port *port)
{
	return node_device(port->fabric, port->device->node);
}

bool host_port_is_ethernet(const struct host_port *port)
{
	return catalogue_entry(port)->ethernet;
}

/* libibumad tells the two halves of an SMI/GSI pair apart by IsSMdisabled. */
uint32_t host_port_capabilities(const struct host_port *port)
{
	uint32_t mask = (uint32_t)port_get(port->port, PortInfo_CapabilityMask);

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
