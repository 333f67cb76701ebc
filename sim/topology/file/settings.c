// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The keys that both nodes and ports take. */
#include <inttypes.h>
#include <strings.h>

#include "base/suggest.h"
#include "sim/fabric/capability.h"
#include "sim/fabric/configure.h"
#include "sim/fabric/raw_key.h"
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

	if (!value)
		return -1;
	if (setting_apply(reader->fabric, subject->node, subject->port, key, value, reader->error))
		return file_locate(reader, setting);
	return 0;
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

static bool is_outdated(const struct file_reader *reader, const struct setting_target *subject,
			const struct ml_layout *attribute)
{
	const struct file_overlay *overlay = reader->overlay;
	const struct port *port = subject->port ?: node_port(subject->node, 1);

	return overlay && overlay->is_outdated(overlay->context, port, attribute);
}

int settings_overlay_fec(struct file_reader *reader, const struct ml_yaml *map,
			 const struct setting_target *subject)
{
	const struct ml_yaml *fec = ml_yaml_find(map, "fec");

	if (!fec || is_outdated(reader, subject, LAYOUT_PortInfoExtended))
		return 0;
	/* setting_apply() would also reset the speeds that the other sources show as enabled. */
	for_each_port(port, subject->node) {
		if ((!subject->port || port == subject->port) &&
		    fec_parse(fec->text ?: "", &port->capability.fec, reader->error))
			return file_locate(reader, fec);
	}
	return 0;
}

struct parsed_key {
	struct raw_key raw;
	bool is_kept; /* as raw_key_check_kept() says */
};

/* A snapshot has a few keys a million times, so each is looked up in the schema once. */
static const struct parsed_key *parse_key(struct file_reader *reader, const struct ml_yaml *setting)
{
	struct parsed_key *key = ml_index_find_name(&reader->raw_keys, setting->key);
	struct ml_error unused;

	if (key)
		return key;
	key = ml_arena_alloc(&reader->arena, 1, sizeof(*key));
	if (!key || !ml_index_add_name(&reader->raw_keys, setting->key, key)) {
		ml_yaml_fail(setting, reader->error, "out of memory");
		return NULL;
	}
	if (raw_key_read(reader->fabric, setting->key, &key->raw, reader->error)) {
		file_locate(reader, setting);
		return NULL;
	}
	key->is_kept = raw_key_check_kept(&key->raw, &unused) == 0;
	return key;
}

static int apply_raw(struct file_reader *reader, const struct ml_yaml *setting,
		     const struct setting_target *subject)
{
	char buffer[RANGE_TEXT_SIZE];
	const char *value = settings_text(reader, setting, buffer);
	const struct parsed_key *key = value ? parse_key(reader, setting) : NULL;

	if (!key)
		return -1;
	/* A twin takes no field that a manager sets from the other sources. */
	if (!key->raw.path.field->set && is_outdated(reader, subject, key->raw.path.layout))
		return 0;
	if (setting_apply_raw(reader->fabric, subject->node, subject->port, &key->raw, value,
			      reader->error))
		return file_locate(reader, setting);
	return 0;
}

/* Only a warning, since `ctl show yaml` of another version may have written the file. */
static void warn_if_unreadable(struct file_reader *reader, const struct ml_yaml *setting,
			       const struct setting_target *subject)
{
	const struct parsed_key *key = ml_index_find_name(&reader->raw_keys, setting->key);
	struct ml_error why;

	if ((!key->is_kept && raw_key_check_kept(&key->raw, &why)) ||
	    setting_check_served(reader->fabric, subject->node, subject->port, &key->raw, &why))
		ml_log_warn(reader->log, setting->line, "%s", why.message);
}

int settings_apply_raw(struct file_reader *reader, const struct ml_yaml *map,
		       const struct setting_target *subject)
{
	const struct ml_yaml *end = map->items + map->count;

	for (const struct ml_yaml *item = map->items; item < end; item++) {
		if (is_raw(item->key) && apply_raw(reader, item, subject))
			return -1;
	}
	for (const struct ml_yaml *item = map->items; item < end; item++) {
		if (subject->index == 0 && is_raw(item->key))
			warn_if_unreadable(reader, item, subject);
	}
	return 0;
}
