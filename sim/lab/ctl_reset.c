// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* `ctl reset`. */
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "sim/fabric/baseline.h"
#include "sim/fabric/lock.h"
#include "sim/lab/ctl.h"
#include "sim/lab/opensm.h"
#include "sim/umad/fault.h"
#include "sim/umad/issm.h"
#include "sim/umad/process_lock.h"

#define POLL_INTERVAL_US 1000
#define TIME_TO_HEED_TRAP (20 * ML_NS_PER_MS)
#define IDLE_TIME (250 * ML_NS_PER_MS)
#define IDLE_TIME_PER_NODE ML_NS_PER_MS

/* A manager that ignores the trap finds the change in its next sweep: opensm's come every 10 s. */
#define PATIENCE (30 * ML_NS_PER_S)
#define PATIENCE_PER_NODE (20 * ML_NS_PER_MS)

static void forget_dead_managers(struct fabric *fabric)
{
	for_each_node(node, fabric) {
		for_each_port(port, node) {
			if (port->had_issm)
				issm_closed(fabric, port);
		}
	}
}

static int restore(struct fabric *fabric, struct ml_error *error)
{
	int result;

	forget_dead_managers(fabric);
	if (fabric_lock_or_fail(fabric, error))
		return -1;
	for_each_node(node, fabric) {
		if (node->faults)
			fault_clear(fabric, &(struct fault_scope){ .node = node });
	}
	result = baseline_restore(fabric, error);
	fabric_unlock(fabric);
	return result;
}

/* The search of a subnet, from its manager's port through the switches. */
struct subnet_search {
	const struct fabric *fabric;
	const struct node **queue;
	bool *reached; /* by index */
	size_t count;
};

/* Returns whether the port's link, if it has one, is Active. */
static bool search_link(struct subnet_search *search, const struct port *port)
{
	const struct port *peer = port_peer(search->fabric, port);

	if (!peer || !port_is_linked(port))
		return true;
	if (node_is_switch(port_node(peer)) && !search->reached[port_node(peer)->index]) {
		search->reached[port_node(peer)->index] = true;
		search->queue[search->count++] = port_node(peer);
	}
	return port_get(port, PortInfo_PortState) == PortState_Active &&
	       port_get(peer, PortInfo_PortState) == PortState_Active;
}

static bool subnet_is_up(struct subnet_search *search, const struct port *master)
{
	memset(search->reached, 0, search->fabric->header->node_count * sizeof(bool));
	search->count = 0;
	if (node_is_switch(port_node(master))) {
		search->reached[port_node(master)->index] = true;
		search->queue[search->count++] = port_node(master);
	} else if (!search_link(search, master)) {
		return false;
	}
	for (size_t i = 0; i < search->count; i++) {
		for_each_port(port, search->queue[i]) {
			if (!search_link(search, port))
				return false;
		}
	}
	return true;
}

static uint64_t mads_sent(const struct node *node)
{
	uint64_t count = 0;

	for_each_port(port, node)
		count += __atomic_load_n(&port->mads_sent, __ATOMIC_RELAXED);
	return count;
}

struct reminder {
	uint64_t mads_sent; /* by the manager's node, when last looked at */
	uint64_t due;
};

/* opensm ignores a trap that comes too often. But a signal restarts a sweep that is under way. */
static void remind_if_idle(const struct fabric *fabric, const struct port *master,
			   struct reminder *reminder, uint64_t now)
{
	uint64_t sent = mads_sent(port_node(master));

	if (sent == reminder->mads_sent && now < reminder->due)
		return;
	if (sent == reminder->mads_sent)
		opensm_ask_for_sweep(fabric->directory);
	reminder->mads_sent = sent;
	reminder->due = now + IDLE_TIME + fabric->header->node_count * IDLE_TIME_PER_NODE;
}

static int poll_subnet(struct fabric *fabric, struct subnet_search *search, struct port *master,
		       struct ml_error *error)
{
	uint64_t now = ml_now(CLOCK_MONOTONIC);
	uint64_t deadline = now + PATIENCE + fabric->header->node_count * PATIENCE_PER_NODE;
	struct reminder reminder = { mads_sent(port_node(master)), now + TIME_TO_HEED_TRAP };

	while (!subnet_is_up(search, master)) {
		remind_if_idle(fabric, master, &reminder, now);
		process_lock(fabric);
		issm_refresh(fabric, master);
		process_unlock(fabric);
		if (!master->had_issm || fabric->header->ended || now > deadline)
			return ml_fail(error, "the manager on %s did not bring the subnet up again",
				       node_name(fabric, port_node(master)));
		usleep(POLL_INTERVAL_US);
		now = ml_now(CLOCK_MONOTONIC);
	}
	return 0;
}

static int wait_for_master(struct fabric *fabric, struct port *master, struct ml_error *error)
{
	struct subnet_search search = {
		.fabric = fabric,
		.queue = calloc(fabric->header->node_count, sizeof(struct node *)),
		.reached = calloc(fabric->header->node_count, sizeof(bool)),
	};
	int result = search.queue && search.reached ? poll_subnet(fabric, &search, master, error)
						    : ml_fail(error, "out of memory");

	free(search.queue);
	free(search.reached);
	return result;
}

int ctl_reset(const struct ctl *ctl, char **words, struct ml_error *error)
{
	struct port *master;
	int result;

	(void)words;
	if (ctl->rehearsal)
		return 0;
	process_lock(ctl->fabric);
	result = restore(ctl->fabric, error);
	process_unlock(ctl->fabric);
	master = result ? NULL : fabric_real_master(ctl->fabric);
	return master ? wait_for_master(ctl->fabric, master, error) : result;
}
