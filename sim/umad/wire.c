// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/umad/wire.h"

#include <sys/param.h>

#include "codec/rmpp.h"
#include "sim/fabric/route.h"
#include "sim/umad/fault.h"

/* Hardware ends a loop by a packet's lifetime. */
#define MAX_SWITCH_HOPS 512

/* An ACK, or a request to read, is smaller. */
#define SMALL_BURST_WORDS 32

struct journey {
	struct fabric *fabric;
	struct packet *packet;
	struct burst *burst; /* NULL for a MAD */
	uint32_t segments;
	bool is_smp;
	bool is_trial; /* meets no fault, and is not counted */
};

/* Up to QDR, 10 bits on a lane carry 8. */
static uint64_t data_mbps(enum ml_speed speed, enum ml_width width)
{
	uint64_t mbps = ml_link_mbps(speed, width);

	return speed <= ML_QDR ? mbps * 8 / 10 : mbps;
}

static void add_count(struct data_count *total, struct data_count more)
{
	__atomic_add_fetch(&total->packets, more.packets, __ATOMIC_RELAXED);
	__atomic_add_fetch(&total->words, more.words, __ATOMIC_RELAXED);
}

/* Bursts leave a port one after another. One that is small slips in between. */
static void transmit(struct fabric *fabric, struct port *exit, uint64_t mbps, struct burst *burst)
{
	struct port_data *data = port_make_data(fabric, exit);
	uint64_t busy_until, end;

	if (!data)
		return;
	add_count(&data->sent, burst->size);
	if (burst->size.words < SMALL_BURST_WORDS || !mbps)
		return;
	busy_until = __atomic_load_n(&data->busy_until, __ATOMIC_RELAXED);
	do {
		end = MAX(busy_until, burst->ready_at) + burst->size.words * 32 * 1000 / mbps;
	} while (!__atomic_compare_exchange_n(&data->busy_until, &busy_until, end, true,
					      __ATOMIC_RELAXED, __ATOMIC_RELAXED));
	burst->sent_at = MAX(burst->sent_at, end);
}

static __attribute__((noinline)) bool burst_crosses(const struct journey *journey,
						    struct port *exit, const struct port *entry)
{
	if ((exit->has_faults || entry->has_faults) && !journey->burst->is_response &&
	    !faults_on_link(journey->fabric, exit, journey->packet))
		return false;
	transmit(journey->fabric, exit, data_mbps(exit->speed, exit->width), journey->burst);
	return true;
}

/* Returns the far end of the link, or NULL if the packet does not get there. */
ML_INLINE struct port *cross(const struct journey *journey, struct port *exit)
{
	struct port *entry = exit ? port_peer(journey->fabric, exit) : NULL;

	if (!entry || !port_is_linked(exit))
		return NULL;
	if (!journey->is_smp && (port_get(exit, PortInfo_PortState) != PortState_Active ||
				 port_get(entry, PortInfo_PortState) < PortState_Armed))
		return NULL;
	if (journey->is_trial)
		return entry;
	if (journey->burst)
		return burst_crosses(journey, exit, entry) ? entry : NULL;
	if ((exit->has_faults || entry->has_faults) &&
	    !faults_on_link(journey->fabric, exit, journey->packet))
		return NULL;
	__atomic_add_fetch(&exit->mads_sent, journey->segments, __ATOMIC_RELAXED);
	return entry;
}

static struct port *follow_lid(const struct journey *journey, struct port *at, uint16_t lid)
{
	if (port_has_lid(at, lid))
		return at;
	for (unsigned int hops = 0; hops < MAX_SWITCH_HOPS; hops++) {
		struct port *exit = route_exit(journey->fabric, at, lid);

		if (exit && exit->number == 0)
			return port_has_lid(exit, lid) ? at : NULL;
		at = cross(journey, exit);
		if (!at)
			return NULL;
		if (journey->is_smp && lid == ML_LID_PERMISSIVE)
			return at;
		if (!node_is_switch(port_node(at)))
			return port_has_lid(at, lid) ? at : NULL;
	}
	return NULL;
}

ML_INLINE struct ml_span smp_of(const struct packet *packet)
{
	return ml_span(packet->mad.data, ML_MAD_SIZE);
}

/* The LID at which the directed part begins, or ends. It is permissive if no LID part is there. */
ML_INLINE uint16_t lid_before(struct ml_span smp)
{
	return (uint16_t)(ml_get(smp, MAD_D) ? ml_get(smp, DirectedRoute_DrDLID)
					     : ml_get(smp, DirectedRoute_DrSLID));
}

ML_INLINE uint16_t lid_after(struct ml_span smp)
{
	return (uint16_t)(ml_get(smp, MAD_D) ? ml_get(smp, DirectedRoute_DrSLID)
					     : ml_get(smp, DirectedRoute_DrDLID));
}

/* The first step of the directed part, at the sender or at the switch that a LID part reached. */
ML_INLINE bool begin_directed(struct ml_span smp, const struct port *at)
{
	uint64_t hops = ml_get(smp, MAD_HopCount), first;
	bool returning = ml_get(smp, MAD_D);

	if (hops >= DirectedRoute_InitialPath.count ||
	    ml_get(smp, MAD_HopPointer) != (returning ? hops + 1 : 0))
		return false;
	first = returning ? ml_get(smp, ml_element(DirectedRoute_ReturnPath, hops))
			  : ml_get(smp, ml_element(DirectedRoute_InitialPath, 1));
	ml_set(smp, MAD_HopPointer, returning ? hops : 1);
	return !hops || node_is_switch(port_node(at)) || first == at->number;
}

