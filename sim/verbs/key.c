// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/verbs/key.h"

/* NULL unless @key is in use in that PD. */
static struct memory_key *find(const struct region *region, uint32_t pd, uint32_t key)
{
	struct memory_key *found = (struct memory_key *)&region->keys[key >> KEY_VARIANT_BITS];

	return found->kind != KEY_UNUSED && found->key == key && found->pd == pd ? found : NULL;
}

static bool covers(const struct memory_key *key, uint64_t iova, uint64_t length)
{
	return iova >= key->iova && length <= key->length &&
	       iova - key->iova <= key->length - length;
}

static bool add(const struct memory_key *key, struct rxe_sge entry, uint32_t access,
		struct copy_list *list)
{
	if ((key->access & access) != access || !covers(key, entry.addr, entry.length))
		return false;
	copy_list_add(list, key->address + (entry.addr - key->iova), entry.length);
	return true;
}

bool key_add_local(const struct region *region, uint32_t pd, struct rxe_sge entry, uint32_t access,
		   struct copy_list *list)
{
	const struct memory_key *key;

	if (!entry.length)
		return true;
	key = find(region, pd, entry.lkey);
	return key && key->kind == KEY_MR && add(key, entry, access, list);
}

/* A window ends with its MR. */
static bool is_bound(const struct region *region, const struct memory_key *window)
{
	const struct memory_key *mr = &region->keys[window->mr_handle % MAX_HANDLES];

	return mr->kind == KEY_MR && mr->mr_serial == window->mr_serial;
}

bool key_add_remote(const struct region *region, const struct shared_qp *qp, struct rxe_sge entry,
		    uint32_t access, struct copy_list *list)
{
	const struct memory_key *key;

	if (!entry.length)
		return true;
	key = find(region, qp->pd, entry.lkey);
	if (!key || (key->kind != KEY_MR && !is_bound(region, key)))
		return false;
	if (key->kind == KEY_MW_TYPE_2 && key->qpn != qp->qpn)
		return false;
	return add(key, entry, access, list);
}

static bool may_bind(const struct memory_key *mr, const struct rxe_send_wr *request)
{
	return mr && mr->kind == KEY_MR && mr->access & IBV_ACCESS_MW_BIND &&
	       key_access_is_sound(request->wr.mw.access, mr->access) &&
	       covers(mr, request->wr.mw.addr, request->wr.mw.length);
}

/* A window of type 1 is bound anew at will, and to no bytes to unbind it. */
bool key_bind_window(struct region *region, const struct shared_qp *qp,
		     const struct rxe_send_wr *request)
{
	const uint32_t variant_mask = (1U << KEY_VARIANT_BITS) - 1;
	struct memory_key *window = find(region, qp->pd, request->wr.mw.mw_rkey);
	const struct memory_key *mr = find(region, qp->pd, request->wr.mw.mr_lkey);
	uint64_t length = request->wr.mw.length;

	/* ibv_bind_mw() updates the provider's copy of the key; a work request does not. */
	if (!window) {
		window = &region->keys[request->wr.mw.mw_rkey >> KEY_VARIANT_BITS];
		if (window->kind != KEY_MW_TYPE_2 || window->pd != qp->pd)
			return false;
	}
	if (window->kind == KEY_MR || (length && !may_bind(mr, request)))
		return false;
	if (window->kind == KEY_MW_TYPE_2 && (!length || is_bound(region, window)))
		return false;
	window->key = (window->key & ~variant_mask) | (request->wr.mw.rkey & variant_mask);
	window->mr_handle = 0;
	if (!length)
		return true;
	window->iova = request->wr.mw.access & IBV_ACCESS_ZERO_BASED ? 0 : request->wr.mw.addr;
	window->length = length;
	window->address = mr->address + (request->wr.mw.addr - mr->iova);
	window->access = request->wr.mw.access & REMOTE_ACCESS;
	window->qpn = qp->qpn;
	window->mr_serial = mr->mr_serial;
	window->mr_handle = mr->key >> KEY_VARIANT_BITS;
	return true;
}

bool key_invalidate(struct region *region, const struct shared_qp *qp, uint32_t key)
{
	struct memory_key *window = find(region, qp->pd, key);

	if (!window || window->kind != KEY_MW_TYPE_2)
		return false;
	window->mr_handle = 0;
	return true;
}
