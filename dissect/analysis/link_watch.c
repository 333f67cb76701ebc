// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/analysis/link_watch.h"

static struct link_end end_of(const struct known_port *port)
{
	return port ? (struct link_end){ port->node, port->number } : (struct link_end){ 0 };
}

struct link_end link_watch_peer(const struct link_watch *watch, struct link_end end)
{
	const struct known_port *port = known_ports_find(watch->ports, end.node, end.port);

	return end_of(known_ports_last_peer(watch->ports, port));
}

/* Fills in the ends of @event. */
static void tell(const struct link_watch *watch, const struct known_port *port,
		 struct link_event event)
{
	event.end = end_of(port);
	event.peer = end_of(known_ports_last_peer(watch->ports, port));
	watch->changed(watch->context, &event);
}

static bool find_change(unsigned int old, unsigned int new, enum link_change *change)
{
	if (!old || old == new)
		return false;
	if (new == PortState_Down)
		*change = LINK_WENT_DOWN;
	else if (old == PortState_Down)
		*change = LINK_CAME_UP;
	else if (new == PortState_Init)
		*change = LINK_RETRAINED;
	else
		return false;
	return true;
}

static void take_state(struct link_watch *watch, struct known_port *port, unsigned int state,
		       struct stamp now)
{
	const struct known_port *peer, *last_seen = port;
	enum link_change change;
	bool has_changed = find_change(port->history.state, state, &change);

	/* If the far end has told of a change since, only a change from what it saw is news. */
	peer = has_changed ? known_ports_peer(watch->ports, port) : NULL;
	if (peer && peer->history.change_frame > port->history.seen.frame) {
		last_seen = peer;
		has_changed = find_change(peer->history.state, state, &change) &&
			      change != LINK_RETRAINED;
	}
	if (has_changed) {
		port->history.change_frame = now.frame;
		if (change != LINK_CAME_UP)
			port->history.down_frame = now.frame;
		tell(watch, port,
		     (struct link_event){ .change = change,
					  .seen = now,
					  .since = last_seen->history.seen,
					  .downs = change != LINK_CAME_UP });
	}
	port->history.state = state;
	port->history.seen = now;
}

static void take_port_info(struct link_watch *watch, const struct dissection *dissection,
			   const struct fact *fact, const struct known_node *node)
{
	unsigned int state = ml_get(fact->image, PortInfo_PortState);

	/* The SA tells what the manager last saw, which may be older than what is known. */
	if (!ml_mad_is_smp(dissection->packet.mad))
		return;
	if (!fact->port || fact->port > ML_NODE_MAX_PORTS || state < PortState_Down ||
	    state > PortState_Active || known_node_is_guess(dissection->nodes, &fact->place))
		return;
	take_state(watch, known_ports_use(watch->ports, node->entry.key, fact->port), state,
		   dissection_stamp(dissection));
}

/* An answer that crossed a link shows that it is up. */
static void take_crossing(struct link_watch *watch, struct known_port *port, struct stamp now)
{
	if (port->history.state <= PortState_Down)
		take_state(watch, port, PortState_Init, now);
}

/* ibqueryerrors reads single ports only once their sum shows errors, so a sum of 0 stands in. */
static struct downed_reading last_reading(const struct link_watch *watch,
					  const struct known_port *port, bool is_extended)
{
	const struct known_port *sum = known_ports_find(watch->ports, port->node, ML_ALL_PORTS);

	if (sum && sum->history.downed[is_extended].seen.frame >
			   port->history.downed[is_extended].seen.frame)
		return sum->history.downed[is_extended];
	return port->history.downed[is_extended];
}

static void judge_downed(struct link_watch *watch, struct known_port *port, bool is_extended,
			 struct downed_reading new)
{
	const struct downed_reading old = last_reading(watch, port, is_extended);
	const struct known_port *peer = known_ports_peer(watch->ports, port);
	struct link_event event = { .change = LINK_COUNTED,
				    .seen = new.seen,
				    .since = old.seen,
				    .downs = new.value - old.value };

	if (!old.seen.frame || new.value <= old.value)
		return;
	if (port->history.counted_frame > old.seen.frame ||
	    (peer && peer->history.counted_frame > old.seen.frame))
		return;
	port->history.counted_frame = new.seen.frame;
	event.was_told = event.downs == 1 && (port->history.down_frame > old.seen.frame ||
					      (peer && peer->history.down_frame > old.seen.frame));
	tell(watch, port, event);
}

static void take_counters(struct link_watch *watch, const struct dissection *dissection,
			  const struct fact *fact, const struct known_node *node)
{
	bool is_extended = fact->kind == FACT_EXTENDED_COUNTERS;
	struct downed_reading reading = { .seen = dissection_stamp(dissection) };
	struct known_port *port;

	if (is_extended)
		reading.value = ml_get(fact->image, PortCountersExtended_LinkDownedCounter);
	else
		reading.value = ml_get(fact->image, PortCounters_LinkDownedCounter);
	if (fact->port == ML_ALL_PORTS && reading.value)
		return;
	port = known_ports_use(watch->ports, node ? node->entry.key : fact->place.key, fact->port);
	if (reading.value)
		judge_downed(watch, port, is_extended, reading);
	port->history.downed[is_extended] = reading;
}

void link_watch_fact(struct link_watch *watch, const struct dissection *dissection,
		     const struct fact *fact, const struct known_node *node,
		     struct known_cable cable)
{
	if (fact->kind == FACT_COUNTERS || fact->kind == FACT_EXTENDED_COUNTERS) {
		take_counters(watch, dissection, fact, node);
	} else if (node && fact->kind == FACT_PORT_INFO) {
		take_port_info(watch, dissection, fact, node);
	} else if (cable.near && fact->kind == FACT_NODE_INFO) {
		take_crossing(watch, cable.near, dissection_stamp(dissection));
		take_crossing(watch, cable.far, dissection_stamp(dissection));
	}
}
