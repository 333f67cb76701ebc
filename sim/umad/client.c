// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/umad/client.h"

#include <sys/stat.h>

#include "sim/fabric/lock.h"
#include "sim/fabric/sys.h"
#include "sim/umad/spill.h"

#define GENERATIONS 31
#define SLOTS_PER_CHUNK 128
/* Each look at a slot costs system calls, so an open looks at a few and leaves the rest for later.
 */
#define SLOTS_TO_TRY 4
#define MAX_OUIS_PER_CLASS 8

/* The slots lie in chunks, so that a fabric with few clients stays small. */
struct client *client_at(const struct fabric *fabric, uint32_t slot)
{
	const ref_t *chunks, *chunk;

	if (slot >= __atomic_load_n(&fabric->header->client_count, __ATOMIC_ACQUIRE))
		return NULL;
	chunks = fabric_at(fabric, fabric->header->clients);
	chunk = fabric_at(fabric, chunks[slot / SLOTS_PER_CHUNK]);
	return fabric_at(fabric, chunk[slot % SLOTS_PER_CHUNK]);
}

static void *allocate_once(struct fabric *fabric, ref_t *ref, size_t size)
{
	if (!*ref)
		*ref = fabric_ref(fabric, fabric_alloc(fabric, size));
	return fabric_at(fabric, *ref);
}

static struct client *add_slot(struct fabric *fabric)
{
	struct fabric_header *header = fabric->header;
	uint32_t slot = header->client_count;
	struct client *client = NULL;
	ref_t *chunks, *chunk = NULL;
	char path[PATH_MAX];

	errno = EMFILE;
	if (slot == MAX_CLIENTS)
		return NULL;
	chunks = allocate_once(fabric, &header->clients,
			       MAX_CLIENTS / SLOTS_PER_CHUNK * sizeof(ref_t));
	if (chunks)
		chunk = allocate_once(fabric, &chunks[slot / SLOTS_PER_CHUNK],
				      SLOTS_PER_CHUNK * sizeof(ref_t));
	if (chunk)
		client = allocate_once(fabric, &chunk[slot % SLOTS_PER_CHUNK], sizeof(*client));
	fabric_path(fabric, path, "inbox", slot);
	if (!client || (syscall(SYS_mknodat, AT_FDCWD, path, S_IFIFO | 0600, 0) && errno != EEXIST))
		return NULL;
	client->slot = slot;
	__atomic_store_n(&header->client_count, slot + 1, __ATOMIC_RELEASE);
	return client;
}

/* Opened for reading too, so that a write can never raise SIGPIPE. */
static int open_inbox(const struct fabric *fabric, const struct client *client, int flags)
{
	char path[PATH_MAX];

	fabric_path(fabric, path, "inbox", client->slot);
	return sys_open(path, O_RDWR | O_NONBLOCK | flags);
}

static int hold_inbox(const struct fabric *fabric, const struct client *client, int flags)
{
	int fd = client ? open_inbox(fabric, client, flags) : -1;

	if (fd < 0 || sys_hold(fd, false) == 0)
		return fd;
	sys_close(fd);
	return -1;
}

static bool is_alive(const struct fabric *fabric, const struct client *client)
{
	int fd = open_inbox(fabric, client, O_CLOEXEC);
	bool alive = fd >= 0 && sys_is_held(fd);

	sys_close(fd);
	return alive;
}

struct client *client_claim(struct fabric *fabric, const struct port *port, int flags,
			    int *inbox_fd)
{
	struct fabric_header *header = fabric->header;
	struct client *client = NULL;
	uint32_t count;
	int fd = -1;

	fabric_lock(fabric);
	count = header->client_count;
	for (uint32_t tried = 0;
	     fd < 0 && tried < count && (tried < SLOTS_TO_TRY || count == MAX_CLIENTS); tried++) {
		client = client_at(fabric, header->client_cursor++ % count);
		fd = hold_inbox(fabric, client, flags);
	}
	while (fd < 0 && (client = add_slot(fabric))) {
		fd = hold_inbox(fabric, client, flags);
		if (fd < 0 && errno != EAGAIN)
			break;
	}
	if (fd >= 0) {
		memset(client->agents, 0, sizeof(client->agents));
		client->generation = client->generation % GENERATIONS + 1;
		client->port = fabric_ref(fabric, port);
		spill_remove_all(fabric, client);
	}
	fabric_unlock(fabric);
	*inbox_fd = fd;
	return fd < 0 ? NULL : client;
}

static bool takes_requests(const struct agent *agent)
{
	return agent->registered && (agent->methods[0] || agent->methods[1]);
}

static bool same_class(const struct agent *a, const struct agent *b)
{
	return takes_requests(a) && a->mgmt_class == b->mgmt_class &&
	       a->class_version == b->class_version;
}

static bool shares_a_method(const struct agent *a, const struct agent *b)
{
	return same_class(a, b) && a->oui == b->oui &&
	       ((a->methods[0] & b->methods[0]) || (a->methods[1] & b->methods[1]));
}

/* The first live client on @port with an agent that takes a method of @wanted. */
static struct client *find_taker(const struct fabric *fabric, ref_t port,
				 const struct agent *wanted, const struct client *self, uint8_t *id)
{
	struct client *client;

	for (uint32_t slot = 0; (client = client_at(fabric, slot)); slot++) {
		for (*id = 0; client->port == port && *id < MAX_AGENTS; ++*id) {
			if (shares_a_method(&client->agents[*id], wanted) &&
			    (client == self || is_alive(fabric, client)))
				return client;
		}
	}
	return NULL;
}

