// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/fabric/build.h"

#include <strings.h>

#include "base/suggest.h"
#include "sim/fabric/attribute.h"
#include "sim/fabric/capability.h"
#include "sim/fabric/hosts.h"
#include "sim/fabric/link.h"
#include "sim/fabric/subnet.h"

/* A made-up GUID is the vendor's OUI, this, and the node's index with a byte for its ports. */
#define GUID_OUI_SHIFT 40
#define GUID_MADE_UP UINT64_C(0x00ab000000)
#define GUID_INDEX_SHIFT 8

static struct model *own_model(const struct fabric *fabric, const char *name)
{
	for_each_model(model, fabric) {
		if (strcasecmp(model->device.name, name) == 0)
			return model;
	}
	return NULL;
}

static struct capability device_capability(const struct ml_device *device)
{
	return (struct capability){ device->speeds, device->widths, FEC_AUTO };
}

static void make_port_image(const struct ml_device *device, enum ml_scope scope,
			    struct ml_span info)
{
	device_image(device, scope, CLASS_Subn, ATTR_PortInfo, info);
	for (enum ml_link_role role = ML_SUPPORTED; role <= ML_ENABLED; role++) {
		ml_port_set_speeds(info, role, device->speeds);
		ml_port_set_widths(info, role, device->widths);
	}
	ml_set(info, PortInfo_NeighborMTU, ml_get(info, PortInfo_MTUCap));
	ml_set(info, PortInfo_OperationalVLs, ml_get(info, PortInfo_VLCap));
}

const struct model *fabric_add_model(struct fabric *fabric, const struct ml_device *device,
				     struct ml_error *error)
{
	struct model *model = own_model(fabric, device->name);
	struct ml_span node_info;

	if (model)
		return model;
	model = fabric_alloc_or_fail(fabric, sizeof(*model), error);
	if (!model)
		return NULL;
	model->device = *device;
	node_info = ML_SPAN(model->node_info);
	device_image(device, ML_END_PORTS, CLASS_Subn, ATTR_NodeInfo, node_info);
	ml_set(node_info, NodeInfo_NodeType, device->node_type);
	ml_set(node_info, NodeInfo_DeviceID, device->ids[0]);
	ml_set(node_info, NodeInfo_VendorID, device->oui);
	device_image(device, ML_END_PORTS, CLASS_Subn, ATTR_SwitchInfo,
		     ML_SPAN(model->switch_info));
	make_port_image(device, ML_END_PORTS, ML_SPAN(model->end_port_info));
	make_port_image(device, ML_EXTERNAL_PORTS, ML_SPAN(model->external_port_info));
	model->next = fabric->header->models;
	__atomic_store_n(&fabric->header->models, fabric_ref(fabric, model), __ATOMIC_RELEASE);
	return model;
}

const struct model *fabric_find_model(struct fabric *fabric, const char *name,
				      struct ml_error *error)
{
	const struct model *model = own_model(fabric, name);
	struct ml_suggestion nearest = { .typed = name };
	const struct ml_device *device;

	if (model)
		return model;
	device = ml_device_by_name(name);
	if (device)
		return fabric_add_model(fabric, device, error);

	for (size_t i = 0; i < ml_device_count; i++)
		ml_suggest(&nearest, ml_devices[i].name);
	for_each_model(other, fabric)
		ml_suggest(&nearest, other->device.name);
	ml_fail(error, "no device '%s'%s", name, nearest.hint);
	return NULL;
}

int fabric_copy_users_models(struct fabric *to, const struct fabric *from, struct ml_error *error)
{
	for_each_model(model, from) {
		const struct model *copy;

		if (!model->device.is_users)
			continue;
		copy = fabric_add_model(to, &model->device, error);
		if (!copy)
			return -1;
		if (!ml_device_equal(&copy->device, &model->device))
			return ml_fail(error, "an earlier file has another device called '%s'",
				       model->device.name);
	}
	return 0;
}

