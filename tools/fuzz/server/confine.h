/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Keeps a daemon from writing outside the campaign's folders. */
#ifndef MADLAB_TOOLS_FUZZ_SERVER_CONFINE_H
#define MADLAB_TOOLS_FUZZ_SERVER_CONFINE_H

#include <stdbool.h>
#include <stddef.h>

/* Whether the kernel has Landlock. */
bool confine_is_possible(void);

/* From now on, this process and its children can change files only under @paths. Sets errno. */
int confine_writes(const char *const *paths, size_t count);

#endif
