// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The schema-driven mutator, as libFuzzer and AFL++ each call a custom one. */
#include <argz.h>
#include <stdio.h>
#include <stdlib.h>

#include "codec/loader.h"
#include "codec/mutate/mutate.h"

#define EXPORT __attribute__((visibility("default")))

#define SCHEMA_VARIABLE "MADLAB_SCHEMA"
#define MAX_SCHEMA_FILES 64
#define AFL_INPUT_MAX 65536
/* libFuzzer's own mutations know the constants that the parser compares with. */
#define ENGINE_ONE_IN 8

struct afl_mutator {
	struct ml_random random;
	uint8_t input[AFL_INPUT_MAX];
};

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size)
	__attribute__((weak, visibility("default")));
EXPORT size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size,
				      unsigned int seed);
EXPORT void *afl_custom_init(void *afl, unsigned int seed);
EXPORT size_t afl_custom_fuzz(void *state, uint8_t *data, size_t size, uint8_t **mutated,
			      uint8_t *other, size_t other_size, size_t max_size);
EXPORT void afl_custom_deinit(void *state);

/* Neither engine lets a mutator fail, so a bad schema ends the process. */
static const struct ml_schema *load_schema(const char *list)
{
	char *paths[MAX_SCHEMA_FILES + 1], *vector = NULL;
	const struct ml_schema *loaded = NULL;
	struct ml_error error;
	size_t size = 0;

	ml_fail(&error, "more than %d files", MAX_SCHEMA_FILES);
	if (argz_create_sep(list, ':', &vector, &size) == 0 &&
	    argz_count(vector, size) <= MAX_SCHEMA_FILES) {
		argz_extract(vector, size, paths);
		loaded = ml_schema_load(&ml_builtin_schema, (const char *const *)paths,
					argz_count(vector, size), &error);
	}
	free(vector);
	if (!loaded) {
		fprintf(stderr, "madlab: " SCHEMA_VARIABLE ": %s\n", error.message);
		_Exit(EXIT_FAILURE);
	}
	return loaded;
}

static const struct ml_schema *schema(void)
{
	static const struct ml_schema *chosen;

	if (!chosen) {
		const char *list = getenv(SCHEMA_VARIABLE);

		chosen = list && list[0] ? load_schema(list) : &ml_builtin_schema;
	}
	return chosen;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned int seed)
{
	struct ml_random random = { seed };

	if (LLVMFuzzerMutate && ml_random_one_in(&random, ENGINE_ONE_IN))
		return LLVMFuzzerMutate(data, size, max_size);
	return ml_mutate(schema(), &random, ml_span(data, max_size), size);
}

void *afl_custom_init(void *afl, unsigned int seed)
{
	struct afl_mutator *mutator = malloc(sizeof(*mutator));

	(void)afl;
	if (mutator)
		mutator->random.state = seed;
	return mutator;
}

size_t afl_custom_fuzz(void *state, uint8_t *data, size_t size, uint8_t **mutated, uint8_t *other,
		       size_t other_size, size_t max_size)
{
	struct afl_mutator *mutator = state;
	struct ml_span buffer = ml_slice(ML_SPAN(mutator->input), 0, max_size);

	(void)other, (void)other_size;
	ml_copy(buffer, ml_span(data, size));
	*mutated = buffer.data;
	return ml_mutate(schema(), &mutator->random, buffer, size);
}

void afl_custom_deinit(void *state)
{
	free(state);
}
