// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "base/yaml_tree.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/quantity.h"
#include "base/suggest.h"

bool ml_yaml_is_empty(const struct ml_yaml *node)
{
	return node->text && !node->text[0];
}

const struct ml_yaml *ml_yaml_find(const struct ml_yaml *map, const char *key)
{
	for (size_t i = 0; map && map->kind == ML_YAML_MAP && i < map->count; i++) {
		if (strcasecmp(map->items[i].key, key) == 0)
			return &map->items[i];
	}
	return NULL;
}

int ml_yaml_fail(const struct ml_yaml *node, struct ml_error *error, const char *format, ...)
{
	char cause[sizeof(error->message)];
	va_list args;

	va_start(args, format);
	vsnprintf(cause, sizeof(cause), format, args);
	va_end(args);
	return ml_fail(error, "%s:%u: %s", node->file, node->line, cause);
}

static int wrong_value(const struct ml_yaml *node, const char *wanted, struct ml_error *error)
{
	const char *found = node->kind == ML_YAML_MAP ? "a map" : "a list", *quote = "";

	if (ml_yaml_is_empty(node)) {
		found = "nothing";
	} else if (node->text) {
		found = node->text;
		quote = "'";
	}
	return ml_yaml_fail(node, error, "%s%sexpected %s, found %s%.60s%s", node->key ?: "",
			    node->key ? ": " : "", wanted, quote, found, quote);
}

int ml_yaml_expect(const struct ml_yaml *node, enum ml_yaml_kind kind, struct ml_error *error)
{
	static const char *const kinds[] = {
		[ML_YAML_SCALAR] = "a single value",
		[ML_YAML_LIST] = "a list",
		[ML_YAML_MAP] = "a map of 'key: value'",
	};

	return node->kind == kind ? 0 : wrong_value(node, kinds[kind], error);
}

int ml_yaml_number(const struct ml_yaml *node, uint64_t max, uint64_t *value,
		   struct ml_error *error)
{
	char wanted[64];

	if (node->text && ml_number_parse(node->text, value) && *value <= max)
		return 0;
	snprintf(wanted, sizeof(wanted), "a number up to %" PRIu64, max);
	return wrong_value(node, wanted, error);
}

int ml_yaml_bool(const struct ml_yaml *node, bool *value, struct ml_error *error)
{
	static const char *const words[] = { "false", "true", "no", "yes", "off", "on" };

	for (size_t i = 0; node->text && i < ML_COUNT(words); i++) {
		if (strcasecmp(node->text, words[i]) == 0) {
			*value = i % 2;
			return 0;
		}
	}
	return wrong_value(node, "true or false", error);
}

int ml_yaml_choice(const struct ml_yaml *node, const char *const *choices, size_t count,
		   struct ml_error *error)
{
	struct ml_suggestion nearest = { .typed = node->text };

	if (ml_yaml_expect(node, ML_YAML_SCALAR, error))
		return -1;
	for (size_t i = 0; i < count; i++) {
		if (choices[i] && ml_suggest(&nearest, choices[i]))
			return (int)i;
	}
	return ml_yaml_fail(node, error, "unknown %s '%s'%s", node->key ?: "value", node->text,
			    nearest.hint);
}

static int check_key(const struct ml_yaml *map, const struct ml_yaml *entry,
		     const char *const *known, struct ml_error *error)
{
	struct ml_suggestion nearest = { .typed = entry->key };

	if (ml_yaml_find(map, entry->key) != entry)
		return ml_yaml_fail(entry, error, "duplicate key '%s'", entry->key);
	for (const char *const *key = known; *key; key++) {
		if (strcasecmp(*key, entry->key) == 0)
			return 0;
	}
	for (const char *const *key = known; *key; key++)
		ml_suggest(&nearest, *key);
	return ml_yaml_fail(entry, error, "unknown key '%s'%s", entry->key, nearest.hint);
}

int ml_yaml_check_keys(const struct ml_yaml *map, const char *const *known, struct ml_error *error)
{
	if (ml_yaml_expect(map, ML_YAML_MAP, error))
		return -1;
	for (size_t i = 0; i < map->count; i++) {
		if (check_key(map, &map->items[i], known, error))
			return -1;
	}
	return 0;
}
