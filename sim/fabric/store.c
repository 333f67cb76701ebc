// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/fabric/store.h"

#include "sim/fabric/baseline.h"

static struct stored *find_entry(const struct fabric *fabric, const struct port *port,
				 struct store_key key)
{
	struct stored *stored = fabric_at(fabric, __atomic_load_n(&port->stored, __ATOMIC_ACQUIRE));

	while (stored && (stored->attribute != key.attribute || stored->block != key.block ||
			  stored->mgmt_class != key.mgmt_class || stored->layout != key.layout))
		stored = fabric_at(fabric, stored->next);
	return stored;
}

struct stored *store_find(const struct fabric *fabric, const struct port *port,
			  struct store_key key)
{
	struct stored *stored = find_entry(fabric, port, key);

	return stored && !stored->is_forgotten ? stored : NULL;
}

struct stored *store_get(struct fabric *fabric, struct port *port, struct store_key key,
			 size_t size)
{
	struct stored *stored = find_entry(fabric, port, key);

	if (stored) {
		stored->is_forgotten = false;
		return stored;
	}
	stored = fabric_alloc(fabric, sizeof(*stored) + 2 * size);
	if (!stored)
		return NULL;
	stored->next = port->stored;
	stored->block = key.block;
	stored->attribute = key.attribute;
	stored->layout = key.layout;
	stored->mgmt_class = key.mgmt_class;
	stored->size = (uint8_t)size;
	__atomic_store_n(&port->stored, fabric_ref(fabric, stored), __ATOMIC_RELEASE);
	return stored;
}

void store_restore(struct fabric *fabric, struct port *port, const struct fabric *baseline)
{
	for (struct stored *stored = fabric_at(fabric, port->stored); stored;
	     stored = fabric_at(fabric, stored->next)) {
		const struct stored *saved = baseline_copy_of(baseline, fabric, stored);

		stored->is_forgotten = !saved;
		if (saved)
			memcpy(stored->bytes, saved->bytes, 2 * (size_t)stored->size);
		else
			memset(stored->bytes, 0, 2 * (size_t)stored->size);
	}
}
