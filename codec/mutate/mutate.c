// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "codec/mutate/mutate.h"

#include "codec/mutate/odd.h"
#include "codec/mutate/seed.h"

#define MOST_EDITS 8

/* Each slot ends up with a site that is drawn by weight, independently of the others. */
struct draw {
	uint32_t total_weight;
	unsigned int count;
	uint32_t tickets[MOST_EDITS];
	struct ml_site sites[MOST_EDITS];
};

static void add_weight(void *context, const struct ml_site *site)
{
	((struct draw *)context)->total_weight += site->weight;
}

static void take_if_drawn(void *context, const struct ml_site *site)
{
	struct draw *draw = context;

	for (unsigned int i = 0; i < draw->count; i++) {
		if (draw->tickets[i] < site->weight)
			draw->sites[i] = *site;
		draw->tickets[i] -= site->weight; /* wraps far out of reach once it is drawn */
	}
}

static void mutate_site(const struct ml_site *site, struct ml_random *random, struct ml_span *mad)
{
	struct ml_edit edit = { .bits = site->bits }, lie;
	struct ml_odd_values odd;

	ml_odd_values(site, *mad, &odd);
	edit.value = ml_pick_value(site, *mad, &odd, random);
	ml_edit_apply(&edit, mad);
	if (ml_random_one_in(random, 3) && ml_contradict(site, edit.value, *mad, random, &lie))
		ml_edit_apply(&lie, mad);
}

static size_t reseed(const struct ml_schema *schema, struct ml_random *random,
		     struct ml_shape shape, struct ml_span buffer)
{
	uint8_t seed[ML_SEED_MAX];
	size_t size;

	if (!shape.class || ml_random_one_in(random, 4))
		shape = (struct ml_shape){
			.class = schema->classes[ml_random_below(random, schema->class_count)]
		};
	/* Every class has the common attributes. */
	if (!shape.attribute || ml_random_one_in(random, 2))
		shape.attribute = shape.class->attributes[ml_random_below(
			random, shape.class->attribute_count)];
	size = ml_seed(shape.class, shape.attribute,
		       ml_random_below(random, ml_seed_count(shape.class, shape.attribute)), seed);
	ml_copy(buffer, ml_span(seed, size));
	return ml_slice(buffer, 0, size).size;
}

size_t ml_mutate(const struct ml_schema *schema, struct ml_random *random, struct ml_span buffer,
		 size_t size)
{
	struct ml_span mad = ml_slice(buffer, 0, size);
	struct ml_shape shape = ml_shape_of(schema, mad);
	struct draw draw;

	if (!shape.attribute || ml_random_one_in(random, 32))
		mad.size = reseed(schema, random, shape, buffer);

	draw.total_weight = 0;
	draw.count = 1 + ml_random_below(random, ml_random_one_in(random, 8) ? MOST_EDITS : 3);
	ml_sites_visit(schema, mad, add_weight, &draw);
	for (unsigned int i = 0; i < draw.count; i++)
		draw.tickets[i] = ml_random_below(random, draw.total_weight);
	ml_sites_visit(schema, mad, take_if_drawn, &draw);
	for (unsigned int i = 0; i < draw.count; i++)
		mutate_site(&draw.sites[i], random, &mad);
	return mad.size;
}
