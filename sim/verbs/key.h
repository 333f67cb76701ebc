/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Checks each access to memory against its key. Another process needs the lock of the region. */
#ifndef MADLAB_SIM_VERBS_KEY_H
#define MADLAB_SIM_VERBS_KEY_H

#include "sim/verbs/copy.h"
#include "sim/verbs/ring.h"

#define REMOTE_ACCESS (IBV_ACCESS_REMOTE_READ | IBV_ACCESS_REMOTE_WRITE | IBV_ACCESS_REMOTE_ATOMIC)

/* These add to @list, and are false if the key does not allow it. An empty range needs no key. */
bool key_add_local(const struct region *region, uint32_t pd, struct rxe_sge entry, uint32_t access,
		   struct copy_list *list);
bool key_add_remote(const struct region *region, const struct shared_qp *qp, struct rxe_sge entry,
		    uint32_t access, struct copy_list *list);

/* These need the lock, and are false if the request is not allowed. */
bool key_bind_window(struct region *region, const struct shared_qp *qp,
		     const struct rxe_send_wr *request);
bool key_invalidate(struct region *region, const struct shared_qp *qp, uint32_t key);

/* Whether remote writes come with the right to write locally, as the specification demands. */
static inline bool key_access_is_sound(uint32_t remote, uint32_t local)
{
	return !(remote & (IBV_ACCESS_REMOTE_WRITE | IBV_ACCESS_REMOTE_ATOMIC)) ||
	       local & IBV_ACCESS_LOCAL_WRITE;
}

#endif
