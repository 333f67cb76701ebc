// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * A heavy sweep starts with the NodeInfo of the sender's own node, and goes on to other nodes. A
 * sniffer never sees a node's SMPs to itself, so in its capture the sweep starts one hop away. A
 * light sweep asks each switch that is known already for its SwitchInfo.
 */
#include "dissect/timeline/sweeps.h"

/* The requests of a light sweep follow each other more closely than this. */
#define PAUSE_NS (500 * ML_NS_PER_MS)

/* One agent of one program. */
struct sweeper {
	struct ml_entry entry;
	uint64_t frame; /* where its last sweep began, or 0 */
	enum event_kind kind;
	uint64_t first_switch; /* the key of the place that its light sweep asked first */
	uint64_t node;	       /* the key of the node that it runs on */
	bool is_manager;
	bool asks_own_node;
};

/* The last sweep of one sweeper that met one node. */
struct sweep_visit {
	struct ml_entry entry;
	uint64_t frame;
};

int sweeps_init(struct sweeps *sweeps, struct event_queue *queue)
{
	sweeps->queue = queue;
	sweeps->sweepers =
		(struct ml_table){ .entry_size = sizeof(struct sweeper), .limit = MAX_KNOWN_LIDS };
	sweeps->visits = (struct ml_table){ .entry_size = sizeof(struct sweep_visit),
					    .limit = MAX_KNOWN_NODES };
	if (ml_table_init(&sweeps->sweepers))
		return -1;
	return ml_table_init(&sweeps->visits);
}

void sweeps_destroy(struct sweeps *sweeps)
{
	ml_table_destroy(&sweeps->sweepers);
	ml_table_destroy(&sweeps->visits);
}

static bool is_set(const struct dissection *dissection)
{
	return ml_get(dissection->packet.mad, MAD_Method) == Method_Set;
}

static bool asks_for(const struct dissection *dissection, const struct ml_layout *attribute)
{
	return dissection->packet.attribute == attribute && !is_set(dissection);
}

static bool starts_heavy_sweep(const struct sweeper *sweeper, const struct dissection *dissection)
{
	if (!asks_for(dissection, LAYOUT_NodeInfo))
		return false;
	return dissection->to.hops == 0 || (dissection->to.hops == 1 && !sweeper->asks_own_node);
}

/* Whether a first try belongs to @event, the last sweep of its sender. */
static bool continues(const struct sweeper *sweeper, const struct event *event,
		      const struct dissection *dissection)
{
	const int64_t pause_ns = (int64_t)(dissection->packet.record.unix_ns - event->last_ns);
	const bool has_paused = pause_ns > (int64_t)PAUSE_NS;

	if (starts_heavy_sweep(sweeper, dissection))
		return false;
	if (event->kind == EVENT_HEAVY_SWEEP)
		return !has_paused || !asks_for(dissection, LAYOUT_SwitchInfo);
	if (asks_for(dissection, LAYOUT_SwitchInfo) && dissection->to.key == sweeper->first_switch)
		return false;
	return !has_paused;
}

/* NULL if no sweep starts like that. */
static struct event *start(struct sweeps *sweeps, struct sweeper *sweeper,
			   const struct dissection *dissection)
{
	const struct capture_record *record = &dissection->packet.record;
	struct event *event;

	sweeper->frame = 0;
	if (starts_heavy_sweep(sweeper, dissection))
		sweeper->kind = EVENT_HEAVY_SWEEP;
	else if (asks_for(dissection, LAYOUT_SwitchInfo))
		sweeper->kind = EVENT_LIGHT_SWEEP;
	else
		return NULL;
	sweeper->frame = record->number;
	sweeper->first_switch = dissection->to.key;
	event = event_queue_add(sweeps->queue, sweeper->kind, record->number, record->unix_ns);
	event->is_tentative = true;
	event->node = sweeper->node;
	place_save(&event->address, &dissection->from);
	return event;
}

