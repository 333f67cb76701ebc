// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/fabric/baseline.h"

#include <sys/mman.h>

#include "sim/fabric/baseline_file.h"
#include "sim/fabric/counters.h"
#include "sim/fabric/lock.h"
#include "sim/fabric/route.h"
#include "sim/fabric/store.h"
#include "sim/fabric/subnet.h"
#include "sim/fabric/sys.h"
#include "sim/fabric/traffic.h"
#include "sim/fabric/trap.h"

int baseline_save(struct fabric *fabric, struct ml_error *error)
{
	int result;

	if (fabric_lock_or_fail(fabric, error))
		return -1;
	result = baseline_file_write(fabric) ? fabric_fail_no_room(fabric, error) : 0;
	fabric_unlock(fabric);
	return result;
}

struct port *fabric_real_master(const struct fabric *fabric)
{
	for_each_node(node, fabric) {
		for_each_port(port, node) {
			if (port->had_issm &&
			    port_has_lid(port, (uint16_t)port_get(port, PortInfo_MasterSMLID)))
				return port;
		}
	}
	return NULL;
}

/*
 * A manager writes only what differs from what it remembers. It starts afresh with a port that is
 * in Init, and with a switch whose ports all are, as after a power cycle.
 */
static bool goes_back_to_init(const struct fabric *fabric, const struct port *saved)
{
	return saved->peer && port_is_linked(saved) &&
	       !node_device(fabric, port_node(saved))->ethernet;
}

static void restore_port_info(struct fabric *fabric, struct port *port, const struct port *saved,
			      const struct port *master)
{
	const struct ml_bits addresses[] = { PortInfo_LID, PortInfo_LMC, PortInfo_MasterSMLID };
	uint8_t image[SIZEOF_PortInfo];
	struct ml_span info = ML_SPAN(image);

	ml_copy(info, ML_SPAN(saved->info));
	if (port->had_issm || saved->had_issm)
		ml_set_flags(info, PortInfo_CapabilityMask, PortCapability_IsSM, port->had_issm);
	if (master && goes_back_to_init(fabric, saved))
		ml_set(info, PortInfo_PortState, PortState_Init);
	for (size_t i = 0; port == master && i < ML_COUNT(addresses); i++)
		ml_set(info, addresses[i], port_get(port, addresses[i]));
	ml_copy(ML_SPAN(port->info), info);
}

static void restore_port(struct fabric *fabric, struct port *port, const struct fabric *baseline,
			 const struct port *master)
{
	const struct port *saved = fabric_object(baseline, fabric_ref(fabric, port));

	restore_port_info(fabric, port, saved, master);
	port->guid = saved->guid;
	port->lease_end = saved->lease_end;
	port->peer = saved->peer;
	port->routed_peer = saved->routed_peer;
	port->capability = saved->capability;
	port->cable = saved->cable;
	port->speed = saved->speed;
	port->width = saved->width;
	port->fec = saved->fec;
	port->unplugged = saved->unplugged;
	port->fdr10_disabled = saved->fdr10_disabled;
	store_restore(fabric, port, baseline);
	counters_restore(fabric, port, baseline);
}

static void restore_node(struct fabric *fabric, struct node *node, const struct fabric *baseline,
			 const struct port *master)
{
	const struct node *saved = fabric_object(baseline, fabric_ref(fabric, node));
	struct ml_span switch_info;

	ml_copy(ML_SPAN(node->info), ML_SPAN(saved->info));
	ml_copy(ML_SPAN(node->description), ML_SPAN(saved->description));
	node->guid = saved->guid;
	node->model = saved->model;
	for_each_port(port, node)
		restore_port(fabric, port, baseline, master);
	if (!node_is_switch(node))
		return;

	switch_info = ML_SPAN(switch_state(fabric, node)->info);
	ml_copy(switch_info, ML_SPAN(switch_state(baseline, saved)->info));
	/* A master in the middle of a sweep relies on its tables, and will write them all again. */
	if (master)
		ml_set(switch_info, SwitchInfo_PortStateChange, 1);
	else
		route_restore(fabric, node, baseline);
}

static void restore_built_in_manager(struct fabric *fabric, const struct fabric *baseline)
{
	struct fabric_header *header = fabric->header;

	header->manager = baseline->header->manager;
	header->top_lid = baseline->header->top_lid;
	header->sweep = (struct sweep_list){ 0 };
	if (!header->lid_owners)
		return;
	memcpy(fabric_object(fabric, header->lid_owners),
	       fabric_object(baseline, header->lid_owners),
	       (ML_LID_MAX_UNICAST + 1) * sizeof(ref_t));
	__atomic_add_fetch(&header->route_epoch, 1, __ATOMIC_RELEASE);
	for_each_node(node, fabric) {
		for_each_port(port, node) {
			if (port->had_issm)
				subnet_step_aside(fabric);
		}
	}
}

/* May be cut off anywhere and run again. */
int baseline_restore(struct fabric *fabric, struct ml_error *error)
{
	struct port *master = fabric_real_master(fabric);
	struct fabric baseline = { 0 };

	if (baseline_file_read(fabric, &baseline))
		return ml_fail(error, "cannot read how the fabric started: %s", strerror(errno));
	__atomic_store_n(&fabric->header->is_restoring, true, __ATOMIC_SEQ_CST);
	traffic_forget(fabric);
	for_each_node(node, fabric)
		restore_node(fabric, node, &baseline, master);
	restore_built_in_manager(fabric, &baseline);
	munmap(baseline.header, baseline.mapped);
	if (master)
		trap_raise(fabric, master, TrapNumber_LocalChange, 0);
	__atomic_store_n(&fabric->header->is_restoring, false, __ATOMIC_RELEASE);
	return 0;
}

void baseline_repair(struct fabric *fabric)
{
	struct ml_error unused;

	if (fabric->header->is_restoring)
		baseline_restore(fabric, &unused);
}
