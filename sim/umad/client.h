/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * Every open umad file is a client that other processes can find and post to. Its inbox is a FIFO
 * in the fabric's directory, and a lock on that FIFO, which dies with its owner, says that it
 * lives.
 */
#ifndef MADLAB_SIM_UMAD_CLIENT_H
#define MADLAB_SIM_UMAD_CLIENT_H

#include "sim/umad/packet.h"

#define MAX_CLIENTS 16384
#define MAX_AGENTS 32
#define METHOD_WORDS 2

struct agent {
	uint64_t methods[METHOD_WORDS]; /* the requests that it takes */
	uint32_t oui;
	uint8_t mgmt_class, class_version;
	uint8_t qp;
	bool registered;
	bool kernel_rmpp;
};

struct client {
	ref_t port;
	uint32_t slot;
	uint32_t
		posted; /* counts up after each post, so the owner can look without a system call */
	uint32_t first_spill, next_spill;
	uint8_t generation; /* tells this owner of the slot from the last */
	struct agent agents[MAX_AGENTS];
};

/* What a FIFO carries. Bytes beyond one MAD wait in a spill file. */
struct letter {
	struct envelope envelope;
	uint32_t size; /* 0 only wakes the reader */
	uint32_t spill;
	uint8_t mad[ML_MAD_SIZE];
};

/* Takes a free slot, and stores its inbox in *@inbox_fd. NULL, with errno, on failure. */
struct client *client_claim(struct fabric *fabric, const struct port *port, int flags,
			    int *inbox_fd);
struct client *client_at(const struct fabric *fabric, uint32_t slot);

/* Returns the agent's id, or -1 with errno. */
int client_register(struct fabric *fabric, struct client *client, const struct agent *agent);

/* The upper half of the TIDs that an agent sends. */
#define AGENT_ID_BITS 5
#define CLIENT_SLOT_BITS 14
static inline uint32_t agent_tid(const struct client *client, unsigned int id)
{
	return ((uint32_t)client->generation << CLIENT_SLOT_BITS | client->slot) << AGENT_ID_BITS |
	       id;
}

/*
 * The client that a packet which has arrived is for, with the agent noted in the envelope. NULL if
 * nobody claims it. @self, which may be NULL, is known to live.
 */
struct client *client_find(const struct fabric *fabric, struct packet *packet, struct client *self);

/* Never blocks: a full inbox drops the packet and counts it. */
void client_post(struct fabric *fabric, struct client *client, const struct packet *packet);
void clients_wake_all(struct fabric *fabric);

/* Fills in a letter for @client. False if a long message found no room. */
bool letter_write(const struct fabric *fabric, struct client *client, struct letter *letter,
		  const struct envelope *envelope, struct ml_span mad);

#endif
