/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* A set of frame numbers, at one bit a frame. */
#ifndef MADLAB_DISSECT_ANALYSIS_FRAME_SET_H
#define MADLAB_DISSECT_ANALYSIS_FRAME_SET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Starts zeroed. */
struct frame_set {
	uint8_t *bits;
	size_t size;
};

/* False if there is no memory. */
bool frame_set_add(struct frame_set *set, uint64_t frame);
void frame_set_free(struct frame_set *set);

/* A NULL @set has every frame. */
static inline bool frame_set_has(const struct frame_set *set, uint64_t frame)
{
	return !set || (frame / 8 < set->size && set->bits[frame / 8] >> frame % 8 & 1);
}

#endif
