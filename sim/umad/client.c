// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/umad/client.h"

#include <sys/stat.h>

#include "sim/fabric/sys.h"

/*
 * The bytes of an inbox that are locked. With two, a process that stops while it clears a slot
 * does not make the agents of the last owner look alive.
 */
enum inbox_lock {
	LOCK_SLOT, /* nobody else may change the slot */
	LOCK_OPEN, /* the slot describes an open file */
};

static void set_add(struct slot_set *set, uint32_t slot)
{
	__atomic_or_fetch(&set->words[slot / 64], UINT64_C(1) << slot % 64, __ATOMIC_SEQ_CST);
}

static void set_remove(struct slot_set *set, uint32_t slot)
{
	__atomic_and_fetch(&set->words[slot / 64], ~(UINT64_C(1) << slot % 64), __ATOMIC_SEQ_CST);
}

/* The first slot from @slot on that is a @member of @set, or is not. @end if there is none. */
static uint32_t set_find(const struct slot_set *set, bool member, uint32_t slot, uint32_t end)
{
	while (slot < end) {
		uint64_t word = __atomic_load_n(&set->words[slot / 64], __ATOMIC_SEQ_CST);
		uint64_t rest = (member ? word : ~word) >> slot % 64;

		if (rest)
			return slot + (uint32_t)__builtin_ctzll(rest);
		slot += 64 - slot % 64;
	}
	return end;
}

struct client *client_at(const struct fabric *fabric, uint32_t slot)
{
	const struct client_table *table = client_table(fabric);

	return table && slot < MAX_CLIENTS ? fabric_at(fabric, table->clients[slot]) : NULL;
}

static struct client *next_in(const struct fabric *fabric, const struct slot_set *set,
			      const struct client *previous)
{
	uint32_t end = __atomic_load_n(&client_table(fabric)->slot_count, __ATOMIC_SEQ_CST);
	uint32_t slot = set_find(set, true, previous ? client_slot(previous) + 1 : 0, end);

	return slot < end ? client_at(fabric, slot) : NULL;
}

static struct client *next_open(const struct fabric *fabric, const struct client *previous)
{
	const struct client_table *table = client_table(fabric);

	return table ? next_in(fabric, &table->open, previous) : NULL;
}

struct client *client_next_server(const struct fabric *fabric, const struct client *previous)
{
	const struct client_table *table = client_table(fabric);

	return table ? next_in(fabric, &table->servers, previous) : NULL;
}

void client_mark_server(const struct fabric *fabric, const struct client *client)
{
	set_add(&client_table(fabric)->servers, client_slot(client));
}

bool client_is_open(const struct fabric *fabric, const struct client *client)
{
	int fd = inbox_open(fabric, &client->inbox, O_CLOEXEC);
	bool is_open = fd >= 0 && sys_test_byte(fd, LOCK_OPEN) > 0;

	sys_close(fd);
	return is_open;
}

/* Returns the inbox with LOCK_SLOT taken. Fails with EAGAIN if the slot is somebody else's. */
static int lock_slot(const struct fabric *fabric, const struct client *client, int flags)
{
	int fd = inbox_open(fabric, &client->inbox, flags);
	struct stat status;

	if (fd < 0)
		return fail_with(errno == ENOENT ? EAGAIN : errno);
	/* A lock on an inbox that was removed meanwhile excludes nobody. */
	if (sys_lock_byte(fd, LOCK_SLOT) == 0 && syscall(SYS_fstat, fd, &status) == 0 &&
	    status.st_nlink)
		return fd;
	sys_close(fd);
	return fail_with(EAGAIN);
}

static void clear_slot(const struct fabric *fabric, struct client *client)
{
	set_remove(&client_table(fabric)->servers, client_slot(client));
	memset(client->agents, 0, sizeof(client->agents));
	client->is_fuzzers = false;
	inbox_clear(fabric, &client->inbox);
}

void client_remove_if_closed(const struct fabric *fabric, struct client *client)
{
	/* The path of an ended fabric may be another fabric's. */
	int fd = fabric->header->ended ? -1 : lock_slot(fabric, client, O_CLOEXEC);
	char path[PATH_MAX];

	if (fd < 0)
		return;
	clear_slot(fabric, client);
	set_remove(&client_table(fabric)->open, client_slot(client));
	if (client_slot(client) >= KEPT_INBOXES) {
		inbox_path(fabric, &client->inbox, path);
		sys_unlink(path);
	}
	sys_close(fd);
}

/* The next search waits for a quarter more clients, so an open costs little on average. */
static void remove_dead_clients(const struct fabric *fabric)
{
	struct client_table *table = client_table(fabric);
	struct client *client = NULL;
	uint32_t left = 0;

	while ((client = next_open(fabric, client)))
		client_remove_if_closed(fabric, client);
	while ((client = next_open(fabric, client)))
		left++;
	left += left / 4 + 1;
	table->sweep_at = left < MAX_CLIENTS ? left : MAX_CLIENTS;
}

static struct client *allocate_slot(struct fabric *fabric, uint32_t slot)
{
	struct client_table *table = client_table(fabric);
	uint32_t count = table->slot_count;
	struct client *client = fabric_alloc_once(fabric, &table->clients[slot], sizeof(*client));

	if (!client)
		return NULL;
	client->inbox.store.slot = slot;
	while (count <= slot &&
	       !__atomic_compare_exchange_n(&table->slot_count, &count, slot + 1, false,
					    __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
		;
	return client;
}

/* Returns the inbox. Fails with EAGAIN if the slot is somebody else's. */
static int claim_slot(struct fabric *fabric, uint32_t slot, const struct port *port, int flags)
{
	struct client *client = allocate_slot(fabric, slot);
	char path[PATH_MAX];
	int fd;

	if (!client)
		return -1;
	inbox_path(fabric, &client->inbox, path);
	if (syscall(SYS_mknodat, AT_FDCWD, path, S_IFIFO | 0600, 0) && errno != EEXIST)
		return -1;
	fd = lock_slot(fabric, client, flags);
	if (fd < 0)
		return -1;
	clear_slot(fabric, client);
	client->port = fabric_ref(fabric, port);
	set_add(&client_table(fabric)->open, slot);
	if (sys_lock_byte(fd, LOCK_OPEN) == 0)
		return fd;
	sys_close(fd);
	return -1;
}

struct client *client_claim(struct fabric *fabric, const struct port *port, int flags,
			    int *inbox_fd)
{
	struct client_table *table =
		fabric_alloc_once(fabric, &fabric->header->clients, sizeof(*table));
	uint32_t slot = 0;

	if (!table)
		return NULL;
	if (set_find(&table->open, false, 0, MAX_CLIENTS) >= table->sweep_at)
		remove_dead_clients(fabric);
	while ((slot = set_find(&table->open, false, slot, MAX_CLIENTS)) < MAX_CLIENTS) {
		*inbox_fd = claim_slot(fabric, slot, port, flags);
		if (*inbox_fd >= 0)
			return client_at(fabric, slot);
		if (errno != EAGAIN)
			return NULL;
		slot++;
	}
	errno = EMFILE;
	return NULL;
}

void clients_wake_all(struct fabric *fabric)
{
	struct client *client = NULL;

	while ((client = next_open(fabric, client)))
		inbox_wake(fabric, &client->inbox);
}
