// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* A user's schema file, and then the seeds and mutations that follow from it. */
#include "codec/loader.h"
#include "codec/mutate/mutate.h"
#include "codec/mutate/seed.h"
#include "tests/fuzz/targets/target.h"

static void exercise(const struct ml_schema *schema, const struct ml_layout *attribute)
{
	const struct ml_class *class = ml_class_of(schema, attribute);
	struct ml_random random = { 0 };
	uint8_t seed[ML_SEED_MAX];

	for (unsigned int i = 0; class && i < ml_seed_count(class, attribute); i++)
		ml_mutate(schema, &random, ML_SPAN(seed), ml_seed(class, attribute, i, seed));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const char *path = as_file(data, size);
	struct ml_error error;
	const struct ml_schema *schema = ml_schema_load(&ml_builtin_schema, &path, 1, &error);

	for (size_t i = ml_builtin_schema.layout_count; schema && i < schema->layout_count; i++) {
		if (schema->layouts[i]->kind == ML_LAYOUT_ATTRIBUTE)
			exercise(schema, schema->layouts[i]);
	}
	ml_schema_free(schema);
	return 0;
}
