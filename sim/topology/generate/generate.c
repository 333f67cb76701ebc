// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/topology/generate/generate.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/suggest.h"
#include "codec/value.h"
#include "sim/fabric/build.h"
#include "sim/fabric/capability.h"
#include "sim/topology/generate/plan.h"

#define DEFAULT_SPEED ML_NDR
#define COMMON_KEYS "hosts", "speed", "width", "radix", "adapter", "switch"

static const struct generator {
	const char *name;
	int (*run)(struct plan *plan);
	const char *keys[9];
} generators[] = {
	{ "fat-tree", generate_fat_tree, { COMMON_KEYS, "levels" } },
	{ "torus", generate_torus, { COMMON_KEYS, "dims" } },
	{ "dragonfly", generate_dragonfly, { COMMON_KEYS, "groups", "switches" } },
};

static const struct generator *find_generator(const char *source)
{
	size_t length = strcspn(source, ":");

	for (size_t i = 0; i < ML_COUNT(generators); i++) {
		if (strncasecmp(source, generators[i].name, length) == 0 &&
		    !generators[i].name[length])
			return &generators[i];
	}
	return NULL;
}

/* A file wins. What only looks like a generator counts as one, to get a message that helps. */
bool topology_is_generator(const char *source)
{
	bool has_settings = strchr(source, ':') && strchr(source, '=') && !strchr(source, '/');

	return (has_settings || find_generator(source)) && access(source, F_OK) != 0;
}

static int read_count(const struct plan *plan, const char *key, const char *text, unsigned int max,
		      unsigned int *count)
{
	uint64_t value;

	if (!ml_number_parse(text, &value) || value < 1 || value > max)
		return ml_fail(plan->loader->log->error,
			       "%s is a number from 1 to the limit of %u, not '%s'", key, max,
			       text);
	*count = (unsigned int)value;
	return 0;
}

static int read_dimensions(struct plan *plan, char *text)
{
	plan->dimension_count = 0;
	while (text) {
		if (plan->dimension_count == TORUS_MAX_DIMENSIONS)
			return ml_fail(plan->loader->log->error,
				       "a torus is limited to %d dimensions", TORUS_MAX_DIMENSIONS);
		if (read_count(plan, "a dimension", strsep(&text, "xX"), ML_LID_MAX_UNICAST,
			       &plan->dimensions[plan->dimension_count++]))
			return -1;
	}
	return 0;
}

static int read_model(const struct plan *plan, const char *name, uint8_t type,
		      const struct model **model)
{
	*model = fabric_find_model(plan->loader->fabric, name, plan->loader->log->error);
	if (*model && ((*model)->device.node_type != type || (*model)->device.ethernet))
		return ml_fail(plan->loader->log->error, "%s is not an InfiniBand %s", name,
			       ml_generic_device(type)->name);
	return *model ? 0 : -1;
}

static int read_value(struct plan *plan, const char *key, char *text)
{
	if (strcmp(key, "speed") == 0)
		return speeds_parse(text, &plan->capability.speeds, plan->loader->log->error);
	if (strcmp(key, "width") == 0)
		return widths_parse(text, &plan->capability.widths, plan->loader->log->error);
	if (strcmp(key, "adapter") == 0)
		return read_model(plan, text, NodeType_CA, &plan->adapter_model);
	if (strcmp(key, "switch") == 0)
		return read_model(plan, text, NodeType_Switch, &plan->switch_model);
	if (strcmp(key, "dims") == 0)
		return read_dimensions(plan, text);
	if (strcmp(key, "radix") == 0)
		return read_count(plan, key, text, ML_NODE_MAX_PORTS, &plan->radix);
	if (strcmp(key, "levels") == 0)
		return read_count(plan, key, text, 3, &plan->levels);
	if (strcmp(key, "groups") == 0)
		return read_count(plan, key, text, ML_LID_MAX_UNICAST, &plan->groups);
	if (strcmp(key, "switches") == 0)
		return read_count(plan, key, text, ML_NODE_MAX_PORTS, &plan->switches);
	return read_count(plan, key, text, ML_LID_MAX_UNICAST, &plan->hosts);
}

static int read_setting(struct plan *plan, const struct generator *generator, char *setting)
{
	char *value = setting + strspn(setting, " ");
	struct ml_suggestion nearest = { .typed = strsep(&value, "=") };

	if (!value)
		return ml_fail(plan->loader->log->error, "'%s' is not KEY=VALUE", setting);
	for (const char *const *key = generator->keys; *key; key++) {
		if (ml_suggest(&nearest, *key))
			return read_value(plan, *key, value);
	}
	return ml_fail(plan->loader->log->error, "unknown key '%s'%s", nearest.typed, nearest.hint);
}

static int choose_model(const struct plan *plan, uint8_t type, const struct model **model)
{
	unsigned int speeds = plan->capability.speeds;
	enum ml_speed speed = speeds ? ml_best_speed(speeds) : DEFAULT_SPEED;

	if (!*model)
		*model = fabric_add_model(plan->loader->fabric, ml_device_for_speed(type, speed),
					  plan->loader->log->error);
	return *model ? 0 : -1;
}

static int read_plan(struct plan *plan, const struct generator *generator, char *text)
{
	struct ml_suggestion nearest = { .typed = strsep(&text, ":") };

	if (!generator) {
		for (size_t i = 0; i < ML_COUNT(generators); i++)
			ml_suggest(&nearest, generators[i].name);
		return ml_fail(plan->loader->log->error, "no such file, and no generator '%s'%s",
			       nearest.typed, nearest.hint);
	}
	while (text && *text) {
		if (read_setting(plan, generator, strsep(&text, ",")))
			return -1;
	}
	if (choose_model(plan, NodeType_CA, &plan->adapter_model))
		return -1;
	return choose_model(plan, NodeType_Switch, &plan->switch_model);
}

int topology_generate(struct fabric *fabric, struct ml_log *log)
{
	const struct generator *generator = find_generator(log->source);
	struct plan plan = { .loader = &(struct loader){ .fabric = fabric, .log = log } };
	char *text = strdup(log->source);
	int status;

	if (!text)
		return ml_log_fail(log, 0, "out of memory");
	if (read_plan(&plan, generator, text) || !generator)
		status = ml_log_fail(log, 0, "%s", log->error->message);
	else
		status = generator->run(&plan);
	free(plan.switch_nodes);
	free(text);
	return status;
}
