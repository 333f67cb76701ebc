// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The keys that both nodes and ports take. */
#include <inttypes.h>
#include <strings.h>

#include "base/suggest.h"
#include "sim/fabric/configure.h"
#include "sim/topology/file/reader.h"

static bool is_raw(const char *key)
{
	return strchr(key, '.');
}

static bool is_listed(const char *key, const char *const *names)
{
	while (*names && strcasecmp(key, *names) != 0)
		names++;
	return *names;
}

static void suggest_all(struct ml_suggestion *nearest, const char *const *names)
{
	for (; *names; names++)
		ml_suggest(nearest, *names);
}

int settings_check(const struct file_reader *reader, const struct ml_yaml *map,
		   const char *const *own)
{
	if (ml_yaml_expect(map, ML_YAML_MAP, reader->error))
		return -1;
	for (const struct ml_yaml *item = map->items; item < map->items + map->count; item++) {
		struct ml_suggestion nearest = { .typed = item->key };

		if (is_raw(item->key) || is_listed(item->key, own) ||
		    is_listed(item->key, capability_keys))
			continue;
		suggest_all(&nearest, own);
		suggest_all(&nearest, capability_keys);
		return ml_yaml_fail(item, reader->error, "unknown key '%s'%s", item->key,
				    nearest.hint);
	}
	return 0;
}

const char *settings_text(const struct file_reader *reader, const struct ml_yaml *value,
			  char buffer[RANGE_TEXT_SIZE])
{
	size_t used = 0;

	if (value->kind != ML_YAML_LIST || !value->count)
		return ml_yaml_expect(value, ML_YAML_SCALAR, reader->error) ? NULL : value->text;
	for (size_t i = 0; i < value->count && used < RANGE_TEXT_SIZE; i++) {
		const char *before = value->count == 1 ? "only:" : i ? "," : "";

		if (ml_yaml_expect(&value->items[i], ML_YAML_SCALAR, reader->error))
			return NULL;
		used += snprintf(buffer + used, RANGE_TEXT_SIZE - used, "%s%s", before,
				 value->items[i].text);
	}
	return buffer;
}

int settings_number(const struct file_reader *reader, const struct ml_yaml *map, const char *key,
		    uint64_t step, uint64_t max, uint64_t *value)
{
	const struct ml_yaml *first = ml_yaml_find(map, key);

	if (!first)
		return 0;
	if (ml_yaml_number(first, max, value, reader->error))
		return -1;
	if (step > max - *value)
		return ml_yaml_fail(first, reader->error, "the range takes %s past %#" PRIx64, key,
				    max);
	*value += step;
	return 0;
}

static int configure(const struct file_reader *reader, const struct ml_yaml *setting,
		     const char *key, const struct setting_target *subject)
{
	char buffer[RANGE_TEXT_SIZE];
	const char *value = settings_text(reader, setting, buffer);
	int status;

	if (!value)
		return -1;
	if (subject->port)
		status = port_configure(reader->fabric, subject->port, key, value, reader->error);
	else
		status = node_configure(reader->fabric, subject->node, key, value, reader->error);
	return status ? file_locate(reader, setting) : 0;
}

/* A node's `lid`, `lmc` and `port-guid` are those of its first end port. */
static int apply_addresses(const struct file_reader *reader, const struct ml_yaml *map,
			   const struct setting_target *subject)
{
	struct port *port = end_port(subject->port ? subject->port : node_port(subject->node, 1));
	uint64_t lid = port_get(port, PortInfo_LID), lmc = port_get(port, PortInfo_LMC);

	if (settings_number(reader, map, "lmc", 0, ml_max(PortInfo_LMC), &lmc) ||
	    settings_number(reader, map, "lid", subject->index << lmc, ML_LID_MAX_UNICAST, &lid))
		return -1;
	port_set(port, PortInfo_LID, lid);
	port_set(port, PortInfo_LMC, lmc);
	if (!subject->port)
		return settings_number(reader, map, "port-guid",
				       subject->index * guid_step(subject->node->port_count),
				       UINT64_MAX, &port->guid);
	return settings_number(reader, map, "guid", subject->index, UINT64_MAX, &port->guid);
}

int settings_apply_capabilities(const struct file_reader *reader, const struct ml_yaml *map,
				const struct setting_target *subject)
{
	for (const char *const *key = capability_keys; *key; key++) {
		const struct ml_yaml *setting = ml_yaml_find(map, *key);

		/* A node was made as its device. */
		if (!setting || (!subject->port && strcmp(*key, "device") == 0))
			continue;
		if (configure(reader, setting, *key, subject))
			return -1;
	}
	return apply_addresses(reader, map, subject);
}

int settings_apply_raw(struct file_reader *reader, const struct ml_yaml *map,
		       const struct setting_target *subject)
{
	for (const struct ml_yaml *item = map->items; item < map->items + map->count; item++) {
		if (is_raw(item->key) && configure(reader, item, item->key, subject))
			return -1;
	}
	/* Only a warning, since `ctl show yaml` of another version may have written the file. */
	for (const struct ml_yaml *item = map->items; item < map->items + map->count; item++) {
		struct ml_error why;

		if (subject->index == 0 && setting_check_readable(reader->fabric, subject->node,
								  subject->port, item->key, &why))
			ml_log_warn(reader->log, item->line, "%s", why.message);
	}
	return 0;
}
