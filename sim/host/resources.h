/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What the verbs programs on an adapter hold of it. A killed program's share counts as free. */
#ifndef MADLAB_SIM_HOST_RESOURCES_H
#define MADLAB_SIM_HOST_RESOURCES_H

#include "sim/fabric/fabric.h"

enum object_kind {
	OBJECT_PD,
	OBJECT_MR,
	OBJECT_MW,
	OBJECT_AH,
	OBJECT_CQ,
	OBJECT_SRQ,
	OBJECT_QP,
	OBJECT_CONTEXT,
	OBJECT_KINDS,
};

/* The start of a record that one process holds at a time. Records are reused, and never freed. */
struct lease {
	ref_t next;	  /* newest first */
	uint32_t number;  /* from 1 */
	uint32_t process; /* 0 if it is free */
};

/* The objects of one context. */
struct object_counts {
	struct lease lease;
	uint32_t of_kind[OBJECT_KINDS];
};

struct adapter_resources {
	struct mutex atomics_lock; /* held across an atomic operation on any of its memory */
	ref_t counts, qpn_blocks;  /* lists of leases */
};

static inline struct lease *lease_first(const struct fabric *fabric, const ref_t *list)
{
	return fabric_at(fabric, __atomic_load_n(list, __ATOMIC_ACQUIRE));
}

#define for_each_lease(lease_, fabric, list)                           \
	for (struct lease *lease_ = lease_first(fabric, list); lease_; \
	     lease_ = fabric_at(fabric, lease_->next))

/* A free record of @list, or a new one of @size bytes. NULL if it would be number @most + 1. */
void *lease_take(struct fabric *fabric, ref_t *list, size_t size, uint32_t most);
void lease_give_back(struct lease *lease);

/* NULL until a context has been made on @adapter. */
static inline struct adapter_resources *resources_of(const struct fabric *fabric,
						     const struct node *adapter)
{
	return fabric_at(fabric, __atomic_load_n(&adapter->verbs, __ATOMIC_ACQUIRE));
}

/* The counts of a new context. NULL if the fabric has no room. */
struct object_counts *resources_add_context(struct fabric *fabric, struct node *adapter);
void resources_remove_context(struct object_counts *counts);

/* False if the adapter has @limit such objects already. */
bool resources_add(const struct fabric *fabric, const struct node *adapter,
		   struct object_counts *counts, enum object_kind kind, uint32_t limit);
void resources_remove(struct object_counts *counts, enum object_kind kind);

uint64_t resources_count(const struct fabric *fabric, const struct node *adapter,
			 enum object_kind kind);

#endif
