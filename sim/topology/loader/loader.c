// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/topology/loader/loader.h"
#include "sim/fabric/hosts.h"

#include <inttypes.h>
#include <stdlib.h>

/* Into the byte after the OUI, which is 0 in a made-up GUID. */
#define GUID_CLASH_STEP (UINT64_C(1) << 32)

#define MAX_FIRMWARE_VERSIONS 1024

struct reach_search {
	const struct fabric *fabric;
	const struct node **queue;
	bool *reached;
	size_t count;
};

static void reach(struct reach_search *search, const struct node *node)
{
	if (search->reached[node->index])
		return;
	search->reached[node->index] = true;
	search->queue[search->count++] = node;
}

/* Only switches forward, but a program may send from any adapter of its host. */
static void search_from(struct reach_search *search, const struct node *origin)
{
	size_t local;

	for (const struct node *node = origin; node && !search->reached[node->index];
	     node = fabric_at(search->fabric, node->next_in_host))
		reach(search, node);
	local = search->count;
	for (size_t i = 0; i < search->count; i++) {
		if (i >= local && !node_is_switch(search->queue[i]))
			continue;
		for_each_port(port, search->queue[i]) {
			if (port->peer)
				reach(search, port_node(port_peer(search->fabric, port)));
		}
	}
}

static const struct node *origin_of(const struct fabric *fabric)
{
	if (fabric->header->default_node)
		return fabric_at(fabric, fabric->header->default_node);
	for_each_node(node, fabric) {
		if (node->type == NodeType_CA)
			return node;
	}
	return fabric_at(fabric, fabric->header->first_node);
}

static void warn_unreachable(struct loader *loader, const struct node *node,
			     const struct node *origin)
{
	const char *name = node_name(loader->fabric, node);
	const char *from = node_name(loader->fabric, origin);
	const char *description = (const char *)node->description;

	if (strncmp(name, description, sizeof(node->description)) == 0)
		ml_log_warn(loader->log, 0, "%s is unreachable from %s", name, from);
	else
		ml_log_warn(loader->log, 0, "%s (\"%.*s\") is unreachable from %s", name,
			    (int)sizeof(node->description), description, from);
}

static int check_reach(struct loader *loader)
{
	const struct fabric *fabric = loader->fabric;
	const struct node *origin = origin_of(fabric);
	struct reach_search search = {
		.fabric = fabric,
		.queue = calloc(fabric->header->node_count, sizeof(struct node *)),
		.reached = calloc(fabric->header->node_count, sizeof(bool)),
	};
	int status =
		search.queue && search.reached ? 0 : ml_log_fail(loader->log, 0, "out of memory");

	if (status == 0 && !node_device(fabric, origin)->ethernet) {
		search_from(&search, origin);
		for_each_node(node, fabric) {
			if (!search.reached[node->index] && !node_device(fabric, node)->ethernet)
				warn_unreachable(loader, node, origin);
		}
	}
	free(search.queue);
	free(search.reached);
	return status;
}

static void claim_lids(struct loader *loader, ref_t *owners, const struct port *port)
{
	uint64_t lid = port_get(port, PortInfo_LID), count = 1U << port_get(port, PortInfo_LMC);

	for (uint64_t at = lid & ~(count - 1); lid && count-- && at <= ML_LID_MAX_UNICAST; at++) {
		const struct port *owner = fabric_at(loader->fabric, owners[at]);

		if (owner) {
			ml_log_warn(loader->log, 0, "%s/%u and %s/%u both have LID %" PRIu64,
				    node_name(loader->fabric, port_node(owner)), owner->number,
				    node_name(loader->fabric, port_node(port)), port->number, at);
			return;
		}
		owners[at] = fabric_ref(loader->fabric, port);
	}
}

/* Real fabrics have such clashes too, so they are no error. The manager settles them. */
static int check_lids(struct loader *loader)
{
	ref_t *owners = calloc(ML_LID_MAX_UNICAST + 1, sizeof(*owners));

	if (!owners)
		return ml_log_fail(loader->log, 0, "out of memory");
	for_each_node(node, loader->fabric) {
		for_each_port(port, node) {
			if (end_port(port) != port)
				break;
			claim_lids(loader, owners, port);
		}
	}
	free(owners);
	return 0;
}

int loader_finish(struct loader *loader)
{
	if (!loader->fabric->header->node_count)
		return ml_log_fail(loader->log, 0, "there are no nodes in it");
	if (fabric_form_hosts(loader->fabric, loader->log->error))
		return -1;
	if (check_lids(loader) || check_reach(loader))
		return -1;
	ml_log_finish(loader->log);
	return 0;
}

int node_set_firmware(struct fabric *fabric, struct node *node, const char *firmware,
		      struct ml_index *copies, struct ml_error *error)
{
	const struct model *model = node_model(fabric, node);
	struct model *newest = ml_index_find(copies, node->model), *copy = newest;

	if (strlen(firmware) >= sizeof(model->device.firmware))
		return ml_fail(error, "a firmware version is limited to %zu bytes",
			       sizeof(model->device.firmware) - 1);
	for (unsigned int count = 1; copy && strcmp(copy->device.firmware, firmware) != 0;
	     count++) {
		if (count == MAX_FIRMWARE_VERSIONS)
			return ml_fail(error, "a device is limited to %d firmware versions",
				       MAX_FIRMWARE_VERSIONS);
		copy = fabric_at(fabric, copy->next);
	}
	if (!copy) {
		copy = fabric_alloc_or_fail(fabric, sizeof(*copy), error);
		if (!copy)
			return -1;
		*copy = *model;
		copy->next = fabric_ref(fabric, newest);
		snprintf(copy->device.firmware, sizeof(copy->device.firmware), "%s", firmware);
		if (!ml_index_add(copies, node->model, copy))
			return ml_fail(error, "out of memory");
	}
	node->model = fabric_ref(fabric, copy);
	return 0;
}

/* A copy is not on the fabric's list of models. */
const char *node_own_firmware(const struct fabric *fabric, const struct node *node)
{
	for_each_model(model, fabric) {
		if (model == node_model(fabric, node))
			return NULL;
	}
	return node_device(fabric, node)->firmware;
}

void node_avoid_guids(struct node *node, const struct ml_index *taken)
{
	struct ml_span info = ML_SPAN(node->info);

	while (ml_index_find(taken, node->guid)) {
		if (ml_get(info, NodeInfo_SystemImageGUID) == node->guid)
			ml_set(info, NodeInfo_SystemImageGUID, node->guid + GUID_CLASH_STEP);
		node->guid += GUID_CLASH_STEP;
		ml_set(info, NodeInfo_NodeGUID, node->guid);
		for_each_port(port, node)
			port->guid += GUID_CLASH_STEP;
	}
}
