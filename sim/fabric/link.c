// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/fabric/link.h"

#include <sys/param.h>

#include "sim/fabric/attribute.h"
#include "sim/fabric/capability.h"
#include "sim/fabric/counters.h"
#include "sim/fabric/subnet.h"
#include "sim/fabric/trap.h"

struct training {
	enum ml_speed speed; /* ML_SPEEDS if the link stays down */
	enum ml_width width;
	unsigned int fec;
};

/* A switch's port 0 and an Ethernet port have no far end in this fabric, and train alone. */
static struct port *far_end(const struct fabric *fabric, struct port *port)
{
	if (port->peer)
		return port_peer(fabric, port);
	return port->number == 0 || node_device(fabric, port_node(port))->ethernet ? port : NULL;
}

static bool is_willing(const struct port *port)
{
	return !port->unplugged &&
	       port_get(port, PortInfo_PortPhysicalState) != PortPhysicalState_Disabled;
}

static bool is_asleep(const struct port *port)
{
	return port_get(port, PortInfo_PortPhysicalState) == PortPhysicalState_Sleep;
}

static unsigned int enabled_widths(const struct port *port)
{
	return ml_port_widths(ML_SPAN(port->info), ML_ENABLED) & port->capability.widths;
}

static struct training negotiate(const struct port *a, const struct port *b)
{
	const struct training down = { ML_SPEEDS, ML_WIDTHS, FECMode_None };
	unsigned int speeds, widths, fec;

	/* A sleeping port wakes for one that polls. */
	if (!b || !is_willing(a) || !is_willing(b) || (is_asleep(a) && is_asleep(b)))
		return down;
	speeds = port_enabled_speeds(a) & port_enabled_speeds(b);
	widths = enabled_widths(a) & enabled_widths(b);
	if (a->cable.speeds)
		speeds &= a->cable.speeds;
	if (a->cable.widths)
		widths &= a->cable.widths;
	if (!speeds || !widths)
		return down;
	/* FEC_AUTO is the greatest value, so an end that asks for a mode gets it. */
	fec = MIN(a->capability.fec, b->capability.fec);
	return (struct training){ ml_best_speed(speeds), ml_best_width(widths),
				  fec == FEC_AUTO ? usual_fec(ml_best_speed(speeds)) : fec };
}

/* An XDR port shows NDR too, which is all that a manager without XDR can rate. */
static unsigned int shown_speeds(enum ml_speed speed)
{
	return speed == ML_XDR ? 1U << ML_XDR | 1U << ML_NDR : 1U << speed;
}

static unsigned int first_state(const struct fabric *fabric, const struct port *port)
{
	const struct node *node = port_node(port);

	/* No manager moves these through the states. */
	if (node_device(fabric, node)->ethernet ||
	    (port->number == 0 &&
	     !ml_get(ML_SPAN(switch_state(fabric, node)->info), SwitchInfo_EnhancedPort0)))
		return PortState_Active;
	return PortState_Init;
}

static void show_up(const struct fabric *fabric, struct port *port, const struct port *peer)
{
	const struct ml_bits active[] = { PortInfo_LinkWidthActive, PortInfo_LinkSpeedActive,
					  PortInfo_LinkSpeedExtActive,
					  PortInfo_LinkSpeedExtActive2 };

	ml_port_set_speeds(ML_SPAN(port->info), ML_ACTIVE, shown_speeds(port->speed));
	ml_port_set_widths(ML_SPAN(port->info), ML_ACTIVE, 1U << port->width);
	port_set(port, PortInfo_NeighborMTU,
		 MIN(port_get(port, PortInfo_MTUCap), port_get(peer, PortInfo_MTUCap)));
	port_set(port, PortInfo_OperationalVLs,
		 MIN(port_get(port, PortInfo_VLCap), port_get(peer, PortInfo_VLCap)));
	port_set(port, PortInfo_PortPhysicalState, PortPhysicalState_LinkUp);
	port_set(port, PortInfo_PortState, first_state(fabric, port));
	port_restore_overrides(fabric, port, active, ML_COUNT(active));
}

