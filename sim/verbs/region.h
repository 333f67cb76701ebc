/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * The part of an open uverbs file that its peers work on: a sparse memfd, which they map whole.
 * A sender does the work of the receiving adapter in it, so the receiver need not be running.
 */
#ifndef MADLAB_SIM_VERBS_REGION_H
#define MADLAB_SIM_VERBS_REGION_H

#include <errno.h>
#include <infiniband/verbs.h>
#include <rdma/ib_user_verbs.h>

#include "sim/fabric/fabric.h"

#define REGION_SIZE (UINT64_C(8) << 30)

/* A key is the handle of its object, then 8 bits that vary. */
#define KEY_VARIANT_BITS 8
#define MAX_HANDLES (1U << 24)

#define QPN_MASK 0xffffff
#define PSN_MASK 0xffffff

/* The program can write all of a ring, so its shape is kept apart from it. */
struct ring {
	uint64_t offset; /* 0 if there is none */
	uint32_t index_mask;
	uint32_t log2_entry_size;
};

enum key_kind {
	KEY_UNUSED,
	KEY_MR,
	KEY_MW_TYPE_1,
	KEY_MW_TYPE_2,
};

struct memory_key {
	uint64_t iova, length;
	uint64_t address;   /* of @iova, in the owner */
	uint64_t mr_serial; /* tells an MR from later ones. A window has that of its MR */
	uint32_t mr_handle; /* 0 for a window that is not bound */
	uint32_t key;
	uint32_t pd;
	uint32_t access;
	uint32_t qpn; /* to which a window of type 2 is bound */
	enum key_kind kind;
};

enum cq_arming {
	CQ_UNARMED,
	CQ_ARMED_FOR_SOLICITED,
	CQ_ARMED,
};

/* The `events` of these are sets of enum ibv_event_type, which the owner has yet to report. */

struct shared_cq {
	struct mutex lock; /* no other is taken under it */
	struct ring ring;
	enum cq_arming arming;
	uint32_t events;
	bool has_fired; /* the owner has yet to tell the completion channel */
	bool has_overrun;
};

struct receive_queue {
	struct ring ring;
	uint64_t last_used_at;
	uint32_t pd;
	uint32_t max_sge;
	uint32_t limit; /* of an SRQ */
	uint32_t events;
};

struct shared_qp {
	uint64_t receive_queue, receive_cq; /* offsets */
	struct ib_uverbs_modify_qp attributes;
	enum ibv_qp_type type;
	uint32_t qpn;
	uint32_t pd;
	uint32_t events;
	bool has_srq;
	bool is_established;
};

struct region {
	/* Guards the keys, the QPs and their receive queues. Nobody holds those of two regions. */
	struct mutex lock;
	uint32_t process; /* the owner's process_id() */
	pid_t pid;
	uint64_t canary; /* see copy.c */
	bool is_open;
	bool has_completion_events, has_async_events;

	/* Where and when the owner last posted a send. */
	int cpu;
	uint64_t posted_at;

	struct memory_key keys[MAX_HANDLES];
};

/* The owner's record of what is in use. */
struct region_space {
	uint64_t used;
	struct free_extent *free[64]; /* by the logarithm of their size */
};

static inline void *region_at(const struct region *region, uint64_t offset)
{
	return (char *)region + offset;
}

static inline uint64_t region_offset(const struct region *region, const void *object)
{
	return (uint64_t)((const char *)object - (const char *)region);
}

/* Maps the memfd @fd. NULL with errno. */
struct region *region_map(int fd);
void region_unmap(struct region *region);

/* Zeroed memory, or NULL. A @size that is a number of pages is aligned to a page. */
void *region_alloc(struct region *region, struct region_space *space, size_t size);
void region_free(struct region_space *space, void *memory, size_t size);

/* Gives back the memory of a closed region, which peers may keep mapped. */
void region_discard(struct region *region);
void region_space_free(struct region_space *space);

/* Takes a mutex of a region. False if a stopped process has held it for @patience_ms. */
bool region_timedlock(struct fabric *fabric, struct mutex *mutex, unsigned int patience_ms);

static inline void region_lock(struct fabric *fabric, struct mutex *mutex)
{
	region_timedlock(fabric, mutex, MUTEX_FOR_EVER);
}

#endif
