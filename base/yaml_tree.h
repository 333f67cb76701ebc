/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* A YAML file as a tree whose nodes know their lines, with limits on depth and aliases. */
#ifndef MADLAB_BASE_YAML_TREE_H
#define MADLAB_BASE_YAML_TREE_H

#include "base/error.h"
#include "base/span.h"

enum ml_yaml_kind {
	ML_YAML_SCALAR,
	ML_YAML_LIST,
	ML_YAML_MAP,
};

struct ml_yaml {
	enum ml_yaml_kind kind;
	unsigned int line;
	const char *file;
	const char *key;  /* in the map that holds this node, else NULL */
	const char *text; /* of a scalar, else NULL */
	size_t count;
	struct ml_yaml *items; /* of a list or map, in file order */
};

/* @file is only for messages. Duplicate keys are errors; an empty file is an empty scalar. */
struct ml_yaml *ml_yaml_parse(const char *file, struct ml_span bytes, struct ml_error *error);
struct ml_yaml *ml_yaml_load(const char *path, struct ml_error *error);
void ml_yaml_free(struct ml_yaml *root);

/* Whether nothing was written there, as after "links:" or in an empty file. */
bool ml_yaml_is_empty(const struct ml_yaml *node);

/* The value of @key, in any letter case, or NULL. */
const struct ml_yaml *ml_yaml_find(const struct ml_yaml *map, const char *key);

/* A lone value stands for a list of one. */
static inline size_t ml_yaml_length(const struct ml_yaml *node)
{
	return !node ? 0 : node->kind == ML_YAML_LIST ? node->count : 1;
}

static inline const struct ml_yaml *ml_yaml_item(const struct ml_yaml *node, size_t index)
{
	return node->kind == ML_YAML_LIST ? &node->items[index] : node;
}

/* Each of these fails with "file:line: cause". */
int ml_yaml_fail(const struct ml_yaml *node, struct ml_error *error, const char *format, ...)
	__attribute__((format(printf, 3, 4)));
int ml_yaml_expect(const struct ml_yaml *node, enum ml_yaml_kind kind, struct ml_error *error);
int ml_yaml_number(const struct ml_yaml *node, uint64_t max, uint64_t *value,
		   struct ml_error *error);
int ml_yaml_bool(const struct ml_yaml *node, bool *value, struct ml_error *error);
/* Returns the index of the choice. @choices may have gaps. */
int ml_yaml_choice(const struct ml_yaml *node, const char *const *choices, size_t count,
		   struct ml_error *error);
/* Refuses a key that is not in @known, which ends with NULL, and suggests the nearest. */
int ml_yaml_check_keys(const struct ml_yaml *map, const char *const *known, struct ml_error *error);

#endif
