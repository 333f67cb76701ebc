/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Faults that a user injects. They act on requests, so each is met once in an exchange. */
#ifndef MADLAB_SIM_UMAD_FAULT_H
#define MADLAB_SIM_UMAD_FAULT_H

#include "sim/umad/packet.h"

/* A change that `ctl fault` asks for. Zero is "not so". */
struct fault_effects {
	double drop, duplicate; /* chances */
	uint64_t delay;
	uint64_t flap_period;
	uint16_t status;
	double status_chance;
};

enum fault_routing {
	FAULT_ANY_MAD,
	FAULT_LID_ROUTED_SMPS,
	FAULT_DIRECTED_SMPS,
};

struct fault_scope {
	struct node *node;
	struct port *port;		   /* NULL for the whole node */
	const struct ml_layout *attribute; /* NULL for any */
	enum fault_routing routing;
};

/* Those that change a fault need the fabric's lock. */

/* Replaces the effects that @scope had before. False if the fabric has no room. */
bool fault_set(struct fabric *fabric, const struct fault_scope *scope,
	       const struct fault_effects *effects);

/* The effects that @scope has now. */
struct fault_effects fault_get(const struct fabric *fabric, const struct fault_scope *scope);

/* Limits a link until fault_clear(). False if the fabric has no room. */
bool fault_degrade(struct fabric *fabric, struct port *port, struct ml_rates limit);

/* Ends the faults of @scope and of all that lies within it. */
void fault_clear(struct fabric *fabric, const struct fault_scope *scope);

/* These note delays, copies and statuses in the packet, and return false if it is dropped. */
bool faults_on_port(struct fabric *fabric, const struct port *port, struct packet *packet);
bool faults_on_link(struct fabric *fabric, const struct port *exit, struct packet *packet);
bool faults_on_arrival(struct fabric *fabric, struct packet *packet);

/* Plays the flaps that are due, unless another client holds the lock. */
void faults_play_flaps(struct fabric *fabric);

#endif
