// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/timeline/link_watch.h"

#define ALL_PORTS ml_max(PortCounters_PortSelect)

/* The frame is 0 if there was none. */
struct link_sight {
	uint64_t frame, unix_ns;
};

struct downed_reading {
	struct link_sight seen;
	uint64_t value;
};

struct watched_port {
	struct ml_entry entry;
	struct link_end end, peer;
	struct link_sight seen;		      /* when @state was */
	struct downed_reading downed[2];      /* from PortCounters and from PortCountersExtended */
	uint64_t change_frame, counted_frame; /* of the last events that were told */
	uint8_t state;
};

int link_watch_init(struct link_watch *watch)
{
	watch->ports = (struct ml_table){ .entry_size = sizeof(struct watched_port),
					  .limit = MAX_KNOWN_PORTS };
	return ml_table_init(&watch->ports);
}

void link_watch_destroy(struct link_watch *watch)
{
	ml_table_destroy(&watch->ports);
}

static struct link_sight sighting_of(const struct dissection *dissection)
{
	const struct capture_record *record = &dissection->packet.record;

	return (struct link_sight){ record->number, record->unix_ns };
}

static struct watched_port *find_port(const struct link_watch *watch, struct link_end end)
{
	return ml_table_find(&watch->ports, ml_hash(end.node, end.port));
}

static struct watched_port *use_port(struct link_watch *watch, uint64_t node, unsigned int number)
{
	struct watched_port *port = ml_table_find_or_add(&watch->ports, ml_hash(node, number));

	port->end = (struct link_end){ node, number };
	return port;
}

/* NULL if the far end is unknown, or has had another cable since. */
static const struct watched_port *far_end(const struct link_watch *watch,
					  const struct watched_port *port)
{
	const struct watched_port *peer = port->peer.node ? find_port(watch, port->peer) : NULL;

	if (!peer || peer->peer.node != port->end.node || peer->peer.port != port->end.port)
		return NULL;
	return peer;
}

struct link_end link_watch_peer(const struct link_watch *watch, struct link_end end)
{
	const struct watched_port *port = find_port(watch, end);

	return port ? port->peer : (struct link_end){ 0 };
}