bool wire_depart(struct packet *packet)
{
	struct ml_span smp = smp_of(packet);

	if (!ml_mad_is_directed(packet_header(packet)) || lid_before(smp) != ML_LID_PERMISSIVE)
		return true;
	packet->wc.address.slid = packet->wc.address.dlid = ML_LID_PERMISSIVE;
	packet->wc.local = !ml_get(smp, MAD_HopCount) && lid_after(smp) == ML_LID_PERMISSIVE;
	return begin_directed(smp, packet->from);
}

/* Only the first hop may leave an adapter. */
ML_INLINE struct port *hop(const struct journey *journey, struct port *at, uint64_t exit,
			   bool first)
{
	const struct node *node = port_node(at);

	if (node_is_switch(node))
		return cross(journey, node_port(node, exit));
	return first ? cross(journey, at) : NULL;
}

ML_INLINE struct port *follow_path(const struct journey *journey, struct port *at,
				   struct ml_span smp)
{
	uint64_t hops = ml_get(smp, MAD_HopCount);

	if (ml_get(smp, MAD_D)) {
		for (uint64_t i = hops; at && i > 0; i--)
			at = hop(journey, at, ml_get(smp, ml_element(DirectedRoute_ReturnPath, i)),
				 i == hops);
		/* As it is on the last link. The receiver takes the last step. */
		ml_set(smp, MAD_HopPointer, hops > 0);
		return at;
	}
	for (uint64_t i = 1; at && i <= hops; i++) {
		at = hop(journey, at, ml_get(smp, ml_element(DirectedRoute_InitialPath, i)),
			 i == 1);
		ml_set(smp, ml_element(DirectedRoute_ReturnPath, i), at ? at->number : 0);
	}
	ml_set(smp, MAD_HopPointer, hops + 1);
	return at;
}

ML_INLINE struct port *carry_directed(const struct journey *journey)
{
	struct ml_address *address = &journey->packet->wc.address;
	struct ml_span smp = smp_of(journey->packet);
	struct port *at = journey->packet->from;

	if (lid_before(smp) != ML_LID_PERMISSIVE) {
		at = follow_lid(journey, at, address->dlid);
		if (!at || !begin_directed(smp, at) ||
		    (ml_get(smp, MAD_HopCount) && !node_is_switch(port_node(at))))
			return NULL;
		address->slid = address->dlid = ML_LID_PERMISSIVE;
	}
	at = follow_path(journey, at, smp);
	if (!at || lid_after(smp) == ML_LID_PERMISSIVE)
		return at;
	if (ml_get(smp, MAD_HopCount) && !node_is_switch(port_node(at)))
		return NULL;
	ml_set(smp, MAD_HopPointer, ml_get(smp, MAD_D) ? 0 : ml_get(smp, MAD_HopCount) + 1);
	address->slid = port_lid(at);
	address->dlid = lid_after(smp);
	return follow_lid(journey, end_port(at), address->dlid);
}

bool wire_carry(struct fabric *fabric, struct packet *packet)
{
	const struct journey journey = {
		.fabric = fabric,
		.packet = packet,
		.segments = packet->wc.whole ? ml_rmpp_segment_count(packet->mad) : 1,
		.is_smp = packet->wc.address.source_qp == 0,
	};

	if (ml_mad_is_directed(packet_header(packet)))
		packet->arrival = carry_directed(&journey);
	else
		packet->arrival = follow_lid(&journey, packet->from, packet->wc.address.dlid);
	return packet->arrival;
}

struct port *wire_destination(struct fabric *fabric, struct packet *packet)
{
	const struct journey journey = { .fabric = fabric, .packet = packet, .is_trial = true };

	return follow_lid(&journey, packet->from, packet->wc.address.dlid);
}

/* Faults note their effects in a packet. One with no MAD meets those that name no attribute. */
struct port *wire_carry_burst(struct fabric *fabric, struct port *from, uint16_t dlid,
			      struct burst *burst)
{
	struct packet effects = { 0 };
	const struct journey journey = { .fabric = fabric, .packet = &effects, .burst = burst };
	struct port *arrival = follow_lid(&journey, from, dlid);

	burst->delay += effects.delay;
	return arrival ? end_port(arrival) : NULL;
}

static uint64_t ethernet_mbps(const struct port *port)
{
	return data_mbps(ml_best_speed(port->capability.speeds),
			 ml_best_width(port->capability.widths));
}

bool wire_carry_ethernet(struct fabric *fabric, struct port *from, struct port *to,
			 struct burst *burst)
{
	struct packet effects = { 0 };

	if (from->unplugged || to->unplugged)
		return false;
	if (from == to)
		return true;
	if (!burst->is_response &&
	    (!faults_on_port(fabric, from, &effects) || !faults_on_port(fabric, to, &effects)))
		return false;
	burst->delay += effects.delay;
	transmit(fabric, from, MIN(ethernet_mbps(from), ethernet_mbps(to)), burst);
	if (port_peer(fabric, to) != from && port_make_data(fabric, to))
		add_count(&port_find_data(fabric, to)->received_bias, burst->size);
	return true;
}
