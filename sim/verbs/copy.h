/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Moves bytes between the memory of two programs, or of one. */
#ifndef MADLAB_SIM_VERBS_COPY_H
#define MADLAB_SIM_VERBS_COPY_H

#include <sys/uio.h>

#include "sim/verbs/region.h"

/* Checked pieces of one program's memory. */
struct copy_list {
	struct iovec parts[1 + 1 + ML_MOST_SGES]; /* the canary, a GRH, and the entries */
	unsigned int count;
	uint64_t length;
};

enum copy_result {
	COPY_DONE,
	COPY_FAULT, /* memory is registered, but cannot be reached */
	COPY_OWNER_GONE,
};

/* The first part is left for the canary. */
static inline void copy_list_init(struct copy_list *list)
{
	list->count = 1;
	list->length = 0;
}

static inline void copy_list_add(struct copy_list *list, uint64_t address, uint64_t length)
{
	list->parts[list->count++] = (struct iovec){ (void *)(uintptr_t)address, length };
	list->length += length;
}

/* These move all that @local holds. @remote is in the owner of @region, and is no shorter. */
enum copy_result copy_to_owner(struct fabric *fabric, const struct region *region,
			       struct copy_list *local, struct copy_list *remote);
enum copy_result copy_from_owner(struct fabric *fabric, const struct region *region,
				 struct copy_list *local, struct copy_list *remote);

/* The address of this process's canary; 0 if there is no memory for it. */
uint64_t copy_canary(void);

/* Lets peers reach this process for as long as it has an MR whose @access they can use. */
void copy_grant_access(uint32_t access);
void copy_release_access(uint32_t access);

#endif
