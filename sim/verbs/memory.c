// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Protection domains, memory regions and memory windows. */
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "sim/verbs/command.h"
#include "sim/verbs/key.h"

#define KNOWN_ACCESS                                                                           \
	(IBV_ACCESS_LOCAL_WRITE | REMOTE_ACCESS | IBV_ACCESS_MW_BIND | IBV_ACCESS_ZERO_BASED | \
	 IBV_ACCESS_HUGETLB | IB_UVERBS_ACCESS_OPTIONAL_RANGE)

int uverbs_alloc_pd(struct uverbs_call *call)
{
	struct uverbs_object *pd = object_create(call->file, OBJECT_PD, sizeof(*pd), NULL);

	if (!pd)
		return ENOMEM;
	call->out.alloc_pd.pd_handle = pd->handle;
	return 0;
}

int uverbs_dealloc_pd(struct uverbs_call *call)
{
	struct uverbs_object *pd =
		object_find(call->file, OBJECT_PD, call->in.dealloc_pd.pd_handle);

	if (!pd)
		return EINVAL;
	if (pd->users)
		return EBUSY;
	object_destroy(call->file, pd);
	return 0;
}

/* The key differs from the last one of its handle, and mostly from those of other processes. */
static uint32_t publish_key(struct uverbs_file *file, const struct uverbs_object *object,
			    struct memory_key key)
{
	struct memory_key *slot = &file->region->keys[object->handle];
	uint8_t variant = (uint8_t)(slot->key ? slot->key + 1 : file->process * 37);

	key.key = object->handle << KEY_VARIANT_BITS | variant;
	key.pd = object->pd->handle;
	region_lock(file->fabric, &file->region->lock);
	*slot = key;
	mutex_unlock(&file->region->lock);
	return key.key;
}

/* Taking the lock waits for any transfer that uses the key. */
static int destroy_key(struct uverbs_file *file, enum object_kind kind, uint32_t handle)
{
	struct uverbs_object *object = object_find(file, kind, handle);

	if (!object)
		return EINVAL;
	region_lock(file->fabric, &file->region->lock);
	file->region->keys[handle].kind = KEY_UNUSED;
	mutex_unlock(&file->region->lock);
	if (kind == OBJECT_MR)
		copy_release_access(file->region->keys[handle].access);
	object_destroy(file, object);
	return 0;
}

/* Faults the pages in, as pinning would. Before Linux 5.14, it only sees that they are mapped. */
static bool is_accessible(uint64_t start, uint64_t length, bool for_writing)
{
	uint64_t in_page = start % (uint64_t)getpagesize();
	void *first_page = (void *)(uintptr_t)(start - in_page);
	int advice = for_writing ? MADV_POPULATE_WRITE : MADV_POPULATE_READ;

	if (madvise(first_page, 0, advice) < 0)
		return syscall(SYS_msync, first_page, in_page + length, MS_ASYNC) == 0;
	return madvise(first_page, in_page + length, advice) == 0;
}

static int check_registration(const struct ib_uverbs_reg_mr *in)
{
	uint32_t access = in->access_flags;

	if (access & IBV_ACCESS_ON_DEMAND)
		return EOPNOTSUPP;
	if (access & ~KNOWN_ACCESS || !key_access_is_sound(access, access))
		return EINVAL;
	if ((in->start ^ in->hca_va) % (uint64_t)getpagesize() || !in->length ||
	    in->start + in->length < in->start || in->hca_va + in->length < in->hca_va)
		return EINVAL;
	return is_accessible(in->start, in->length, access & IBV_ACCESS_LOCAL_WRITE) ? 0 : EFAULT;
}

int uverbs_reg_mr(struct uverbs_call *call)
{
	const struct ib_uverbs_reg_mr *in = &call->in.reg_mr;
	struct uverbs_file *file = call->file;
	struct uverbs_object *pd = object_find(file, OBJECT_PD, in->pd_handle), *mr;
	struct memory_key key = {
		.kind = KEY_MR,
		.iova = in->access_flags & IBV_ACCESS_ZERO_BASED ? 0 : in->hca_va,
		.length = in->length,
		.address = in->start,
		.access = in->access_flags,
		.mr_serial = ++file->mr_serial,
	};
	int error = pd ? check_registration(in) : EINVAL;

	if (error)
		return error;
	mr = object_create(file, OBJECT_MR, sizeof(*mr), pd);
	if (!mr)
		return ENOMEM;
	copy_grant_access(key.access);
	call->out.reg_mr.mr_handle = mr->handle;
	call->out.reg_mr.lkey = publish_key(file, mr, key);
	call->out.reg_mr.rkey = call->out.reg_mr.lkey;
	return 0;
}

int uverbs_dereg_mr(struct uverbs_call *call)
{
	return destroy_key(call->file, OBJECT_MR, call->in.dereg_mr.mr_handle);
}

int uverbs_alloc_mw(struct uverbs_call *call)
{
	const struct ib_uverbs_alloc_mw *in = &call->in.alloc_mw;
	struct uverbs_object *pd = object_find(call->file, OBJECT_PD, in->pd_handle), *mw;
	struct memory_key key = { .kind = in->mw_type == IBV_MW_TYPE_1 ? KEY_MW_TYPE_1
								       : KEY_MW_TYPE_2 };

	if (!pd || (in->mw_type != IBV_MW_TYPE_1 && in->mw_type != IBV_MW_TYPE_2))
		return EINVAL;
	mw = object_create(call->file, OBJECT_MW, sizeof(*mw), pd);
	if (!mw)
		return ENOMEM;
	call->out.alloc_mw.mw_handle = mw->handle;
	call->out.alloc_mw.rkey = publish_key(call->file, mw, key);
	return 0;
}

int uverbs_dealloc_mw(struct uverbs_call *call)
{
	return destroy_key(call->file, OBJECT_MW, call->in.dealloc_mw.mw_handle);
}
