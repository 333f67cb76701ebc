/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Makes a MAD odd but plausible, by its schemas and a seed. */
#ifndef MADLAB_CODEC_MUTATE_MUTATE_H
#define MADLAB_CODEC_MUTATE_MUTATE_H

#include "base/random.h"
#include "codec/schema.h"

/*
 * Changes the first @size bytes of @buffer, mostly in one to three fields, and returns their new
 * number. What is no MAD, and now and then one that is, gives way to a seed of some attribute.
 */
size_t ml_mutate(const struct ml_schema *schema, struct ml_random *random, struct ml_span buffer,
		 size_t size);

#endif