static void show_down(struct port *port)
{
	bool sleeps = port_get(port, PortInfo_LinkDownDefaultState) == LinkDownDefaultState_Sleep;
	uint64_t physical = port_get(port, PortInfo_PortPhysicalState);

	port_set(port, PortInfo_PortState, PortState_Down);
	if (physical < PortPhysicalState_Sleep || physical > PortPhysicalState_Disabled)
		port_set(port, PortInfo_PortPhysicalState,
			 sleeps ? PortPhysicalState_Sleep : PortPhysicalState_Polling);
	ml_port_set_speeds(ML_SPAN(port->info), ML_ACTIVE, 1U << ML_SDR);
	ml_port_set_widths(ML_SPAN(port->info), ML_ACTIVE,
			   1U << ml_best_width(port->capability.widths));
}

static void tell_manager(struct fabric *fabric, struct port *port)
{
	struct node *node = port_node(port);

	subnet_note_link(fabric, port);
	if (!node_is_switch(node) || port->number == 0)
		return;
	ml_set(ML_SPAN(switch_state(fabric, node)->info), SwitchInfo_PortStateChange, 1);
	trap_raise(fabric, end_port(port), TrapNumber_LinkStateChange, 0);
}

static void apply(struct fabric *fabric, struct port *port, const struct port *peer,
		  struct training training)
{
	bool changes = port_is_linked(port) || training.speed != ML_SPEEDS;

	if (port_is_linked(port))
		port->times_downed++;
	port->speed = training.speed;
	port->width = training.width;
	port->fec = (uint8_t)training.fec;
	if (port_is_linked(port))
		show_up(fabric, port, peer);
	else
		show_down(port);
	if (changes)
		tell_manager(fabric, port);
}

static void train(struct fabric *fabric, struct port *port)
{
	struct port *peer = far_end(fabric, port);
	struct training training = negotiate(port, peer);

	apply(fabric, port, peer, training);
	if (peer && peer != port)
		apply(fabric, peer, port, training);
}

/* The port keeps its counts of what it has received, which follow what its peer has sent. */
static void set_peer(struct fabric *fabric, struct port *port, const struct port *peer)
{
	uint64_t received = port_mads_received(fabric, port);
	struct data_count bias = port_data_received(fabric, port);
	struct data_count sent = port_data_sent(fabric, peer);
	struct port_data *data;

	port->peer = fabric_ref(fabric, peer);
	port->received_bias = received - (peer ? peer->mads_sent : 0);
	bias.packets -= sent.packets;
	bias.words -= sent.words;
	data = bias.packets || bias.words ? port_make_data(fabric, port)
					  : port_find_data(fabric, port);
	if (data)
		data->received_bias = bias;
}

static void retrain(struct fabric *fabric, struct port *port)
{
	if (!fabric->header->started_at)
		return;
	counters_settle(fabric, port);
	train(fabric, port);
}

/* Takes the cable of @port, unless it leads to @wanted, out of the port at its far end. */
static void release_old_peer(struct fabric *fabric, struct port *port, const struct port *wanted)
{
	struct port *old = port_peer(fabric, port);

	if (!old || old == wanted)
		return;
	counters_settle(fabric, port);
	set_peer(fabric, old, NULL);
	retrain(fabric, old);
}

static void attach(struct fabric *fabric, struct port *port, struct port *peer,
		   const struct link_change *change)
{
	release_old_peer(fabric, port, peer);
	if (port_peer(fabric, port) != peer)
		set_peer(fabric, port, peer);
	port->cable = change->cable;
	port->unplugged = change->unplugged;
}

void link_forget_change(struct fabric *fabric)
{
	__atomic_store_n(&fabric->header->link_change.port, 0, __ATOMIC_RELEASE);
}

