/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The attribute of schema.yaml, for a group of tests. */
#ifndef MADLAB_TESTS_CODEC_GADGET_H
#define MADLAB_TESTS_CODEC_GADGET_H

#include "codec/loader.h"
#include "codec/value.h"
#include "tests/codec/unit.h"

#define GADGET_SIZE 64

static const struct ml_schema *schema;
static const struct ml_layout *gadget;
static struct ml_error error;

static inline int load_gadget(void **state __attribute__((unused)))
{
	const char *path = test_schema_path();

	schema = ml_schema_load(&ml_builtin_schema, &path, 1, &error);
	if (!schema) {
		print_error("%s\n", error.message);
		return -1;
	}
	gadget = ml_layout_by_name(schema, "Gadget");
	return 0;
}

static inline int free_gadget(void **state __attribute__((unused)))
{
	ml_schema_free(schema);
	return 0;
}

static inline struct ml_path gadget_path(const char *field)
{
	struct ml_path path;

	assert_int_equal(ml_path_parse_in(gadget, field, &path, &error), 0);
	return path;
}

#endif
