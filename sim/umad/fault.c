// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/umad/fault.h"

#include <sys/param.h>

#include "sim/fabric/link.h"
#include "sim/fabric/lock.h"
#include "sim/umad/client.h"

struct fault {
	ref_t next;
	ref_t node, port;
	uint32_t number;
	uint16_t attribute;
	uint8_t mgmt_class; /* 0 with an attribute that every class has */
	bool degraded;
	struct cable sound_cable;
	struct fault_effects effects;
	uint64_t draws;
	uint64_t next_flap;
};

#define for_each_fault(fault_, fabric)                                                   \
	for (struct fault *fault_ = fabric_at(fabric, (fabric)->header->faults); fault_; \
	     fault_ = fabric_at(fabric, fault_->next))

/* SplitMix64 of the seed, the fault and a count, so that a run repeats whoever draws. */
static bool happens(const struct fabric *fabric, struct fault *fault, double chance)
{
	uint64_t x;

	if (chance <= 0 || chance >= 1)
		return chance > 0;
	x = fabric->header->seed * UINT64_C(0xd1342543de82ef95) + ((uint64_t)fault->number << 40) +
	    __atomic_add_fetch(&fault->draws, 1, __ATOMIC_RELAXED);
	x *= UINT64_C(0x9e3779b97f4a7c15);
	x = (x ^ x >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
	x = (x ^ x >> 27) * UINT64_C(0x94d049bb133111eb);
	return (double)(x ^ x >> 31) < chance * 0x1p64;
}

static uint8_t class_of_mad(struct ml_span mad)
{
	return mad_is_smp(mad) ? CLASS_Subn : (uint8_t)ml_get(mad, MAD_MgmtClass);
}

static bool strike(const struct fabric *fabric, struct fault *fault, struct packet *packet)
{
	const struct fault_effects *effects = &fault->effects;

	if ((fault->attribute && fault->attribute != ml_get(packet->mad, MAD_AttributeID)) ||
	    (fault->mgmt_class && fault->mgmt_class != class_of_mad(packet->mad)))
		return true;
	if (happens(fabric, fault, effects->drop))
		return false;
	packet->delay += effects->delay;
	packet->copies += happens(fabric, fault, effects->duplicate);
	if (happens(fabric, fault, effects->status_chance))
		packet->forced_status = effects->status;
	return true;
}

bool faults_on_link(struct fabric *fabric, const struct port *exit, struct packet *packet)
{
	if (mad_is_response(packet->mad))
		return true;
	for_each_fault(fault, fabric) {
		if ((fault->port == fabric_ref(fabric, exit) || fault->port == exit->peer) &&
		    !strike(fabric, fault, packet))
			return false;
	}
	return true;
}

/* The port of a switch that a request asks about, if not the one that it came in by. */
static const struct port *subject_port(const struct packet *packet)
{
	struct ml_span mad = packet->mad;
	uint64_t id = ml_get(mad, MAD_AttributeID), number;
	const struct port *port;

	if (mad_is_smp(mad) &&
	    (id == ATTR_PortInfo || id == ATTR_PortInfoExtended || id == ATTR_MlnxExtPortInfo))
		number = ml_get(ml_bytes(mad, MAD_AttributeModifier), PortInfoModifier_PortNum);
	else if (ml_get(mad, MAD_MgmtClass) == CLASS_Perf && id != ATTR_ClassPortInfo)
		number = ml_get(ml_from(mad, DATA_AT_Perf), PortCounters_PortSelect);
	else
		return NULL;
	port = node_port(port_node(packet->arrival), number);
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
	return fault->attribute && port == subject_port(packet);
}

bool faults_on_arrival(struct fabric *fabric, struct packet *packet)
{
	if (mad_is_response(packet->mad))
		return true;
	for_each_fault(fault, fabric) {
		if (concerns(fabric, fault, packet) && !strike(fabric, fault, packet))
			return false;
	}
	return true;
}

static struct fault describe_scope(const struct fabric *fabric, const struct fault_scope *scope)
{
	const struct ml_layout *attribute = scope->attribute;
	struct fault fault = { .node = fabric_ref(fabric, scope->node),
			       .port = fabric_ref(fabric, scope->port) };

	if (attribute)
		fault.attribute = attribute->id;
	if (attribute && attribute->id > ATTR_InformInfo)
		fault.mgmt_class = ml_class_of(&ml_builtin_schema, attribute)->first_id;
	if (fault.mgmt_class == CLASS_SubnDirected)
		fault.mgmt_class = CLASS_Subn;
	return fault;
}

static bool same_attribute(const struct fault *a, const struct fault *b)
{
	return a->attribute == b->attribute && a->mgmt_class == b->mgmt_class;
}

static struct fault *find(const struct fabric *fabric, const struct fault_scope *scope)
{
	const struct fault wanted = describe_scope(fabric, scope);

	for_each_fault(fault, fabric) {
		if (fault->node == wanted.node && fault->port == wanted.port &&
		    same_attribute(fault, &wanted))
			return fault;
	}
	return NULL;
}

static struct fault *find_or_add(struct fabric *fabric, const struct fault_scope *scope)
{
	const struct fault *newest = fabric_at(fabric, fabric->header->faults);
	struct fault *fault = find(fabric, scope);

	if (fault)
		return fault;
	fault = fabric_alloc(fabric, sizeof(*fault));
	if (!fault)
		return NULL;
	*fault = describe_scope(fabric, scope);
	fault->next = fabric->header->faults;
	fault->number = newest ? newest->number + 1 : 0;
	if (scope->port)
		scope->port->has_faults = true;
	__atomic_store_n(&fabric->header->faults, fabric_ref(fabric, fault), __ATOMIC_RELEASE);
	return fault;
}

struct fault_effects fault_get(const struct fabric *fabric, const struct fault_scope *scope)
{
	const struct fault *fault = find(fabric, scope);

	return fault ? fault->effects : (struct fault_effects){ 0 };
}

static void schedule_flaps(struct fabric *fabric)
{
	uint64_t next = 0;

	for_each_fault(fault, fabric) {
		if (fault->next_flap && (!next || fault->next_flap < next))
			next = fault->next_flap;
	}
	fabric->header->next_flap = next;
}

static void change_effects(struct fabric *fabric, struct fault *fault,
			   const struct fault_effects *effects)
{
	bool flap_changes = fault->effects.flap_period != effects->flap_period;

	fault->effects = *effects;
	fault->draws = 0;
	if (!flap_changes)
		return;
	fault->next_flap = effects->flap_period ? fabric_now() + effects->flap_period / 2 : 0;
	link_plug(fabric, fabric_at(fabric, fault->port), !effects->flap_period);
	schedule_flaps(fabric);
	/* Whoever sleeps must wake for the next flap, since nothing else would play it. */
	clients_wake_all(fabric);
}

bool fault_set(struct fabric *fabric, const struct fault_scope *scope,
	       const struct fault_effects *effects)
{
	struct fault *fault;

	fault = find_or_add(fabric, scope);
	if (fault)
		change_effects(fabric, fault, effects);
	return fault;
}

bool fault_degrade(struct fabric *fabric, struct port *port, struct cable limit)
{
	struct fault *fault;

	fault = find_or_add(fabric, &(struct fault_scope){ port_node(port), port, NULL });
	if (fault && !fault->degraded) {
		fault->sound_cable = port->cable;
		fault->degraded = true;
	}
	if (fault)
		link_limit(fabric, port,
			   (struct cable){ limit.speeds ?: port->cable.speeds,
					   limit.widths ?: port->cable.widths });
	return fault;
}

void fault_clear(struct fabric *fabric, const struct fault_scope *scope)
{
	const struct fault within = describe_scope(fabric, scope);

	for_each_fault(fault, fabric) {
		if (fault->node != within.node || (within.port && fault->port != within.port) ||
		    (within.attribute && !same_attribute(fault, &within)))
			continue;
		change_effects(fabric, fault, &(struct fault_effects){ 0 });
		if (fault->degraded)
			link_limit(fabric, fabric_at(fabric, fault->port), fault->sound_cable);
		fault->degraded = false;
	}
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
	uint64_t now = fabric_now();

	if (now < fabric->header->next_flap || !fabric_trylock(fabric))
		return;
	for_each_fault(fault, fabric) {
		if (fault->next_flap && fault->next_flap <= now)
			play(fabric, fault, now);
	}
	schedule_flaps(fabric);
	fabric_unlock(fabric);
}
