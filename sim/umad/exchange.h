/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Sends a packet, and each answer that a device gives on the spot, until one reaches a program. */
#ifndef MADLAB_SIM_UMAD_EXCHANGE_H
#define MADLAB_SIM_UMAD_EXCHANGE_H

#include "sim/umad/client.h"

enum outcome {
	LOST,	   /* or consumed by a device */
	POSTED,	   /* to the inbox of another client */
	RETURNED,  /* the packet now holds what arrived for the sender's own file */
	UNCLAIMED, /* an SMP of no hops that nobody wants, for which nothing ever comes back */
	REFUSED,   /* its directed route is not one that the kernel would send */
};

/* @self is the sender, or NULL for a device. The caller frees the packet's allocation. */
enum outcome exchange(struct fabric *fabric, struct packet *packet, struct client *self);

/* Whether the receiver of an RMPP message leaves RMPP to its kernel, and so needs no segments. */
bool exchange_takes_whole(struct fabric *fabric, struct packet *packet, struct client *self);

#endif