static void take_claim(struct sweeps *sweeps, const struct sweeper *sweeper,
		       const struct dissection *dissection)
{
	const struct packet_layers *packet = &dissection->packet;
	uint16_t lid = ml_get(packet->data, PortInfo_MasterSMLID);
	struct event *event;

	if (lid == sweeps->master_lid || !ml_lid_is_unicast(lid) ||
	    !known_node_is_end_port(dissection->to_node, ml_mad_modifier_port(packet->mad)) ||
	    ml_get(packet->data, PortInfo_PortState) > PortState_Init)
		return;
	event = event_queue_add(sweeps->queue, EVENT_MANAGER, packet->record.number,
				packet->record.unix_ns);
	event->node = sweeper->node;
	event->address.place = place_of_lid(lid);
	event->manager.change = MANAGER_CLAIM;
	event->manager.old_master_lid = sweeps->master_lid;
	sweeps->master_lid = lid;
}

static void take_request(struct sweeps *sweeps, struct sweeper *sweeper, struct event *event,
			 const struct dissection *dissection)
{
	const struct ml_layout *attribute = dissection->packet.attribute;

	sweeper->asks_own_node |= attribute == LAYOUT_NodeInfo && !dissection->to.hops;
	if (!dissection->retries && (!event || !continues(sweeper, event, dissection)))
		event = start(sweeps, sweeper, dissection);
	if (!event)
		return;
	event->last_ns = MAX(event->last_ns, dissection->packet.record.unix_ns);
	if (dissection->retries)
		return;
	event->sweep.requests++;
	event->sweep.sets += is_set(dissection);
	if (event->is_tentative || !is_set(dissection))
		return;
	if (attribute == LAYOUT_PortInfo || attribute == LAYOUT_SwitchInfo)
		sweeper->is_manager = true;
	if (attribute == LAYOUT_PortInfo)
		take_claim(sweeps, sweeper, dissection);
}

static bool is_first_visit(struct sweeps *sweeps, const struct sweeper *sweeper,
			   const struct known_node *node)
{
	struct sweep_visit *visit =
		ml_table_find_or_add(&sweeps->visits, ml_hash(sweeper->entry.key, node->entry.key));
	bool is_first = visit->frame != sweeper->frame;

	visit->frame = sweeper->frame;
	return is_first;
}

static void take_answer(struct sweeps *sweeps, struct sweeper *sweeper, struct event *event,
			const struct dissection *dissection)
{
	const struct ml_layout *attribute = dissection->packet.attribute;
	const struct known_node *node = dissection->from_node;
	struct sweep_details *sweep = &event->sweep;

	event->last_ns = MAX(event->last_ns, dissection->packet.record.unix_ns);
	sweep->answers++;
	if (event->kind == EVENT_LIGHT_SWEEP) {
		sweep->nodes += attribute == LAYOUT_SwitchInfo;
		/* One SwitchInfo alone may as well be smpquery's. */
		if (sweep->nodes > 1 || sweeper->is_manager)
			event->is_tentative = false;
	} else if (attribute == LAYOUT_NodeInfo && node) {
		if (!dissection->from.hops)
			sweeper->node = node->entry.key;
		sweep->nodes += is_first_visit(sweeps, sweeper, node);
		if (sweep->nodes > 1)
			event->is_tentative = false;
	}
	event->node = sweeper->node;
	sweep->by_manager = sweeper->is_manager;
}

void sweeps_take_packet(struct sweeps *sweeps, const struct dissection *dissection)
{
	const struct packet_layers *packet = &dissection->packet;
	const bool is_request = dissection->role == ROLE_REQUEST;
	const struct place *sender = is_request ? &dissection->from : &dissection->to;
	const uint64_t key = ml_hash(sender->key, ml_mad_agent(packet->mad));
	struct sweeper *sweeper;
	struct event *event;

	/* A manager sends these between sweeps too: as a standby, and after each join. */
	if (packet->attribute == LAYOUT_SMInfo ||
	    packet->attribute == LAYOUT_MulticastForwardingTable)
		return;
	sweeper = ml_table_find_or_add(&sweeps->sweepers, key);
	event = event_queue_find(sweeps->queue, sweeper->kind, sweeper->frame);
	if (is_request)
		take_request(sweeps, sweeper, event, dissection);
	else if (event && dissection->request >= event->frame)
		take_answer(sweeps, sweeper, event, dissection);
}
