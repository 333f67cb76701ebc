// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * Keeps a manager from clearing a PortStateChange that it cannot have seen.
 *
 * opensm reads SwitchInfo, then the ports, and clears the bit when it has discovered the subnet. A
 * link that changes in between is known only by its trap, and opensm ignores a switch's traps after
 * ten in quick succession. Links train here in no time, so a short script is enough for that.
 *
 * The manager is taken to be the agent that last set SwitchInfo.
 */
#include "sim/agents/sma.h"
#include "sim/fabric/lock.h"
#include "sim/fabric/store.h"

struct manager_view {
	uint32_t agent;
	uint32_t transitions; /* at its last Get */
	bool has_read;
};

static const struct store_key view_key = { .attribute = ATTR_SwitchInfo };

/* How often the switch's links have gone up or down. */
static uint32_t count_transitions(const struct node *node)
{
	uint32_t count = 0;

	for_each_port(port, node) {
		if (port->number)
			count += 2 * port->times_downed + port_is_linked(port);
	}
	return count;
}

void sma_note_switch_info_get(const struct request *request)
{
	struct stored *stored = store_find(request->fabric, request->port, view_key);
	struct manager_view view;

	if (!stored)
		return;
	memcpy(&view, stored->bytes, sizeof(view));
	if (view.agent != ml_mad_agent(request->mad))
		return;

	/*
	 * Without the lock, a change that PortInfo does not show yet could be counted. A Get must
	 * not wait for it, and the old count costs no more than another sweep.
	 */
	if (fabric_trylock(request->fabric)) {
		view.transitions = count_transitions(port_node(request->port));
		fabric_unlock(request->fabric);
	}
	view.has_read = true;
	memcpy(stored->bytes, &view, sizeof(view));
}

void sma_keep_unseen_change(const struct request *request, struct ml_span wanted)
{
	struct manager_view view;
	struct stored *stored = store_get(request->fabric, request->port, view_key, sizeof(view));

	if (!stored)
		return;
	memcpy(&view, stored->bytes, sizeof(view));
	if (view.agent != ml_mad_agent(request->mad)) {
		view.agent = ml_mad_agent(request->mad);
		view.transitions = count_transitions(port_node(request->port));
		view.has_read = false;
		memcpy(stored->bytes, &view, sizeof(view));
	}
	if (view.has_read && view.transitions != count_transitions(port_node(request->port)))
		ml_set(wanted, SwitchInfo_PortStateChange, 0);
}
