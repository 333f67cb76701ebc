/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Cuts a trial down to the changes that matter. */
#ifndef MADLAB_TOOLS_FUZZ_SHRINK_H
#define MADLAB_TOOLS_FUZZ_SHRINK_H

#include "tools/fuzz/trial.h"

/* Leaves in @trial the fewest changes that it finds for which @holds is still true. */
void shrink(struct trial *trial, bool (*holds)(void *context, const struct trial *trial),
	    void *context);

#endif
