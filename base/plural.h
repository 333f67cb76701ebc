/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The ending of a regular English noun, for a count. */
#ifndef MADLAB_BASE_PLURAL_H
#define MADLAB_BASE_PLURAL_H

#include <stdint.h>

static inline const char *ml_plural(uint64_t count)
{
	return count == 1 ? "" : "s";
}

#endif
