// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>

#include "base/suggest.h"
#include "codec/loader/internal.h"
#include "codec/value.h"

#define LONGEST_NAME 100

void *loader_alloc(struct schema_loader *loader, size_t count, size_t size)
{
	void *memory = ml_arena_alloc(&loader->arena, count, size);

	if (!memory)
		ml_fail(loader->error, "out of memory for the schema");
	return memory;
}

int loader_require(struct schema_loader *loader, const struct ml_yaml *map, const char *key)
{
	return ml_yaml_find(map, key) ? 0 : loader_fail(loader, map, "missing key '%s'", key);
}

/* Schema text reaches terminals and one-line outputs, so it becomes a single plain line. */
int loader_text(struct schema_loader *loader, const struct ml_yaml *map, const char *key,
		const char **text)
{
	const struct ml_yaml *node = ml_yaml_find(map, key);
	size_t length = 0;
	char *line;

	if (!node)
		return 0;
	if (ml_yaml_expect(node, ML_YAML_SCALAR, loader->error))
		return -1;
	line = loader_alloc(loader, strlen(node->text) + 1, 1);
	if (!line)
		return -1;
	for (const char *c = node->text; *c; c++)
		line[length++] = iscntrl((unsigned char)*c) ? ' ' : *c;
	while (length && line[length - 1] == ' ')
		line[--length] = '\0';
	*text = length ? line : NULL;
	return 0;
}

int loader_identifier(struct schema_loader *loader, const struct ml_yaml *map, const char *key,
		      const char **name)
{
	const struct ml_yaml *node = ml_yaml_find(map, key);
	size_t length = 0;

	if (!node)
		return 0;
	if (ml_yaml_expect(node, ML_YAML_SCALAR, loader->error))
		return -1;
	while (isalnum((unsigned char)node->text[length]) || node->text[length] == '_')
		length++;
	if (!isalpha((unsigned char)node->text[0]) || node->text[length] || length > LONGEST_NAME)
		return loader_fail(loader, node,
				   "'%s' is not a name: a letter, then letters, digits or '_'",
				   node->text);
	*name = node->text;
	return 0;
}

int loader_number(struct schema_loader *loader, const struct ml_yaml *map, const char *key,
		  uint64_t min, uint64_t max, uint64_t *value)
{
	const struct ml_yaml *node = ml_yaml_find(map, key);

	if (!node)
		return 0;
	if (ml_yaml_number(node, max, value, loader->error))
		return -1;
	if (*value < min)
		return loader_fail(loader, node, "%s must be at least %" PRIu64, key, min);
	return 0;
}

/* "5" or "5..9". */
int loader_range(struct schema_loader *loader, const struct ml_yaml *node, uint64_t max,
		 struct ml_range *range)
{
	const char *dots = node->text ? strstr(node->text, "..") : NULL;
	char first[32];

	if (!dots) {
		if (ml_yaml_number(node, max, &range->first, loader->error))
			return -1;
		range->last = range->first;
		return 0;
	}
	if (snprintf(first, sizeof(first), "%.*s", (int)(dots - node->text), node->text) >=
		    (int)sizeof(first) ||
	    !ml_number_parse(first, &range->first) || !ml_number_parse(dots + 2, &range->last) ||
	    range->first > range->last || range->last > max)
		return loader_fail(loader, node, "'%s' is not a range within 0..%" PRIu64,
				   node->text, max);
	return 0;
}

int loader_enum(struct schema_loader *loader, const struct ml_yaml *map, const char *key,
		const struct ml_enum **names)
{
	const struct ml_yaml *node = ml_yaml_find(map, key);
	bool wants_flags = strcmp(key, "flags") == 0;
	struct ml_suggestion nearest = { 0 };

	if (!node)
		return 0;
	if (ml_yaml_expect(node, ML_YAML_SCALAR, loader->error))
		return -1;
	*names = ml_enum_by_name(&loader->schema, node->text);
	if (*names && wants_flags != !!(*names)->bit_count)
		return loader_fail(loader, node, "%s is %s", (*names)->name,
				   wants_flags ? "an enum, not flags" : "flags, not an enum");
	if (*names)
		return 0;
	nearest.typed = node->text;
	for (size_t i = 0; i < loader->schema.enum_count; i++)
		ml_suggest(&nearest, loader->enums[i]->name);
	return loader_fail(loader, node, "no %s '%s'%s", wants_flags ? "flags" : "enum", node->text,
			   nearest.hint);
}

const struct ml_layout *loader_layout(struct schema_loader *loader, const struct ml_yaml *node)
{
	const struct ml_layout *layout;

	if (ml_yaml_expect(node, ML_YAML_SCALAR, loader->error))
		return NULL;
	layout = ml_layout_find(&loader->schema, node->text, loader->error);
	if (!layout)
		ml_yaml_fail(node, loader->error, "%s", loader->error->message);
	return layout;
}
