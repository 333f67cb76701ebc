/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Valid MADs, made from the schemas alone, for a fuzzer to start from. */
#ifndef MADLAB_CODEC_MUTATE_SEED_H
#define MADLAB_CODEC_MUTATE_SEED_H

#include "codec/schema.h"

#define ML_SEED_MAX 1024

/*
 * An attribute has a seed for each layout that a field of it can choose, such as each trap's
 * details, and an SA record has one more that is a table.
 */
unsigned int ml_seed_count(const struct ml_class *class, const struct ml_layout *attribute);

/* Returns its length, which for all but a table is that of one MAD. */
size_t ml_seed(const struct ml_class *class, const struct ml_layout *attribute, unsigned int index,
	       uint8_t seed[ML_SEED_MAX]);

#endif
