// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/umad/spill.h"

#include "sim/fabric/sys.h"

static void spill_path(const struct fabric *fabric, const struct client *client, uint32_t spill,
		       char path[PATH_MAX])
{
	fabric_path(fabric, path, "message", (uint64_t)spill * MAX_CLIENTS + client->slot);
}

static int spill_open(const struct fabric *fabric, const struct client *client, uint32_t spill,
		      int flags)
{
	char path[PATH_MAX];

	spill_path(fabric, client, spill, path);
	return sys_open(path, flags | O_CLOEXEC);
}

static bool write_and_close(int fd, struct ml_span bytes)
{
	bool written = fd >= 0 && sys_write_all(fd, bytes.data, bytes.size) == 0;

	sys_close(fd);
	return written;
}

uint32_t spill_create(const struct fabric *fabric, struct client *client, struct ml_span bytes)
{
	uint32_t spill = __atomic_add_fetch(&client->next_spill, 1, __ATOMIC_RELAXED);

	if (write_and_close(spill_open(fabric, client, spill, O_WRONLY | O_CREAT | O_TRUNC), bytes))
		return spill;
	spill_remove(fabric, client, spill);
	return 0;
}

bool spill_append(const struct fabric *fabric, const struct client *client, uint32_t spill,
		  struct ml_span bytes)
{
	return write_and_close(spill_open(fabric, client, spill, O_WRONLY | O_APPEND), bytes);
}

bool spill_read(const struct fabric *fabric, const struct client *client, uint32_t spill,
		struct ml_span bytes)
{
	int fd = spill_open(fabric, client, spill, O_RDONLY);
	bool whole = fd >= 0 && sys_read(fd, bytes.data, bytes.size) == (ssize_t)bytes.size;

	sys_close(fd);
	return whole;
}

void spill_remove(const struct fabric *fabric, const struct client *client, uint32_t spill)
{
	char path[PATH_MAX];

	spill_path(fabric, client, spill, path);
	sys_unlink(path);
}

void spill_remove_all(const struct fabric *fabric, struct client *client)
{
	while (client->first_spill != client->next_spill)
		spill_remove(fabric, client, ++client->first_spill);
}
