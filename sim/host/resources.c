// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/host/resources.h"

#include "sim/fabric/process.h"

static bool swap_if(uint32_t *word, uint32_t expected, uint32_t wanted)
{
	return __atomic_compare_exchange_n(word, &expected, wanted, false, __ATOMIC_SEQ_CST,
					   __ATOMIC_SEQ_CST);
}

static bool is_held(const struct fabric *fabric, uint32_t process)
{
	return process && process_is_alive(fabric, process);
}

static struct lease *add_lease(struct fabric *fabric, ref_t *list, size_t size, uint32_t most)
{
	struct lease *lease = fabric_alloc(fabric, size);

	if (!lease)
		return NULL;
	lease->process = process_id(fabric);
	do {
		const struct lease *newest = lease_first(fabric, list);

		lease->next = fabric_ref(fabric, newest);
		lease->number = newest ? newest->number + 1 : 1;
		if (lease->number > most)
			return NULL;
	} while (!swap_if(list, lease->next, fabric_ref(fabric, lease)));
	return lease;
}

void *lease_take(struct fabric *fabric, ref_t *list, size_t size, uint32_t most)
{
	for_each_lease(lease, fabric, list) {
		uint32_t holder = __atomic_load_n(&lease->process, __ATOMIC_ACQUIRE);

		if (!is_held(fabric, holder) &&
		    swap_if(&lease->process, holder, process_id(fabric)))
			return lease;
	}
	return add_lease(fabric, list, size, most);
}

void lease_give_back(struct lease *lease)
{
	__atomic_store_n(&lease->process, 0, __ATOMIC_RELEASE);
}

static void clear(struct object_counts *counts)
{
	for (int kind = 0; kind < OBJECT_KINDS; kind++)
		__atomic_store_n(&counts->of_kind[kind], 0, __ATOMIC_RELAXED);
}

struct object_counts *resources_add_context(struct fabric *fabric, struct node *adapter)
{
	struct adapter_resources *resources =
		fabric_alloc_once(fabric, &adapter->verbs, sizeof(*resources));
	struct object_counts *counts;

	if (!resources)
		return NULL;
	counts = lease_take(fabric, &resources->counts, sizeof(*counts), UINT32_MAX);
	if (!counts)
		return NULL;
	clear(counts);
	counts->of_kind[OBJECT_CONTEXT] = 1;
	return counts;
}

void resources_remove_context(struct object_counts *counts)
{
	clear(counts);
	lease_give_back(&counts->lease);
}

/* Telling the living from the dead takes a system call for each. */
static uint64_t sum(const struct fabric *fabric, const struct node *adapter, enum object_kind kind,
		    bool living_only)
{
	const struct adapter_resources *resources = resources_of(fabric, adapter);
	uint64_t total = 0;

	if (!resources)
		return 0;
	for_each_lease(lease, fabric, &resources->counts) {
		const struct object_counts *counts = (const struct object_counts *)lease;

		if (!living_only || is_held(fabric, lease->process))
			total += __atomic_load_n(&counts->of_kind[kind], __ATOMIC_SEQ_CST);
	}
	return total;
}

uint64_t resources_count(const struct fabric *fabric, const struct node *adapter,
			 enum object_kind kind)
{
	return sum(fabric, adapter, kind, true);
}

/* It counts the object first, so that two processes cannot both take the last one. */
bool resources_add(const struct fabric *fabric, const struct node *adapter,
		   struct object_counts *counts, enum object_kind kind, uint32_t limit)
{
	__atomic_add_fetch(&counts->of_kind[kind], 1, __ATOMIC_SEQ_CST);
	if (sum(fabric, adapter, kind, false) <= limit ||
	    resources_count(fabric, adapter, kind) <= limit)
		return true;
	resources_remove(counts, kind);
	return false;
}

void resources_remove(struct object_counts *counts, enum object_kind kind)
{
	__atomic_sub_fetch(&counts->of_kind[kind], 1, __ATOMIC_SEQ_CST);
}
