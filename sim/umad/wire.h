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

#endif
