// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Turns a dump's records into nodes and links. */
#include <inttypes.h>
#include <stdlib.h>

#include "sim/fabric/build.h"
#include "sim/fabric/capability.h"
#include "sim/fabric/link.h"
#include "sim/topology/dump/records.h"

static const struct ml_device *choose_device(const struct dump_node *record)
{
	/* Tools ask about FDR10 only if they know the device id. */
	for (const struct dump_port *port = record->ports; port && !record->id; port = port->next) {
		if (port->rate.speed == 1U << ML_FDR10)
			return ml_device_for_speed(record->type, ML_FDR10);
	}
	return device_identify(record->type, record->oui, record->id, record->port_count);
}

static void set_addresses(struct port *port, uint64_t guid, uint16_t lid, uint8_t lmc)
{
	if (guid)
		port->guid = guid;
	port_set(port, PortInfo_LID, lid);
	port_set(port, PortInfo_LMC, lmc);
}

static bool describe_port(struct fabric *fabric, struct node *node, const struct dump_port *line)
{
	struct port *port = node_port(node, line->number);

	/* Until set_capabilities(), a port's cable holds the rate that its line gave. */
	port->cable.speeds |= line->rate.speed;
	port->cable.widths |= line->rate.width;
	if (!node_is_switch(node))
		set_addresses(port, line->guid, line->lid, line->lmc);
	return !line->vl_cap ||
	       override_field(fabric, port, LAYOUT_PortInfo, PortInfo_VLCap, line->vl_cap);
}

/* False if the fabric has no room. */
static bool describe_node(struct fabric *fabric, const struct dump_node *record)
{
	struct node *node = record->node;
	struct port *end = end_port(node_port(node, 1));

	if (record->system_guid)
		ml_set(ML_SPAN(node->info), NodeInfo_SystemImageGUID, record->system_guid);
	if (node_is_switch(node))
		set_addresses(end, record->port0_guid, record->lid, record->lmc);
	for (const struct dump_port *line = record->ports; line; line = line->next) {
		if (!describe_port(fabric, node, line))
			return false;
	}
	if ((record->id || record->oui) &&
	    (!override_field(fabric, end, LAYOUT_NodeInfo, NodeInfo_VendorID, record->oui) ||
	     !override_field(fabric, end, LAYOUT_NodeInfo, NodeInfo_DeviceID, record->id)))
		return false;
	return !node_is_switch(node) || record->port0_kind == PORT0_UNKNOWN ||
	       override_field(fabric, end, LAYOUT_SwitchInfo, SwitchInfo_EnhancedPort0,
			      record->port0_kind == PORT0_ENHANCED);
}

static int add_node(struct dump *dump, struct index *guids, struct dump_node *record)
{
	const struct dump_node *twin = record->guid ? index_find(guids, record->guid) : NULL;
	struct loader *loader = dump->loader;
	struct node_spec spec = {
		.name = record->name,
		.description = record->description,
		.model = fabric_add_model(loader->fabric, choose_device(record), loader->error),
		.guid = record->guid,
		.port_count = record->port_count,
	};

	if (twin)
		return loader_fail(loader, record->line, "%s and %s both have GUID 0x%016" PRIx64,
				   twin->name, record->name, record->guid);
	if (!spec.model || !(record->node = fabric_add_node(loader->fabric, &spec, loader->error)))
		return loader_fail(loader, record->line, "%s", loader->error->message);
	if (!index_add(guids, record->node->guid, record))
		return loader_fail(loader, record->line, "out of memory");
	return 0;
}

static struct port *find_peer(struct dump *dump, const struct dump_node *record,
			      const struct dump_port *line)
{
	const struct dump_node *peer = index_find_any_case(&dump->names, line->peer_name);
	struct port *port =
		peer && line->peer_number ? node_port(peer->node, line->peer_number) : NULL;

	if (!peer)
		loader_warn(dump->loader, line->line,
			    "%s/%u links to %s, which is missing from the file", record->name,
			    line->number, line->peer_name);
	else if (!port)
		loader_warn(dump->loader, line->line, "%s/%u links to %s/%u, which does not exist",
			    record->name, line->number, peer->name, line->peer_number);
	return port;
}