static struct ml_span model_port_info(const struct model *model, const struct port *port)
{
	return end_port(port) == port ? ML_SPAN(model->end_port_info)
				      : ML_SPAN(model->external_port_info);
}

static void set_up_ports(struct node *node, const struct model *model)
{
	for (unsigned int number = 0; number <= node->port_count; number++) {
		struct port *port = &node->ports[number];

		port->number = (uint8_t)number;
		port->guid = node->guid + (node_is_switch(node) ? 0 : number);
		port->capability = device_capability(&model->device);
		port->speed = ML_SPEEDS;
		port->width = ML_WIDTHS;
		ml_copy(ML_SPAN(port->info), model_port_info(model, port));
		port_set(port, PortInfo_LocalPortNum, number);
	}
}

static int check_spec(const struct fabric *fabric, const struct node_spec *spec, unsigned int ports,
		      struct ml_error *error)
{
	if (strlen(spec->name) > NODE_NAME_MAX)
		return ml_fail(error, "the name '%.40s...' is longer than %d bytes", spec->name,
			       NODE_NAME_MAX);
	if (ports < 1 || ports > ML_NODE_MAX_PORTS)
		return ml_fail(error, "%s: a node has 1 to %d ports", spec->name,
			       ML_NODE_MAX_PORTS);
	if (fabric->header->node_count == ML_SUBNET_MAX_NODES)
		return ml_fail(error, "a fabric has at most %d nodes", ML_SUBNET_MAX_NODES);
	if (fabric->header->port_count + ports > ML_SUBNET_MAX_PORTS)
		return ml_fail(error, "a fabric has at most %d ports", ML_SUBNET_MAX_PORTS);
	return 0;
}

static void append(struct fabric *fabric, struct node *node)
{
	struct fabric_header *header = fabric->header;
	struct node *last = fabric_at(fabric, header->last_node);

	if (last)
		last->next = fabric_ref(fabric, node);
	else
		header->first_node = fabric_ref(fabric, node);
	header->last_node = fabric_ref(fabric, node);
	header->port_count += node->port_count;
	node->index = header->node_count++;
}

struct node *fabric_add_node(struct fabric *fabric, const struct node_spec *spec,
			     struct ml_error *error)
{
	const struct model *model = spec->model;
	const char *description = spec->description ? spec->description : spec->name;
	unsigned int ports = spec->port_count ? spec->port_count : model->device.ports;
	size_t state_size =
		model->device.node_type == NodeType_Switch ? sizeof(struct switch_state) : 0;
	size_t node_size = sizeof(struct node) + (ports + 1) * sizeof(struct port);
	size_t name_size = strlen(spec->name) + 1;
	struct node *node;

	if (check_spec(fabric, spec, ports, error))
		return NULL;
	node = fabric_alloc_or_fail(fabric, node_size + state_size + name_size, error);
	if (!node)
		return NULL;
	node->type = model->device.node_type;
	node->port_count = (uint8_t)ports;
	node->model = fabric_ref(fabric, model);
	node->name = fabric_ref(fabric, node) + (ref_t)(node_size + state_size);
	memcpy((char *)node + node_size + state_size, spec->name, name_size);
	ml_copy(ML_SPAN(node->description), ml_span(description, strlen(description)));
	append(fabric, node);

	node->guid = spec->guid ? spec->guid
				: ((uint64_t)model->device.oui << GUID_OUI_SHIFT) + GUID_MADE_UP +
					  ((node->index + UINT64_C(1)) << GUID_INDEX_SHIFT);
	ml_copy(ML_SPAN(node->info), ML_SPAN(model->node_info));
	ml_set(ML_SPAN(node->info), NodeInfo_NumPorts, ports);
	ml_set(ML_SPAN(node->info), NodeInfo_NodeGUID, node->guid);
	ml_set(ML_SPAN(node->info), NodeInfo_SystemImageGUID, node->guid);
	set_up_ports(node, model);
	if (state_size) {
		node->switch_state = fabric_ref(fabric, node) + (ref_t)node_size;
		switch_state(fabric, node)->index = fabric->header->switch_count++;
		ml_copy(ML_SPAN(switch_state(fabric, node)->info), ML_SPAN(model->switch_info));
	}
	return node;
}