/* May be cut off anywhere and run again. */
static void carry_out(struct fabric *fabric)
{
	struct link_change *change = &fabric->header->link_change;
	struct port *port = fabric_object(fabric, change->port);
	struct port *peer = fabric_at(fabric, change->peer);

	/* Traffic so far belongs to the old cables. */
	if (peer && port->peer != change->peer && fabric->header->started_at) {
		counters_settle(fabric, port);
		counters_settle(fabric, peer);
	}
	attach(fabric, port, peer, change);
	if (peer)
		attach(fabric, peer, port, change);
	retrain(fabric, port);
	link_forget_change(fabric);
}

static void note_change(struct fabric *fabric, struct port *port, const struct port *peer,
			struct ml_rates cable, bool unplugged)
{
	struct link_change *change = &fabric->header->link_change;

	change->peer = fabric_ref(fabric, peer);
	change->cable = cable;
	change->unplugged = unplugged;
	__atomic_store_n(&change->port, fabric_ref(fabric, port), __ATOMIC_RELEASE);
	/* A kill must find the note written before any part of the change. */
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
}

void link_will_retrain(struct fabric *fabric, struct port *port)
{
	note_change(fabric, port, port_peer(fabric, port), port->cable, port->unplugged);
}

void link_retrain(struct fabric *fabric, struct port *port)
{
	link_will_retrain(fabric, port);
	carry_out(fabric);
}

void link_connect(struct fabric *fabric, struct port *a, struct port *b, struct ml_rates cable)
{
	note_change(fabric, a, b, cable, false);
	carry_out(fabric);
}

void link_plug(struct fabric *fabric, struct port *port, bool plugged)
{
	if (port->unplugged != plugged && port_is_linked(port) == plugged)
		return;
	note_change(fabric, port, port_peer(fabric, port), port->cable, !plugged);
	carry_out(fabric);
}

void link_limit(struct fabric *fabric, struct port *port, struct ml_rates cable)
{
	note_change(fabric, port, port_peer(fabric, port), cable, port->unplugged);
	carry_out(fabric);
}

void link_repair(struct fabric *fabric)
{
	struct port *port = fabric_at(fabric, fabric->header->link_change.port);
	struct port *peer = fabric_at(fabric, fabric->header->link_change.peer);

	if (!port)
		return;
	carry_out(fabric);
	/* The dead holder's traps died with it. */
	tell_manager(fabric, port);
	if (peer)
		tell_manager(fabric, peer);
}

static bool advance(struct fabric *fabric, struct port *port, unsigned int state)
{
	const struct port *peer = port_peer(fabric, port);
	uint64_t now = port_get(port, PortInfo_PortState);

	if (now == state)
		return true;
	if (now != state - 1)
		return false;
	if (state == PortState_Active && peer &&
	    port_get(peer, PortInfo_PortState) < PortState_Armed)
		return false;
	counters_settle(fabric, port);
	port_set(port, PortInfo_PortState, state);
	return true;
}

bool link_request_state(struct fabric *fabric, struct port *port, unsigned int state,
			unsigned int physical_state)
{
	bool legal = true;

	if (state == PortState_Init || state > PortState_Active ||
	    physical_state > PortPhysicalState_Disabled ||
	    (physical_state && state > PortState_Down))
		return false;

	if (state > PortState_Down) {
		legal = advance(fabric, port, state);
	} else if (state == PortState_Down || physical_state) {
		link_will_retrain(fabric, port);
		/* Port 0 has no physical link to put to sleep or disable. */
		if (physical_state && port->number)
			port_set(port, PortInfo_PortPhysicalState, physical_state);
		link_retrain(fabric, port);
	}
	return legal;
}

void link_train_all(struct fabric *fabric)
{
	for_each_node(node, fabric) {
		for_each_port(port, node) {
			if (port->peer < fabric_ref(fabric, port))
				train(fabric, port);
		}
	}
}
