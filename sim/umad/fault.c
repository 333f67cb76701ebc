// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * Each node has a list of its faults, which packets walk without the lock. So an ended fault stays
 * in its list, for the node's next one, until all have ended; then the list is spare for any node.
 */
#include "sim/umad/fault.h"

#include <sys/param.h>

#include "base/random.h"
#include "codec/mutate/site.h"
#include "sim/fabric/link.h"
#include "sim/fabric/lock.h"
#include "sim/fabric/served.h"
#include "sim/umad/client.h"

struct fault {
	ref_t next, next_flapping;
	ref_t node, port;
	uint32_t layout; /* 1 + the index of its attribute; 0 for any */
	uint16_t attribute;
	uint8_t mgmt_class; /* 0 with an attribute that every class has */
	uint8_t routing;    /* an enum fault_routing */
	bool degraded;
	struct ml_rates sound_cable;
	struct fault_effects effects;
	uint64_t draws;
	uint64_t next_flap;
};

/* Seeds and scopes start far apart in SplitMix64's one sequence. */
#define SEED_SPACING UINT64_C(0xd1342543de82ef95)
#define SCOPE_SPACING UINT64_C(0xff51afd7ed558ccd)

/* Between two tries to play a flap while the fabric's lock is held. */
#define FLAP_RETRY (5 * ML_NS_PER_MS)

#define for_each_fault(fault_, fabric, node_)                                                \
	for (struct fault *fault_ =                                                          \
		     fabric_at(fabric, __atomic_load_n(&(node_)->faults, __ATOMIC_ACQUIRE)); \
	     fault_; fault_ = fabric_at(fabric, fault_->next))

#define for_each_flapping_fault(fault_, fabric)                                                   \
	for (struct fault *fault_ = fabric_at(fabric, (fabric)->header->flapping_faults); fault_; \
	     fault_ = fabric_at(fabric, fault_->next_flapping))

/* Tells the fault's scope from all others, by nothing that depends on the layout of memory. */
static uint64_t scope_number(const struct fabric *fabric, const struct fault *fault)
{
	const struct node *node = fabric_object(fabric, fault->node);
	const struct port *port = fabric_at(fabric, fault->port);
	uint64_t number = node->index;

	number = number << 8 | (port ? port->number : UINT8_MAX);
	number = number << 8 | fault->mgmt_class;
	return number << 16 | fault->attribute;
}

/* Depends on the seed, the scope and a count alone, so that a run repeats whoever draws. */
static bool happens(const struct fabric *fabric, struct fault *fault, double chance)
{
	uint64_t position;

	if (chance <= 0 || chance >= 1)
		return chance > 0;
	position = fabric->header->seed * SEED_SPACING +
		   (scope_number(fabric, fault) << 16 | fault->routing) * SCOPE_SPACING;
	position += __atomic_add_fetch(&fault->draws, 1, __ATOMIC_RELAXED);
	return (double)ml_random_at(position) < chance * 0x1p64;
}

static bool has_attribute(const struct fabric *fabric, const struct fault *fault,
			  struct ml_span mad)
{
	if (fault->attribute != ml_get(mad, MAD_AttributeID))
		return false;
	return !fault->mgmt_class || ml_shape_of(fabric->schema, mad).attribute ==
					     fabric->schema->layouts[fault->layout - 1];
}

static bool has_routing(const struct fault *fault, struct ml_span mad)
{
	if (fault->routing == FAULT_DIRECTED_SMPS)
		return ml_mad_is_directed(mad);
	return fault->routing == FAULT_ANY_MAD || ml_get(mad, MAD_MgmtClass) == CLASS_Subn;
}

/* False if the fault drops the packet. */
static bool apply_fault(const struct fabric *fabric, struct fault *fault, struct packet *packet)
{
	const struct fault_effects *effects = &fault->effects;

	if (!has_routing(fault, packet->mad) ||
	    (fault->layout && !has_attribute(fabric, fault, packet->mad)))
		return true;
	if (happens(fabric, fault, effects->drop))
		return false;
	packet->delay += effects->delay;
	packet->copies += happens(fabric, fault, effects->duplicate);
	if (happens(fabric, fault, effects->status_chance))
		packet->forced_status = effects->status;
	return true;
}

bool faults_on_port(struct fabric *fabric, const struct port *port, struct packet *packet)
{
	for_each_fault(fault, fabric, port_node(port)) {
		if (fault->port == fabric_ref(fabric, port) && !apply_fault(fabric, fault, packet))
			return false;
	}
	return true;
}

bool faults_on_link(struct fabric *fabric, const struct port *exit, struct packet *packet)
{
	if (ml_mad_is_response(packet->mad))
		return true;
	return faults_on_port(fabric, exit, packet) &&
	       faults_on_port(fabric, port_peer(fabric, exit), packet);
}

