/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Carries a packet across links and switches, by LID, by directed route, or by both. */
#ifndef MADLAB_SIM_UMAD_WIRE_H
#define MADLAB_SIM_UMAD_WIRE_H

#include "sim/umad/packet.h"

/* Does what a sender does to a directed SMP. False if the kernel would refuse to send it. */
bool wire_depart(struct packet *packet);

/* Sets the arrival port, and counts the packet on each link. False if it is lost. */
bool wire_carry(struct fabric *fabric, struct packet *packet);

/* Where a packet for QP1 would arrive, or NULL. Sends nothing. */
struct port *wire_destination(struct fabric *fabric, struct packet *packet);

/* The packets of one message of a verbs program, or those that answer it. */
struct burst {
	struct data_count size;
	uint64_t ready_at; /* when the sender had it, by fabric_now() */
	bool is_response;  /* meets no fault */

	/* These are added to on the way. */
	uint64_t sent_at; /* when the busiest link has carried it */
	uint64_t delay;	  /* that faults add to that */
};

/* Counts the burst on each link, and keeps the link busy for it. Returns the end port, or NULL. */
struct port *wire_carry_burst(struct fabric *fabric, struct port *from, uint16_t dlid,
			      struct burst *burst);

/* The same between Ethernet ports, which reach each other whatever they are cabled to. */
bool wire_carry_ethernet(struct fabric *fabric, struct port *from, struct port *to,
			 struct burst *burst);

#endif
