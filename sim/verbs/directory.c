// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * A file takes QP numbers in blocks. The fabric records where each block's region is; the region
 * has the table of its QPs. A dead process's blocks go to the next file that needs one.
 */
#include "sim/verbs/directory.h"

#include <stdlib.h>

#include "sim/fabric/sys.h"

#define BLOCK_QPNS 1024
#define TABLE_SIZE (BLOCK_QPNS * sizeof(uint64_t))
#define LAST_BLOCK (QPN_MASK / BLOCK_QPNS - 1) /* the next has the multicast QPN */

struct qpn_block {
	struct lease lease;  /* its number is from 1, which leaves out QP0 and QP1 */
	uint32_t generation; /* odd while the fields below are valid */
	uint32_t cursor;     /* outlasts the owner, so that a number is not soon used again */
	pid_t pid;
	uint64_t pid_namespace;
	uint64_t table; /* of the offsets of the QPs */
	struct descriptor_name memfd;
};

/* A block, as its owner keeps it. */
struct qpn_range {
	struct qpn_range *next;
	struct qpn_block *block;
	uint64_t *table;
	uint32_t qp_count;
};

/* A block, as a sender keeps it. */
struct peer_block {
	struct peer_block *next;
	const struct qpn_block *block;
	uint32_t generation;
	struct region *region; /* NULL if it is not mapped */
	const uint64_t *table;
};

static struct {
	struct ml_index by_block;
	struct peer_block *all;
} peers;

static void unpublish(struct qpn_block *block)
{
	if (block->generation % 2)
		__atomic_add_fetch(&block->generation, 1, __ATOMIC_SEQ_CST);
}

static void publish(const struct uverbs_file *file, const struct qpn_range *range)
{
	struct qpn_block *block = range->block;

	unpublish(block);
	block->pid = file->region->pid;
	block->pid_namespace = descriptor_pid_namespace();
	block->table = region_offset(file->region, range->table);
	block->memfd = file->memfd;
	__atomic_add_fetch(&block->generation, 1, __ATOMIC_SEQ_CST);
}

static struct qpn_range *range_with_room(struct uverbs_file *file)
{
	struct adapter_resources *resources = resources_of(file->fabric, file->device->node);
	struct qpn_range *range;

	for (range = file->ranges; range; range = range->next) {
		if (range->qp_count < BLOCK_QPNS)
			return range;
	}
	range = calloc(1, sizeof(*range));
	if (!range)
		return NULL;
	range->table = region_alloc(file->region, &file->space, TABLE_SIZE);
	if (range->table)
		range->block = lease_take(file->fabric, &resources->qpn_blocks,
					  sizeof(*range->block), LAST_BLOCK);
	if (!range->block) {
		if (range->table)
			region_free(&file->space, range->table, TABLE_SIZE);
		free(range);
		return NULL;
	}
	publish(file, range);
	range->next = file->ranges;
	file->ranges = range;
	return range;
}

bool directory_add_qp(struct uverbs_qp *qp)
{
	struct uverbs_file *file = qp->file;
	struct qpn_range *range = range_with_room(file);
	uint32_t slot;

	if (!range)
		return false;
	range->qp_count++;
	do {
		slot = range->block->cursor++ % BLOCK_QPNS;
	} while (range->table[slot]);
	qp->range = range;
	qp->shared->qpn = range->block->lease.number * BLOCK_QPNS + slot;
	__atomic_store_n(&range->table[slot], region_offset(file->region, qp->shared),
			 __ATOMIC_RELEASE);
	return true;
}

void directory_remove_qp(struct uverbs_qp *qp)
{
	struct uverbs_file *file = qp->file;

	region_lock(file->fabric, &file->region->lock);
	qp->range->table[qp->shared->qpn % BLOCK_QPNS] = 0;
	mutex_unlock(&file->region->lock);
	qp->range->qp_count--;
}

void directory_give_back_ranges(struct uverbs_file *file)
{
	for (struct qpn_range *range = file->ranges; range; range = range->next) {
		unpublish(range->block);
		lease_give_back(&range->block->lease);
	}
}

void directory_free_ranges(struct uverbs_file *file)
{
	while (file->ranges) {
		struct qpn_range *range = file->ranges;

		file->ranges = range->next;
		free(range);
	}
}

static struct peer_block *find_peer(const struct fabric *fabric, const struct node *node,
				    uint32_t number)
{
	const struct adapter_resources *resources = resources_of(fabric, node);
	uint64_t name = (uint64_t)node->index << 32 | number;
	struct peer_block *peer = ml_index_find(&peers.by_block, name);

	if (peer || !resources)
		return peer;
	for_each_lease(lease, fabric, &resources->qpn_blocks) {
		if (lease->number != number)
			continue;
		peer = calloc(1, sizeof(*peer));
		if (!peer || !ml_index_add(&peers.by_block, name, peer)) {
			free(peer);
			return NULL;
		}
		peer->block = (const struct qpn_block *)lease;
		peer->next = peers.all;
		peers.all = peer;
		break;
	}
	return peer;
}

static bool is_current(const struct peer_block *peer)
{
	return __atomic_load_n(&peer->block->generation, __ATOMIC_SEQ_CST) == peer->generation;
}

/* A pid of another namespace means nothing here. */
static void map_peer(struct peer_block *peer)
{
	struct qpn_block block;
	int fd;

	if (peer->region)
		region_unmap(peer->region);
	peer->region = NULL;
	peer->generation = __atomic_load_n(&peer->block->generation, __ATOMIC_SEQ_CST);
	block = *peer->block;
	__atomic_thread_fence(__ATOMIC_SEQ_CST);
	if (peer->generation % 2 == 0 || !is_current(peer) ||
	    block.pid_namespace != descriptor_pid_namespace())
		return;
	fd = descriptor_name_open(block.pid == getpid() ? 0 : block.pid, &block.memfd);
	peer->region = fd < 0 ? NULL : region_map(fd);
	sys_close(fd);
	if (peer->region)
		peer->table = region_at(peer->region, block.table);
}

struct shared_qp *directory_lock_qp(struct fabric *fabric, const struct node *node, uint32_t qpn,
				    struct region **region)
{
	struct peer_block *peer = find_peer(fabric, node, qpn / BLOCK_QPNS);
	uint64_t offset = 0;

	if (peer && (!peer->region || !is_current(peer)))
		map_peer(peer);
	if (!peer || !peer->region ||
	    !region_timedlock(fabric, &peer->region->lock, MUTEX_PATIENCE_MS))
		return NULL;
	*region = peer->region;
	if (peer->region->is_open)
		offset = __atomic_load_n(&peer->table[qpn % BLOCK_QPNS], __ATOMIC_ACQUIRE);
	if (offset)
		return region_at(peer->region, offset);
	mutex_unlock(&peer->region->lock);
	return NULL;
}

void directory_forget_peers(void)
{
	while (peers.all) {
		struct peer_block *peer = peers.all;

		peers.all = peer->next;
		if (peer->region)
			region_unmap(peer->region);
		free(peer);
	}
	ml_index_free(&peers.by_block);
	memset(&peers, 0, sizeof(peers));
}