/* The port of a switch that a request asks about, if not the one that it came in by. */
static const struct port *subject_port(const struct fabric *fabric, const struct packet *packet)
{
	struct ml_shape shape = ml_shape_of(fabric->schema, packet->mad);
	const struct ml_layout *layout = shape.attribute;
	const struct port *port;

	/* The modifiers of the VL tables have layouts of their own. */
	if (!layout || layout->service.per != ML_PER_PORT || layout == LAYOUT_SLtoVLMappingTable ||
	    layout == LAYOUT_VLArbitrationTable)
		return NULL;
	port = node_port(port_node(packet->arrival),
			 attribute_address_in(packet->mad, shape.class, layout).port);
	return port == packet->arrival ? NULL : port;
}

static bool concerns(const struct fabric *fabric, const struct fault *fault,
		     const struct packet *packet)
{
	const struct port *port = fabric_at(fabric, fault->port);

	if (fault->node != fabric_ref(fabric, port_node(packet->arrival)))
		return false;
	if (!port || port->number == 0)
		return true;
	/* A request to the sender's own port met no link. */
	if (port == packet->from)
		return port == packet->arrival;
	return fault->layout && port == subject_port(fabric, packet);
}

bool faults_on_arrival(struct fabric *fabric, struct packet *packet)
{
	if (ml_mad_is_response(packet->mad))
		return true;
	for_each_fault(fault, fabric, port_node(packet->arrival)) {
		if (concerns(fabric, fault, packet) && !apply_fault(fabric, fault, packet))
			return false;
	}
	return true;
}

static struct fault describe_scope(const struct fabric *fabric, const struct fault_scope *scope)
{
	const struct ml_layout *attribute = scope->attribute;
	struct fault fault = { .node = fabric_ref(fabric, scope->node),
			       .port = fabric_ref(fabric, scope->port),
			       .routing = scope->routing };

	if (!attribute)
		return fault;
	fault.layout = attribute->index + 1U;
	fault.attribute = attribute->id;
	if (!attribute->common)
		fault.mgmt_class = attribute_class_id(ml_class_of(fabric->schema, attribute));
	return fault;
}

static struct fault *find(const struct fabric *fabric, const struct fault_scope *scope)
{
	const struct fault wanted = describe_scope(fabric, scope);

	for_each_fault(fault, fabric, scope->node) {
		if (fault->port == wanted.port && fault->layout == wanted.layout &&
		    fault->routing == wanted.routing)
			return fault;
	}
	return NULL;
}

static bool has_ended(const struct fault *fault)
{
	const struct fault_effects *effects = &fault->effects;

	return effects->drop == 0 && effects->duplicate == 0 && effects->status_chance == 0 &&
	       !effects->delay && !effects->flap_period && !fault->degraded;
}

/* An ended fault in the list of @node, which gets a spare or a new one if it has none. */
static struct fault *unused_fault(struct fabric *fabric, struct node *node)
{
	struct fabric_header *header = fabric->header;
	struct fault *fault;

	for_each_fault(listed, fabric, node) {
		if (has_ended(listed))
			return listed;
	}
	fault = fabric_at(fabric, header->spare_faults);
	if (fault)
		header->spare_faults = fault->next;
	else
		fault = fabric_alloc(fabric, sizeof(*fault));
	if (!fault)
		return NULL;
	if (!node->faults)
		header->faults++;
	__atomic_store_n(&fault->next, node->faults, __ATOMIC_RELEASE);
	__atomic_store_n(&node->faults, fabric_ref(fabric, fault), __ATOMIC_RELEASE);
	return fault;
}

static struct fault *find_or_add(struct fabric *fabric, const struct fault_scope *scope)
{
	const struct fault wanted = describe_scope(fabric, scope);
	struct fault *fault = find(fabric, scope);

	if (!fault)
		fault = unused_fault(fabric, scope->node);
	if (!fault)
		return NULL;
	fault->node = wanted.node;
	fault->port = wanted.port;
	fault->layout = wanted.layout;
	fault->attribute = wanted.attribute;
	fault->mgmt_class = wanted.mgmt_class;
	fault->routing = wanted.routing;
	if (scope->port)
		scope->port->has_faults = true;
	return fault;
}

static bool has_live_fault(const struct fabric *fabric, const struct port *port)
{
	for_each_fault(fault, fabric, port_node(port)) {
		if (fault->port == fabric_ref(fabric, port) && !has_ended(fault))
			return true;
	}
	return false;
}

/* Takes the ended faults of @node out of the way of packets. */
static void retire_ended(struct fabric *fabric, struct node *node)
{
	struct fabric_header *header = fabric->header;
	ref_t first = node->faults;
	struct fault *last = NULL;

	for_each_port(port, node) {
		if (port->has_faults)
			port->has_faults = has_live_fault(fabric, port);
	}
	for_each_fault(fault, fabric, node) {
		if (!has_ended(fault))
			return;
		last = fault;
	}
	if (!last)
		return;
	__atomic_store_n(&node->faults, 0, __ATOMIC_RELEASE);
	__atomic_store_n(&header->faults, header->faults - 1, __ATOMIC_RELEASE);
	__atomic_store_n(&last->next, header->spare_faults, __ATOMIC_RELEASE);
	__atomic_store_n(&header->spare_faults, first, __ATOMIC_RELEASE);
}

