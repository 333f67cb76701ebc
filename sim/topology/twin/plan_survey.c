// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/topology/twin/plan_survey.h"

#include <stdlib.h>

#include "sim/fabric/attribute.h"
#include "sim/fabric/build.h"
#include "sim/fabric/counters.h"
#include "sim/fabric/route.h"

struct surveyor {
	struct survey *survey;
	struct fabric *fabric;
	const struct node_origin *origins;
	struct plan_extras extras;
	struct survey_node **nodes; /* by the index of the fabric's */
};

static struct survey_port *seen_port(const struct surveyor *surveyor, const struct port *port)
{
	return &surveyor->nodes[port_node(port)->index]->ports[port->number];
}

/* A file that gives GUIDs describes real nodes, and leaves out what equals the device's. */
static bool states_device(const struct surveyor *surveyor, const struct node *node)
{
	const struct node_origin *origin = &surveyor->origins[node->index];

	return !origin->device_is_open &&
	       (node_device(surveyor->fabric, node)->id_count || origin->guid_is_stated);
}

static const char *stated_firmware(const struct fabric *fabric, const struct node *node)
{
	const struct ml_device *device = node_device(fabric, node);
	const struct ml_device *base =
		ml_device_by_id(device->oui, device->ids[0]) ?: ml_generic_device(node->type);

	if (device->is_users && strcmp(device->firmware, base->firmware) != 0)
		return device->firmware;
	return node_own_firmware(fabric, node);
}

static bool copy_texts(const struct surveyor *surveyor, struct survey_node *seen,
		       const struct node *node)
{
	const struct ml_device *device = node_device(surveyor->fabric, node);
	bool names_device = !surveyor->origins[node->index].device_is_open;
	struct survey *survey = surveyor->survey;

	seen->description =
		ml_arena_text(&survey->arena, node->description, sizeof(node->description));
	return seen->description &&
	       survey_keep_text(survey, &seen->name, node_name(surveyor->fabric, node)) &&
	       survey_keep_text(survey, &seen->device, names_device ? device->name : NULL) &&
	       survey_keep_text(survey, &seen->firmware, stated_firmware(surveyor->fabric, node));
}

/* Before the start, when a port has no LID but the one that the plan gave it. */
static bool add_node(const struct surveyor *surveyor, struct node *node)
{
	const struct node_origin *origin = &surveyor->origins[node->index];
	bool with_guids = origin->guid_is_stated || surveyor->extras.addresses;
	struct survey_node seen = { .type = node->type, .port_count = node->port_count };
	uint8_t info[SIZEOF_NodeInfo];

	smp_attribute_read(surveyor->fabric, end_port(&node->ports[1]), LAYOUT_NodeInfo, 0,
			   ML_SPAN(info));
	if (with_guids) {
		seen.guid = node->guid;
		seen.system_guid = ml_get(ML_SPAN(info), NodeInfo_SystemImageGUID);
	}
	if (states_device(surveyor, node)) {
		seen.oui = ml_get(ML_SPAN(info), NodeInfo_VendorID);
		seen.device_id = ml_get(ML_SPAN(info), NodeInfo_DeviceID);
	}
	if (!copy_texts(surveyor, &seen, node))
		return false;
	surveyor->nodes[node->index] = survey_add_node(surveyor->survey, &seen);
	if (!surveyor->nodes[node->index])
		return false;
	for_each_port(port, node) {
		struct survey_port *end = seen_port(surveyor, port);

		if (end_port(port) != port)
			break;
		if (with_guids || port->guid != node->guid + port->number)
			end->guid = port->guid;
		end->lid = port_get(port, PortInfo_LID);
		end->lmc = port_get(port, PortInfo_LMC);
		end->has_lmc = end->lid || end->lmc;
	}
	return true;
}

/* Of the speed and the width that a port can have, each set is empty unless the plan states it. */
static struct ml_rates stated_capability(const struct surveyor *surveyor, const struct port *port)
{
	const struct ml_device *device = node_device(surveyor->fabric, port_node(port));
	bool is_stated = surveyor->extras.addresses || states_device(surveyor, port_node(port));
	struct ml_rates rates = { 0 };

	if (is_stated || port->capability.speeds != device->speeds)
		rates.speeds = port->capability.speeds;
	if (is_stated || port->capability.widths != device->widths)
		rates.widths = port->capability.widths;
	return rates;
}

static struct ml_rates stated_rate(const struct surveyor *surveyor, const struct port *port)
{
	struct ml_rates own = stated_capability(surveyor, port);
	struct ml_rates peers = stated_capability(surveyor, port_peer(surveyor->fabric, port));
	struct ml_rates shown = ml_rates_best(ml_port_rates(ML_SPAN(port->info), ML_ACTIVE));
	struct ml_rates rate = { 0 };

	if (port->cable.speeds || (own.speeds && peers.speeds))
		rate.speeds = port->speed == ML_FDR10 ? 1U << ML_FDR10 : shown.speeds;
	if (port->cable.widths || (own.widths && peers.widths))
		rate.widths = shown.widths;
	return rate;
}

