// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/analysis/name_map.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/quantity.h"
#include "base/table.h"

#define MAX_NAMES 262144
#define BLANKS " \t\r\n"

struct alias {
	struct ml_entry entry;
	char *name;
};

struct name_map {
	struct ml_table aliases;
};

static int add_line(struct name_map *map, const char *line, struct ml_error *error)
{
	struct alias *alias;
	uint64_t guid;
	size_t length;
	const char *name = line + strspn(line, BLANKS);

	if (!*name || *name == '#')
		return 0;
	if (!ml_number_take(&name, 16, &guid) || !isblank((unsigned char)*name))
		return ml_fail(error,
			       "expected a GUID and a name, as in 0x0002c90300001234 \"leaf 1\"");
	name += strspn(name, BLANKS);
	if (*name == '"') {
		name++;
		length = strcspn(name, "\"\r\n");
	} else {
		length = strcspn(name, "#");
	}
	while (length && isspace((unsigned char)name[length - 1]))
		length--;
	if (!length || length > LONGEST_ALIAS)
		return ml_fail(error, "a name must have 1 to %d bytes", LONGEST_ALIAS);
	/* The first name wins, as in the diagnostics. */
	if (ml_table_find(&map->aliases, guid))
		return 0;
	if (map->aliases.count == map->aliases.limit)
		return ml_fail(error, "more than %d names", MAX_NAMES);
	alias = ml_table_add(&map->aliases, guid);
	alias->name = strndup(name, length);
	return alias->name && !map->aliases.forgotten ? 0 : ml_fail(error, "out of memory");
}

static int add_lines(struct name_map *map, struct ml_source *source, struct ml_error *error)
{
	unsigned int number = 0;
	char line[ML_LONGEST_LINE];
	int status = 0;

	while (!status && ml_source_line(source, line)) {
		number++;
		status = add_line(map, line, error);
	}
	if (status)
		return ml_fail(error, "%s:%u: %s", ml_source_name(source), number, error->message);
	return ml_source_check(source, error);
}

struct name_map *name_map_read(const struct ml_input *input, struct ml_error *error)
{
	struct ml_source *source = ml_source_open_text(input, error);
	struct name_map *map = source ? calloc(1, sizeof(*map)) : NULL;

	if (!source)
		return NULL;
	ml_fail(error, "%s: out of memory", input->path);
	if (map) {
		map->aliases =
			(struct ml_table){ .entry_size = sizeof(struct alias), .limit = MAX_NAMES };
		if (ml_table_init(&map->aliases) || add_lines(map, source, error)) {
			name_map_free(map);
			map = NULL;
		}
	}
	ml_source_close(source);
	return map;
}

void name_map_free(struct name_map *map)
{
	struct alias *alias = NULL;

	if (!map)
		return;
	while ((alias = ml_table_next(&map->aliases, alias)))
		free(alias->name);
	ml_table_destroy(&map->aliases);
	free(map);
}

const char *name_map_find(const struct name_map *map, uint64_t guid)
{
	const struct alias *alias = map ? ml_table_find(&map->aliases, guid) : NULL;

	return alias ? alias->name : NULL;
}