struct fault_effects fault_get(const struct fabric *fabric, const struct fault_scope *scope)
{
	const struct fault *fault = find(fabric, scope);

	return fault ? fault->effects : (struct fault_effects){ 0 };
}

static void schedule_flaps(struct fabric *fabric)
{
	uint64_t next = 0;

	for_each_flapping_fault(fault, fabric) {
		if (!next || fault->next_flap < next)
			next = fault->next_flap;
	}
	__atomic_store_n(&fabric->header->next_flap, next, __ATOMIC_RELAXED);
}

static void stop_flapping(struct fabric *fabric, const struct fault *fault)
{
	ref_t *link = &fabric->header->flapping_faults;

	while (*link && *link != fabric_ref(fabric, fault))
		link = &((struct fault *)fabric_object(fabric, *link))->next_flapping;
	if (*link)
		__atomic_store_n(link, fault->next_flapping, __ATOMIC_RELEASE);
}

static void start_flapping(struct fabric *fabric, struct fault *fault)
{
	struct fabric_header *header = fabric->header;

	fault->next_flap = fabric_now() + fault->effects.flap_period / 2;
	fault->next_flapping = header->flapping_faults;
	__atomic_store_n(&header->flapping_faults, fabric_ref(fabric, fault), __ATOMIC_RELEASE);
}

static void change_effects(struct fabric *fabric, struct fault *fault,
			   const struct fault_effects *effects)
{
	bool flap_changes = fault->effects.flap_period != effects->flap_period;

	/* In this order, a fault that is listed as flapping has a period whenever a kill comes. */
	if (flap_changes) {
		stop_flapping(fabric, fault);
		link_plug(fabric, fabric_at(fabric, fault->port), !effects->flap_period);
	}
	fault->effects = *effects;
	fault->draws = 0;
	if (!flap_changes)
		return;
	if (effects->flap_period)
		start_flapping(fabric, fault);
	schedule_flaps(fabric);
	/* Whoever sleeps must wake for the next flap, since nothing else would play it. */
	clients_wake_all(fabric);
}

bool fault_set(struct fabric *fabric, const struct fault_scope *scope,
	       const struct fault_effects *effects)
{
	struct fault *fault = find_or_add(fabric, scope);

	if (!fault)
		return false;
	change_effects(fabric, fault, effects);
	if (has_ended(fault))
		retire_ended(fabric, scope->node);
	return true;
}

bool fault_degrade(struct fabric *fabric, struct port *port, struct ml_rates limit)
{
	const struct fault_scope scope = { .node = port_node(port), .port = port };
	struct fault *fault = find_or_add(fabric, &scope);

	if (!fault)
		return false;
	if (!fault->degraded)
		fault->sound_cable = port->cable;
	fault->degraded = true;
	limit.speeds = limit.speeds ?: port->cable.speeds;
	limit.widths = limit.widths ?: port->cable.widths;
	link_limit(fabric, port, limit);
	return true;
}

void fault_clear(struct fabric *fabric, const struct fault_scope *scope)
{
	const struct fault within = describe_scope(fabric, scope);

	for_each_fault(fault, fabric, scope->node) {
		if ((within.port && fault->port != within.port) ||
		    (within.routing && fault->routing != within.routing) ||
		    (within.layout && fault->layout != within.layout))
			continue;
		change_effects(fabric, fault, &(struct fault_effects){ 0 });
		if (fault->degraded)
			link_limit(fabric, fabric_at(fabric, fault->port), fault->sound_cable);
		fault->degraded = false;
	}
	retire_ended(fabric, scope->node);
}

/* Flaps that nobody was there to see leave only their count and their last state. */
static void play(struct fabric *fabric, struct fault *fault, uint64_t now)
{
	struct port *port = fabric_at(fabric, fault->port), *peer = port_peer(fabric, port);
	uint64_t half = MAX(fault->effects.flap_period / 2, 1U);
	uint64_t changes = (now - fault->next_flap) / half + 1, unseen = (changes - 1) / 2;

	fault->next_flap += changes * half;
	port->times_downed += (uint32_t)unseen;
	if (peer)
		peer->times_downed += (uint32_t)unseen;
	for (changes -= 2 * unseen; changes; changes--)
		link_plug(fabric, port, port->unplugged);
}

void faults_play_flaps(struct fabric *fabric)
{
	uint64_t *next_flap = &fabric->header->next_flap;
	uint64_t due = __atomic_load_n(next_flap, __ATOMIC_RELAXED), now = fabric_now();

	if (!due || now < due)
		return;
	/* Sleepers set their timers by it, and would spin for as long as the holder is stopped. */
	if (!fabric_trylock(fabric)) {
		__atomic_compare_exchange_n(next_flap, &due, now + FLAP_RETRY, false,
					    __ATOMIC_RELAXED, __ATOMIC_RELAXED);
		return;
	}
	for_each_flapping_fault(fault, fabric) {
		if (fault->next_flap <= now)
			play(fabric, fault, now);
	}
	schedule_flaps(fabric);
	fabric_unlock(fabric);
}
