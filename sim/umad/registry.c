// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/umad/registry.h"

#include <time.h>

#include "sim/fabric/sys.h"

/* A hi_tid has 24 bits, like the kernel's: the client's slot, then a serial number above 0. */
#define SERIAL_BITS 10
#define LAST_SERIAL ((1U << SERIAL_BITS) - 1)

#define MAX_OUIS_PER_CLASS 8
#define REGISTRATION_TRIES 8
#define BACK_OFF_NS 50000

/* The kernel's own connection manager. */
static const struct agent ib_cm = {
	.methods = { 1 << Method_Send },
	.mgmt_class = CLASS_CM,
	.class_version = VERSION_CM,
};

static bool same_class(const struct agent *a, const struct agent *b)
{
	return a->mgmt_class == b->mgmt_class && a->class_version == b->class_version;
}

static bool share_a_method(const struct agent *a, const struct agent *b)
{
	return same_class(a, b) && a->oui == b->oui &&
	       ((a->methods[0] & b->methods[0]) || (a->methods[1] & b->methods[1]));
}

/* Clears a dead client away, so that it is looked at only once. */
static bool check_open(const struct fabric *fabric, struct client *client,
		       const struct client *self)
{
	if (client == self || client_is_open(fabric, client))
		return true;
	client_remove_if_closed(fabric, client);
	return false;
}

/* The first open client on @port with another agent in @state that takes a method of @wanted. */
static struct client *find_by_method(const struct fabric *fabric, const struct client *self,
				     ref_t port, const struct agent *wanted, enum agent_state state,
				     uint8_t *id)
{
	struct client *client = NULL;

	while ((client = client_next_server(fabric, client))) {
		for (*id = 0; client->port == port && *id < MAX_AGENTS; ++*id) {
			const struct agent *agent = &client->agents[*id];

			if (agent != wanted && agent_state(agent) == state &&
			    share_a_method(agent, wanted) && check_open(fabric, client, self))
				return client;
		}
	}
	return NULL;
}

static bool has_rival(const struct fabric *fabric, const struct client *self,
		      const struct agent *agent, enum agent_state state)
{
	uint8_t id;

	return find_by_method(fabric, self, self->port, agent, state, &id);
}

static bool has_room_for_oui(const struct fabric *fabric, const struct client *self,
			     const struct agent *wanted)
{
	uint32_t ouis[MAX_OUIS_PER_CLASS] = { wanted->oui };
	struct client *client = NULL;
	size_t count = 1;

	while ((client = client_next_server(fabric, client))) {
		for (size_t id = 0; client->port == self->port && id < MAX_AGENTS; id++) {
			const struct agent *agent = &client->agents[id];
			size_t seen = 0;

			if (agent_state(agent) != AGENT_REGISTERED || !same_class(agent, wanted))
				continue;
			while (seen < count && ouis[seen] != agent->oui)
				seen++;
			if (seen < count || !check_open(fabric, client, self))
				continue;
			if (count == MAX_OUIS_PER_CLASS)
				return false;
			ouis[count++] = agent->oui;
		}
	}
	return true;
}

/*
 * Takes no lock, so that a stopped process cannot hold up others. An agent is shown before it
 * looks for rivals: of two that register at once, at least one sees the other, and tries again.
 */
static bool claim_methods(const struct fabric *fabric, const struct client *client,
			  struct agent *agent)
{
	const struct timespec pause = { .tv_nsec = BACK_OFF_NS * (1L + client_slot(client) % 61) };

	for (int tries = 0; tries < REGISTRATION_TRIES; tries++) {
		__atomic_store_n(&agent->state, AGENT_REGISTERING, __ATOMIC_SEQ_CST);
		if (!has_rival(fabric, client, agent, AGENT_REGISTERING))
			return !has_rival(fabric, client, agent, AGENT_REGISTERED);
		__atomic_store_n(&agent->state, AGENT_FREE, __ATOMIC_SEQ_CST);
		syscall(SYS_clock_nanosleep, CLOCK_MONOTONIC, 0, &pause, NULL);
	}
	return false;
}

/* MAX_AGENTS if the client has none. */
ML_INLINE uint8_t find_by_hi_tid(const struct client *client, uint32_t hi_tid)
{
	uint8_t id = 0;

	while (id < MAX_AGENTS && (client->agents[id].hi_tid != hi_tid ||
				   agent_state(&client->agents[id]) != AGENT_REGISTERED))
		id++;
	return id;
}

static uint32_t new_hi_tid(struct client *client)
{
	uint32_t hi_tid;

	do {
		client->last_serial = client->last_serial % LAST_SERIAL + 1;
		hi_tid = client_slot(client) << SERIAL_BITS | client->last_serial;
	} while (find_by_hi_tid(client, hi_tid) != MAX_AGENTS);
	return hi_tid;
}

int registry_add(struct fabric *fabric, struct client *client, unsigned int id,
		 const struct agent *agent)
{
	struct agent *added = &client->agents[id];

	if (share_a_method(agent, &ib_cm))
		return fail_with(EINVAL);
	if (agent->oui && !has_room_for_oui(fabric, client, agent))
		return fail_with(ENOMEM);
	*added = *agent;
	added->hi_tid = new_hi_tid(client);
	if (agent->oui || agent_takes_requests(agent))
		client_mark_server(fabric, client);
	if (agent_takes_requests(agent) && !claim_methods(fabric, client, added)) {
		registry_remove(client, id);
		return fail_with(EINVAL);
	}
	__atomic_store_n(&added->state, AGENT_REGISTERED, __ATOMIC_SEQ_CST);
	return 0;
}

void registry_remove(struct client *client, unsigned int id)
{
	__atomic_store_n(&client->agents[id].state, AGENT_FREE, __ATOMIC_SEQ_CST);
}

static __attribute__((noinline)) struct client *
find_server(const struct fabric *fabric, struct packet *packet, const struct client *self)
{
	uint64_t method = ml_get(packet->mad, MAD_Method);
	struct agent wanted = { .mgmt_class = (uint8_t)ml_get(packet->mad, MAD_MgmtClass),
				.class_version = (uint8_t)ml_get(packet->mad, MAD_ClassVersion) };
	ref_t port = fabric_ref(fabric, end_port(packet->arrival));
	struct client *client;

	wanted.methods[method / 64 % METHOD_WORDS] = UINT64_C(1) << method % 64;
	if (class_has_oui(wanted.mgmt_class))
		wanted.oui = (uint32_t)ml_get(packet->mad, Vendor_OUI);
	client =
		find_by_method(fabric, self, port, &wanted, AGENT_REGISTERED, &packet->wc.agent_id);
	if (client)
		packet->wc.hi_tid = client->agents[packet->wc.agent_id].hi_tid;
	return client;
}

struct client *registry_find(const struct fabric *fabric, struct packet *packet,
			     struct client *self)
{
	struct mad_wc *wc = &packet->wc;
	uint32_t hi_tid = (uint32_t)(wc->key.tid >> 32), slot = hi_tid >> SERIAL_BITS;
	struct client *client;

	if (!wc->key.is_response)
		return find_server(fabric, packet, self);
	client = self && client_slot(self) == slot ? self : client_at(fabric, slot);
	if (!client || client->port != fabric_ref(fabric, end_port(packet->arrival)))
		return NULL;
	wc->hi_tid = hi_tid;
	wc->agent_id = find_by_hi_tid(client, hi_tid);
	return wc->agent_id < MAX_AGENTS ? client : NULL;
}