static void tell(const struct link_watch *watch, const struct watched_port *port,
		 enum link_change change, struct link_sight since, struct link_sight now,
		 uint64_t downs)
{
	const struct link_event event = { .change = change,
					  .end = port->end,
					  .peer = port->peer,
					  .frame = now.frame,
					  .unix_ns = now.unix_ns,
					  .since_frame = since.frame,
					  .since_unix_ns = since.unix_ns,
					  .downs = downs };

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

static void take_state(struct link_watch *watch, struct watched_port *port, unsigned int state,
		       struct link_sight now)
{
	const struct watched_port *peer, *witness = port;
	enum link_change change;
	bool has_changed = find_change(port->state, state, &change);

	/* If the far end has told of a change since, only a change from what it saw is news. */
	peer = has_changed ? far_end(watch, port) : NULL;
	if (peer && peer->change_frame > port->seen.frame) {
		witness = peer;
		has_changed = find_change(peer->state, state, &change) && change != LINK_RETRAINED;
	}
	if (has_changed) {
		port->change_frame = now.frame;
		tell(watch, port, change, witness->seen, now, change != LINK_CAME_UP);
	}
	port->state = state;
	port->seen = now;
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
	take_state(watch, use_port(watch, node->entry.key, fact->port), state,
		   sighting_of(dissection));
}

static void plug(struct watched_port *a, struct watched_port *b)
{
	a->peer = b->end;
	b->peer = a->end;
}

/* An answer that crossed a link shows that it is up. */
static void take_crossing(struct link_watch *watch, struct watched_port *port,
			  struct link_sight now)
{
	if (port->state <= PortState_Down)
		take_state(watch, port, PortState_Init, now);
}

static void take_node_info(struct link_watch *watch, const struct dissection *dissection,
			   const struct fact *fact, const struct known_node *node)
{
	const struct known_node *parent;
	struct watched_port *near, *far;
	struct place before;

	if (fact->place.kind != PLACE_PATH || !fact->place.hops)
		return;
	before = place_before(&fact->place);
	parent = known_node_at(dissection->nodes, &before);
	if (!parent || known_node_is_guess(dissection->nodes, &before))
		return;
	near = use_port(watch, parent->entry.key, place_exit(&fact->place));
	far = use_port(watch, node->entry.key, fact->port);
	plug(near, far);
	take_crossing(watch, near, sighting_of(dissection));
	take_crossing(watch, far, sighting_of(dissection));
}

static void take_link_record(struct link_watch *watch, const struct dissection *dissection,
			     const struct fact *fact, const struct known_node *node)
{
	const struct place to = place_of_lid(ml_get(fact->image, LinkRecord_ToLID));
	const struct known_node *far = known_node_at(dissection->nodes, &to);

	if (far)
		plug(use_port(watch, node->entry.key, fact->port),
		     use_port(watch, far->entry.key, ml_get(fact->image, LinkRecord_ToPort)));
}

/* ibqueryerrors reads single ports only once their sum shows errors, so a sum of 0 stands in. */
static struct downed_reading last_reading(const struct link_watch *watch,
					  const struct watched_port *port, bool is_extended)
{
	const struct watched_port *sum =
		find_port(watch, (struct link_end){ port->end.node, ALL_PORTS });

	if (sum && sum->downed[is_extended].seen.frame > port->downed[is_extended].seen.frame)
		return sum->downed[is_extended];
	return port->downed[is_extended];
}

static void judge_downed(struct link_watch *watch, struct watched_port *port, bool is_extended,
			 struct downed_reading new)
{
	const struct downed_reading old = last_reading(watch, port, is_extended);
	const struct watched_port *peer = far_end(watch, port);

	if (!old.seen.frame || new.value <= old.value)
		return;
	if (port->counted_frame > old.seen.frame || (peer && peer->counted_frame > old.seen.frame))
		return;
	port->counted_frame = new.seen.frame;
	tell(watch, port, LINK_COUNTED, old.seen, new.seen, new.value - old.value);
}

static void take_counters(struct link_watch *watch, const struct dissection *dissection,
			  const struct fact *fact, const struct known_node *node)
{
	bool is_extended = fact->kind == FACT_EXTENDED_COUNTERS;
	struct downed_reading reading = { .seen = sighting_of(dissection) };
	struct watched_port *port;

	if (is_extended)
		reading.value = ml_get(fact->image, PortCountersExtended_LinkDownedCounter);
	else
		reading.value = ml_get(fact->image, PortCounters_LinkDownedCounter);
	if (fact->port == ALL_PORTS && reading.value)
		return;
	port = use_port(watch, node ? node->entry.key : fact->place.key, fact->port);
	if (reading.value)
		judge_downed(watch, port, is_extended, reading);
	port->downed[is_extended] = reading;
}

void link_watch_fact(struct link_watch *watch, const struct dissection *dissection,
		     const struct fact *fact, const struct known_node *node)
{
	if (fact->kind == FACT_COUNTERS || fact->kind == FACT_EXTENDED_COUNTERS)
		take_counters(watch, dissection, fact, node);
	else if (node && fact->kind == FACT_PORT_INFO)
		take_port_info(watch, dissection, fact, node);
	else if (node && fact->kind == FACT_NODE_INFO)
		take_node_info(watch, dissection, fact, node);
	else if (node && fact->kind == FACT_LINK)
		take_link_record(watch, dissection, fact, node);
}

bool link_trap_of(const struct dissection *dissection, uint16_t *lid)
{
	const struct packet_layers *packet = &dissection->packet;

	if (packet->attribute != LAYOUT_Notice || !ml_mad_is_smp(packet->mad) ||
	    ml_get(packet->mad, MAD_Method) != Method_Trap || dissection->retries ||
	    dissection->original || !ml_get(packet->data, Notice_IsGeneric) ||
	    ml_get(packet->data, Notice_TrapNumber) != TrapNumber_LinkStateChange)
		return false;
	*lid = ml_get(packet->data, Notice_IssuerLID);
	return true;
}
