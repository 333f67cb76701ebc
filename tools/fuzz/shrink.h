/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Cuts a trial down to the changes that matter. */
#ifndef MADLAB_TOOLS_FUZZ_SHRINK_H
#define MADLAB_TOOLS_FUZZ_SHRINK_H

#include "tools/fuzz/trial.h"

typedef bool shrink_test(void *context, const void *items, size_t count);

/* Drops items for as long as @holds stays true. Returns how many are left, at least one. */
size_t shrink_items(void *items, size_t count, size_t item_size, shrink_test *holds, void *context);

/* Leaves in @trial the fewest changes that it finds for which @holds is still true. */
void shrink(struct trial *trial, bool (*holds)(void *context, const struct trial *trial),
	    void *context);

#endif
