// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The `routes` section: for each switch, the LIDs that leave by each port. */
#include <strings.h>

#include "base/quantity.h"
#include "sim/fabric/route.h"
#include "sim/topology/file/file.h"
#include "sim/topology/file/reader.h"

/* Ranges multiply the work that a short file asks for. */
#define MAX_ROUTES (1 << 28)
#define BLANKS " \t\n"

struct lid_run {
	uint64_t first, last, step;
};

static bool take_number_after(const char **text, char mark, uint64_t *value)
{
	if (**text != mark)
		return true;
	++*text;
	return ml_number_take(text, 0, value);
}

/* "7", "1-40" or "1-40/8". */
static bool take_run(const char **text, struct lid_run *run)
{
	if (!ml_number_take(text, 0, &run->first))
		return false;
	run->last = run->first;
	run->step = 1;
	return take_number_after(text, '-', &run->last) &&
	       take_number_after(text, '/', &run->step) &&
	       (!**text || strchr(BLANKS ",", **text)) && run->first && run->first <= run->last &&
	       run->last <= ML_LID_MAX_UNICAST && run->step && run->step <= ML_LID_MAX_UNICAST;
}

static int read_lids(struct file_reader *reader, const struct ml_yaml *lids, struct node *sw,
		     uint8_t port)
{
	const char *text = lids->text;
	struct lid_run run;

	if (ml_yaml_expect(lids, ML_YAML_SCALAR, reader->error))
		return -1;
	while (*(text += strspn(text, BLANKS ","))) {
		const char *start = text;

		if (!take_run(&text, &run))
			return ml_yaml_fail(
				lids, reader->error,
				"'%.*s' is not LID, FIRST-LAST or FIRST-LAST/STEP, with LIDs from 1 to %d",
				(int)strcspn(start, BLANKS ","), start, ML_LID_MAX_UNICAST);
		for (uint64_t lid = run.first; lid <= run.last; lid += run.step) {
			if (++reader->routes > MAX_ROUTES)
				return ml_yaml_fail(lids, reader->error,
						    "a file is limited to %d routes", MAX_ROUTES);
			if (!route_give(reader->fabric, sw, lid, port)) {
				fabric_fail_no_room(reader->fabric, reader->error);
				return file_locate(reader, lids);
			}
		}
	}
	return 0;
}

/* A real table may name a port that the switch lacks, so a file may too. */
static int read_exit(struct file_reader *reader, const struct ml_yaml *exit, struct node *sw)
{
	uint64_t port = NO_ROUTE;

	if (strcasecmp(exit->key, NO_ROUTE_KEY) != 0 &&
	    (!ml_number_parse(exit->key, &port) || port > NO_ROUTE))
		return ml_yaml_fail(exit, reader->error,
				    "'%s' is neither a port number nor '" NO_ROUTE_KEY "'",
				    exit->key);
	for (size_t i = 0; i < ml_yaml_length(exit); i++) {
		if (read_lids(reader, ml_yaml_item(exit, i), sw, port))
			return -1;
	}
	return 0;
}

static int read_table(struct file_reader *reader, const struct ml_yaml *table, const char *name)
{
	struct node *sw = file_node(reader, table, name);

	if (!sw || ml_yaml_expect(table, ML_YAML_MAP, reader->error))
		return -1;
	if (!node_is_switch(sw))
		return ml_yaml_fail(table, reader->error, "%s is not a switch, so it has no routes",
				    name);
	for (size_t i = 0; i < table->count; i++) {
		if (read_exit(reader, &table->items[i], sw))
			return -1;
	}
	return 0;
}

int file_read_routes(struct file_reader *reader, const struct ml_yaml *routes)
{
	char name[RANGE_TEXT_SIZE];
	struct range range;

	for (const struct ml_yaml *table = routes->items; table < routes->items + routes->count;
	     table++) {
		if (ml_yaml_is_empty(table))
			continue;
		if (file_range(reader, table, table->key, strlen(table->key), &range))
			return -1;
		for (size_t i = 0; i < range.count; i++) {
			if (read_table(reader, table, range_name(&range, i, name)))
				return -1;
		}
	}
	return 0;
}