static bool add_image(const struct surveyor *surveyor, struct port *port, enum fact_kind kind)
{
	const struct attribute_key key = { port, fact_layout(kind), fact_class(kind), 0 };
	struct survey_port *seen = seen_port(surveyor, port);
	struct survey_image *image = survey_new_image(surveyor->survey, kind, key.layout->size, 1);
	struct port_reading reading;
	struct ml_span bytes;

	if (!image)
		return false;
	bytes = ml_span(image->bytes, key.layout->size);
	if (key.mgmt_class == CLASS_Perf) {
		reading = counters_take_reading(surveyor->fabric, port, fabric_now());
		counters_read(surveyor->fabric, &reading, key.layout, bytes);
	} else {
		attribute_read(surveyor->fabric, &key, bytes);
	}
	if (kind == FACT_PORT_INFO) {
		ml_set(bytes, PortInfo_LID, survey_end_port(seen)->lid);
		/* The manager is the simulator's, of which the plan says nothing. */
		ml_set(bytes, PortInfo_MasterSMLID, 0);
		ml_set_flags(bytes, PortInfo_CapabilityMask, PortCapability_IsSM, false);
	}
	return survey_set_image(surveyor->survey, seen, kind, image);
}

static bool add_images(const struct surveyor *surveyor, struct port *port)
{
	const struct survey_port *seen = seen_port(surveyor, port);

	if (port->counters && (!add_image(surveyor, port, FACT_COUNTERS) ||
			       !add_image(surveyor, port, FACT_EXTENDED_COUNTERS)))
		return false;
	if (!seen->active.speeds || !seen->active.widths)
		return true;
	if (port->speed == ML_FDR10 && !add_image(surveyor, port, FACT_FDR10))
		return false;
	return add_image(surveyor, port, FACT_PORT_INFO);
}

/* A link that is down shows as it would to any tool: as two ports that lead nowhere. */
static bool read_port(const struct surveyor *surveyor, struct port *port)
{
	struct survey_port *seen = seen_port(surveyor, port);

	if (surveyor->extras.addresses && end_port(port) == port)
		seen->lid = port_get(port, PortInfo_LID);
	if (!port->number)
		return true;
	if (port_is_linked(port) && port->peer) {
		survey_connect(seen, seen_port(surveyor, port_peer(surveyor->fabric, port)));
		seen->active = stated_rate(surveyor, port);
		if (states_device(surveyor, port_node(port)))
			seen->mtu_cap = port_get(port, PortInfo_MTUCap);
	} else {
		seen->state = PortState_Down;
		if (port_get(port, PortInfo_PortPhysicalState) == PortPhysicalState_Disabled)
			seen->physical_state = PortPhysicalState_Disabled;
	}
	return !surveyor->extras.images || add_images(surveyor, port);
}

static bool read_routes(const struct surveyor *surveyor, struct node *sw)
{
	struct survey_node *seen = surveyor->nodes[sw->index];
	struct fabric *fabric = surveyor->fabric;
	unsigned int top = fabric->header->top_lid;
	uint8_t ports[SURVEY_BLOCK_LIDS];

	if (surveyor->extras.routes) {
		for (unsigned int block = 0; block <= top / SURVEY_BLOCK_LIDS; block++) {
			route_read_block(fabric, sw, block, ML_SPAN(ports));
			if (!survey_set_route_block(surveyor->survey, seen, block, ports))
				return false;
		}
		return survey_set_route_top(surveyor->survey, seen, top);
	}
	for (unsigned int lid = 1; switch_state(fabric, sw)->written_blocks && lid <= top; lid++) {
		unsigned int port = route_written(fabric, sw, lid);

		if (port != ROUTE_NOT_WRITTEN &&
		    !survey_set_route(surveyor->survey, seen, lid, port))
			return false;
	}
	return true;
}

static int fill(const struct surveyor *surveyor, const struct ml_log *log)
{
	struct fabric *fabric = surveyor->fabric;

	for_each_node(node, fabric) {
		if (!add_node(surveyor, node))
			return survey_fail_for_room(surveyor->survey, log, 0);
	}
	if (fabric->header->default_node) {
		const struct node *origin = fabric_object(fabric, fabric->header->default_node);

		surveyor->survey->origin = surveyor->nodes[origin->index];
	}
	if (fabric_start(fabric, false, log->error))
		return ml_log_fail(log, 0, "%s", log->error->message);
	for_each_node(node, fabric) {
		for_each_port(port, node) {
			if (!read_port(surveyor, port))
				return ml_log_fail(log, 0, "out of memory");
		}
		if (node_is_switch(node) && !read_routes(surveyor, node))
			return ml_log_fail(log, 0, "out of memory");
	}
	return 0;
}

int plan_survey(struct survey *survey, const struct loader *loader, struct plan_extras extras)
{
	struct surveyor surveyor = { survey, loader->fabric, loader->origins, extras, NULL };
	int status;

	surveyor.nodes = calloc(loader->fabric->header->node_count, sizeof(*surveyor.nodes));
	if (!surveyor.nodes)
		return ml_log_fail(loader->log, 0, "out of memory");
	status = fill(&surveyor, loader->log);
	free(surveyor.nodes);
	return status;
}