static bool has_room_for_oui(const struct fabric *fabric, const struct client *self,
			     const struct agent *wanted)
{
	uint32_t ouis[MAX_OUIS_PER_CLASS + 1] = { wanted->oui };
	const struct client *client;
	size_t count = 1;

	for (uint32_t slot = 0; (client = client_at(fabric, slot)); slot++) {
		for (size_t id = 0; client->port == self->port && id < MAX_AGENTS; id++) {
			const struct agent *agent = &client->agents[id];
			size_t seen = 0;

			while (seen < count && ouis[seen] != agent->oui)
				seen++;
			if (seen < count || !same_class(agent, wanted) || !is_alive(fabric, client))
				continue;
			if (count == MAX_OUIS_PER_CLASS)
				return false;
			ouis[count++] = agent->oui;
		}
	}
	return true;
}

static int add_agent(struct fabric *fabric, struct client *client, const struct agent *agent)
{
	uint8_t id = 0, other;

	while (id < MAX_AGENTS && client->agents[id].registered)
		id++;
	if (id == MAX_AGENTS)
		return fail_with(ENOMEM);
	if (takes_requests(agent) && (find_taker(fabric, client->port, agent, client, &other) ||
				      (agent->oui && !has_room_for_oui(fabric, client, agent))))
		return fail_with(EINVAL);
	client->agents[id] = *agent;
	return id;
}

int client_register(struct fabric *fabric, struct client *client, const struct agent *agent)
{
	int id;

	fabric_lock(fabric);
	id = add_agent(fabric, client, agent);
	fabric_unlock(fabric);
	return id;
}

static struct client *find_by_method(const struct fabric *fabric, struct packet *packet,
				     const struct client *self)
{
	uint64_t method = ml_get(packet->mad, MAD_Method);
	struct agent wanted = { .mgmt_class = (uint8_t)ml_get(packet->mad, MAD_MgmtClass),
				.class_version = (uint8_t)ml_get(packet->mad, MAD_ClassVersion) };

	wanted.methods[method / 64 % METHOD_WORDS] = UINT64_C(1) << method % 64;
	if (class_has_oui(wanted.mgmt_class))
		wanted.oui = (uint32_t)ml_get(packet->mad, Vendor_OUI);
	return find_taker(fabric, fabric_ref(fabric, end_port(packet->arrival)), &wanted, self,
			  &packet->envelope.agent);
}

struct client *client_find(const struct fabric *fabric, struct packet *packet, struct client *self)
{
	struct envelope *envelope = &packet->envelope;
	uint32_t tid = (uint32_t)(envelope->key.tid >> 32);
	uint32_t slot = (tid >> AGENT_ID_BITS) % MAX_CLIENTS;
	struct client *client;

	if (envelope->key.is_response) {
		envelope->agent = tid % MAX_AGENTS;
		client = self && self->slot == slot ? self : client_at(fabric, slot);
		if (!client || agent_tid(client, envelope->agent) != tid ||
		    client->port != fabric_ref(fabric, end_port(packet->arrival)))
			return NULL;
	} else {
		client = find_by_method(fabric, packet, self);
	}
	if (client)
		envelope->generation = client->generation;
	return client;
}

bool letter_write(const struct fabric *fabric, struct client *client, struct letter *letter,
		  const struct envelope *envelope, struct ml_span mad)
{
	letter->envelope = *envelope;
	letter->size = (uint32_t)mad.size;
	letter->spill = 0;
	if (mad.size == ML_MAD_SIZE) {
		memcpy(letter->mad, mad.data, ML_MAD_SIZE);
		return true;
	}
	memset(letter->mad, 0, ML_MAD_SIZE);
	ml_copy(ML_SPAN(letter->mad), mad);
	if (mad.size > ML_MAD_SIZE)
		letter->spill = spill_create(fabric, client, mad);
	return mad.size < ML_MAD_SIZE || letter->spill;
}

/* A letter is shorter than PIPE_BUF, so it arrives whole or not at all. */
static bool post(const struct fabric *fabric, struct client *client, const struct letter *letter)
{
	int fd = open_inbox(fabric, client, O_CLOEXEC);
	bool posted = fd >= 0 && sys_write(fd, letter, sizeof(*letter)) == sizeof(*letter);

	sys_close(fd);
	__atomic_add_fetch(&client->posted, 1, __ATOMIC_RELEASE);
	return posted;
}

void client_post(struct fabric *fabric, struct client *client, const struct packet *packet)
{
	struct letter letter = { 0 };

	if (letter_write(fabric, client, &letter, &packet->envelope, packet->mad) &&
	    post(fabric, client, &letter))
		return;
	if (letter.spill)
		spill_remove(fabric, client, letter.spill);
	__atomic_add_fetch(&fabric->header->dropped, 1, __ATOMIC_RELAXED);
}

void clients_wake_all(struct fabric *fabric)
{
	const struct letter empty = { 0 };
	struct client *client;

	for (uint32_t slot = 0; (client = client_at(fabric, slot)); slot++)
		post(fabric, client, &empty);
}
