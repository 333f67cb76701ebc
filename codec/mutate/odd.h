/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The values that are worth trying at a site. */
#ifndef MADLAB_CODEC_MUTATE_ODD_H
#define MADLAB_CODEC_MUTATE_ODD_H

#include "base/random.h"
#include "codec/mutate/edit.h"

#define ML_ODD_MAX 96

/* The likeliest to break a parser come first. The value that @mad holds is not among them. */
struct ml_odd_values {
	uint64_t values[ML_ODD_MAX];
	unsigned int count;
};

void ml_odd_values(const struct ml_site *site, struct ml_span mad, struct ml_odd_values *odd);

/* Mostly one of the site's @odd values, else one that has a name or any that fits. */
uint64_t ml_pick_value(const struct ml_site *site, struct ml_span mad,
		       const struct ml_odd_values *odd, struct ml_random *random);

/*
 * The edit to another field that makes @value a lie: one that lowers the site's limit below it, or
 * clears the flag that it needs. False if the schema ties the site to no other field.
 */
bool ml_contradict(const struct ml_site *site, uint64_t value, struct ml_span mad,
		   struct ml_random *random, struct ml_edit *edit);

#endif