/* Copies the fields that a manager cannot set, which are the device's own. */
static void copy_fixed_fields(const struct ml_layout *layout, struct ml_span to,
			      struct ml_span from)
{
	ml_for_each_field(field, layout) {
		if (!field->set)
			ml_set(to, field->bits, ml_get(from, field->bits));
	}
}

int node_set_model(struct fabric *fabric, struct node *node, const struct model *model,
		   struct ml_error *error)
{
	const struct ml_bits identity[] = { NodeInfo_VendorID, NodeInfo_DeviceID, NodeInfo_Revision,
					    NodeInfo_PartitionCap };

	if (model->device.node_type != node->type ||
	    model->device.ethernet != node_device(fabric, node)->ethernet)
		return ml_fail(error, "%s is a %s, and %s is another kind of node",
			       node_name(fabric, node), node_device(fabric, node)->name,
			       model->device.name);
	subnet_note_unknown(fabric);
	node->model = fabric_ref(fabric, model);
	for (size_t i = 0; i < ML_COUNT(identity); i++)
		ml_set(ML_SPAN(node->info), identity[i],
		       ml_get(ML_SPAN(model->node_info), identity[i]));
	if (node_is_switch(node))
		copy_fixed_fields(LAYOUT_SwitchInfo, ML_SPAN(switch_state(fabric, node)->info),
				  ML_SPAN(model->switch_info));
	for_each_port(port, node) {
		const struct port old = *port;

		link_will_retrain(fabric, port);
		copy_fixed_fields(LAYOUT_PortInfo, ML_SPAN(port->info),
				  model_port_info(model, port));
		port_set(port, PortInfo_LocalPortNum, port->number);
		port_set(port, PortInfo_PortPhysicalState,
			 port_get(&old, PortInfo_PortPhysicalState));
		port_set(port, PortInfo_CapabilityMask, port_get(&old, PortInfo_CapabilityMask));
		port_set_capability(fabric, port, device_capability(&model->device));
		link_retrain(fabric, port);
	}
	return 0;
}

static ref_t first_adapter(const struct fabric *fabric)
{
	for_each_node(node, fabric) {
		if (node->type == NodeType_CA)
			return fabric_ref(fabric, node);
	}
	return fabric->header->first_node;
}

/* Overrides come before training, which must see the Enabled fields, and again after it. */
static void restore_overrides(struct fabric *fabric)
{
	for_each_node(node, fabric) {
		for_each_port(port, node) {
			if (port->stored)
				port_restore_overrides(fabric, port, NULL, 0);
		}
	}
}

static void power_on(struct fabric *fabric, bool cold)
{
	for_each_node(node, fabric) {
		for_each_port(port, node) {
			if (end_port(port) != port)
				break;
			port_derive_masks(fabric, port);
			if (cold) {
				port_set(port, PortInfo_LID, 0);
				port_set(port, PortInfo_LMC, 0);
			}
		}
	}
}

int fabric_start(struct fabric *fabric, bool cold, struct ml_error *error)
{
	struct fabric_header *header = fabric->header;

	if (!header->node_count)
		return ml_fail(error, "the fabric has no nodes");
	if (fabric_form_hosts(fabric, error))
		return -1;
	if (!header->default_node)
		header->default_node = first_adapter(fabric);
	power_on(fabric, cold);
	restore_overrides(fabric);
	link_train_all(fabric);
	if (!cold && subnet_bring_up(fabric, error))
		return -1;
	restore_overrides(fabric);
	fabric_set_capacity(fabric);
	__atomic_store_n(&header->started_at, fabric_now(), __ATOMIC_RELEASE);
	return 0;
}
