/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * Every open umad file is a client, which has a slot in a table where other processes find it.
 * The table needs no mutex: a slot is owned through file locks on its inbox, which end when the
 * last descriptor closes, however that happens.
 */
#ifndef MADLAB_SIM_UMAD_CLIENT_H
#define MADLAB_SIM_UMAD_CLIENT_H

#include "sim/umad/inbox.h"

#define MAX_CLIENTS 16384

/* The first slots keep their FIFOs, since making one is a sixth of what a short client costs. */
#define KEPT_INBOXES 4
#define MAX_AGENTS 32
#define METHOD_WORDS 2

enum agent_state {
	AGENT_FREE,
	AGENT_REGISTERING,
	AGENT_REGISTERED,
};

struct agent {
	uint64_t methods[METHOD_WORDS]; /* the requests that it takes */
	uint32_t hi_tid;		/* the upper half of the TIDs of its requests */
	uint32_t oui;
	uint8_t mgmt_class, class_version;
	uint8_t qp;
	uint8_t state;
	bool has_rmpp_version;
	bool kernel_rmpp;
};

struct client {
	ref_t port;
	uint32_t last_serial; /* in a hi_tid; it outlasts the slot's owners */
	bool is_fuzzers;      /* its replies are not for tamper_reply() */
	struct inbox inbox;
	struct agent agents[MAX_AGENTS];
};

struct slot_set {
	uint64_t words[MAX_CLIENTS / 64];
};

/* What header->clients refers to. */
struct client_table {
	uint32_t slot_count; /* above every slot that was ever used */
	uint32_t sweep_at;   /* the lowest free slot that calls for a search for dead clients */
	struct slot_set open;
	struct slot_set servers; /* those that have registered a method or an OUI */
	ref_t clients[MAX_CLIENTS];
};

/* NULL until the first client is there. */
ML_INLINE struct client_table *client_table(const struct fabric *fabric)
{
	return fabric_at(fabric, __atomic_load_n(&fabric->header->clients, __ATOMIC_ACQUIRE));
}

ML_INLINE uint32_t client_slot(const struct client *client)
{
	return client->inbox.store.slot;
}

ML_INLINE enum agent_state agent_state(const struct agent *agent)
{
	return __atomic_load_n(&agent->state, __ATOMIC_SEQ_CST);
}

/* Takes the lowest free slot, and stores its inbox in *@inbox_fd. NULL, with errno, on failure. */
struct client *client_claim(struct fabric *fabric, const struct port *port, int flags,
			    int *inbox_fd);

/* NULL if the slot was never used. */
struct client *client_at(const struct fabric *fabric, uint32_t slot);

void client_mark_server(const struct fabric *fabric, const struct client *client);

/* The server in the next slot after that of @previous, which is NULL for the first. */
struct client *client_next_server(const struct fabric *fabric, const struct client *previous);

/* Whether some process has the file open. Costs system calls. */
bool client_is_open(const struct fabric *fabric, const struct client *client);

/* Frees the slot and removes its files, unless some process has the file open. */
void client_remove_if_closed(const struct fabric *fabric, struct client *client);

void clients_wake_all(struct fabric *fabric);

#endif
