// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/analysis/frame_set.h"

#include <stdlib.h>
#include <string.h>

bool frame_set_add(struct frame_set *set, uint64_t frame)
{
	if (frame / 8 >= set->size) {
		size_t size = 2 * (frame / 8 + 1);
		uint8_t *bits = realloc(set->bits, size);

		if (!bits)
			return false;
		memset(bits + set->size, 0, size - set->size);
		*set = (struct frame_set){ bits, size };
	}
	set->bits[frame / 8] |= 1U << frame % 8;
	return true;
}

void frame_set_free(struct frame_set *set)
{
	free(set->bits);
}