static void connect_port(struct dump *dump, const struct dump_node *record,
			 const struct dump_port *line)
{
	struct fabric *fabric = dump->loader->fabric;
	struct port *port = node_port(record->node, line->number);
	struct port *peer = find_peer(dump, record, line);

	if (!peer || port_peer(fabric, port) == peer)
		return;
	if (port->peer || peer->peer || port == peer)
		loader_warn(dump->loader, line->line,
			    "the link from %s/%u to %s/%u uses a port twice; left out",
			    record->name, line->number, line->peer_name, line->peer_number);
	else
		link_connect(fabric, port, peer, (struct cable){ 0 });
}

/* An end supports up to its own rate, and the peer's if that is lower, so that they can meet. */
static unsigned int supported(unsigned int device, unsigned int own, unsigned int peer,
			      unsigned int fallback)
{
	unsigned int best = own ? own : peer ? peer : fallback;

	if (!best)
		return device;
	return set_with_best(device, 31 - __builtin_clz(best)) | (peer < best ? peer : 0);
}

static void set_capability(struct fabric *fabric, struct port *port)
{
	const struct port *peer = port_peer(fabric, port);
	struct cable far = peer ? peer->cable : (struct cable){ 0 };
	struct capability capability = port->capability;
	/* As in ibsim, for a file that tells of neither a rate nor a device. */
	bool is_sdr = peer && !node_device(fabric, port_node(port))->id_count;

	capability.speeds = supported(capability.speeds, port->cable.speeds, far.speeds,
				      is_sdr ? 1U << ML_SDR : 0);
	capability.widths = supported(capability.widths, port->cable.widths, far.widths, 0);
	if (capability.speeds != port->capability.speeds ||
	    capability.widths != port->capability.widths)
		port_set_capability(fabric, port, capability);
}

static void set_capabilities(struct fabric *fabric)
{
	for_each_node(node, fabric) {
		for (unsigned int number = 1; number <= node->port_count; number++)
			set_capability(fabric, &node->ports[number]);
	}
	for_each_node(node, fabric) {
		for_each_port(port, node)
			port->cable = (struct cable){ 0 };
	}
}

/* Puts the lines back in the order of the file, so that the first of two that conflict counts. */
static void reverse_ports(struct dump_node *record)
{
	struct dump_port *rest = record->ports;

	record->ports = NULL;
	while (rest) {
		struct dump_port *port = rest;

		rest = port->next;
		port->next = record->ports;
		record->ports = port;
	}
}

static int add_links(struct dump *dump)
{
	for (struct dump_node *record = dump->first; record; record = record->next) {
		reverse_ports(record);
		for (const struct dump_port *line = record->ports; line; line = line->next) {
			if (line->peer_name)
				connect_port(dump, record, line);
		}
	}
	for (const struct dump_node *record = dump->first; record; record = record->next) {
		if (!describe_node(dump->loader->fabric, record))
			return loader_fail(dump->loader, record->line,
					   "no room for the fabric: %m");
	}
	set_capabilities(dump->loader->fabric);
	return 0;
}

int dump_build(struct dump *dump)
{
	struct fabric *fabric = dump->loader->fabric;
	const struct dump_node *origin;
	struct index guids = { 0 };
	int status = 0;

	for (struct dump_node *record = dump->first; record && status == 0; record = record->next)
		status = add_node(dump, &guids, record);
	if (status == 0) {
		status = add_links(dump);
		origin = index_find(&guids, dump->origin);
		fabric->header->default_node = origin ? fabric_ref(fabric, origin->node) : 0;
	}
	index_free(&guids);
	return status;
}
