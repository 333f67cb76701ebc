// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* `ctl fault`: from words to faults. */
#include <stdio.h>
#include <strings.h>

#include "base/clock.h"
#include "base/quantity.h"
#include "base/suggest.h"
#include "sim/fabric/capability.h"
#include "sim/fabric/counters.h"
#include "sim/fabric/find.h"
#include "sim/fabric/raw_key.h"
#include "sim/lab/ctl.h"
#include "sim/umad/fault.h"

#define SHORTEST_FLAP ML_NS_PER_MS

struct fault_order {
	const struct ctl *ctl;
	const char *target;
	struct fault_scope scope;
	struct fault_effects effects;
};

static int drop(struct fault_order *order, const char *value, struct ml_error *error)
{
	return ml_chance_parse(value ?: "1", &order->effects.drop, error);
}

static int duplicate(struct fault_order *order, const char *value, struct ml_error *error)
{
	return ml_chance_parse(value ?: "1", &order->effects.duplicate, error);
}

static int delay(struct fault_order *order, const char *value, struct ml_error *error)
{
	return ml_duration_parse(value ?: "", &order->effects.delay, error);
}

static int status(struct fault_order *order, const char *value, struct ml_error *error)
{
	const char *text = value ?: "", *chance = strchr(text, '@');
	uint64_t number;
	char name[64];

	snprintf(name, sizeof(name), "%.*s", (int)strcspn(text, "@"), text);
	if (ml_value_parse(FIELD_MAD_DirectedStatus, name, &number, error))
		return -1;
	order->effects.status = (uint16_t)number;
	return ml_chance_parse(chance ? chance + 1 : "1", &order->effects.status_chance, error);
}

static bool is_for_all_mads(const struct fault_scope *scope)
{
	return !scope->attribute && scope->routing == FAULT_ANY_MAD;
}

static int need_link(const struct fault_order *order, const char *fault, struct ml_error *error)
{
	if (!order->scope.port || !is_for_all_mads(&order->scope))
		return ml_fail(error, "%s is for a link: name a PORT, and no attr= or smp=", fault);
	return ctl_find_cabled_port(order->ctl, order->target, error) ? 0 : -1;
}

static int flap(struct fault_order *order, const char *value, struct ml_error *error)
{
	uint64_t *period = &order->effects.flap_period;

	if (need_link(order, "flap", error) || ml_duration_parse(value ?: "1s", period, error))
		return -1;
	return *period && *period < SHORTEST_FLAP ? ml_fail(error, "a flap takes at least 1ms") : 0;
}

static int degrade(struct fault_order *order, const char *value, struct ml_error *error)
{
	struct ml_rates limit = { 0 };

	value = value ?: "1x";
	if (need_link(order, "degrade", error) ||
	    (ml_width_by_name(value) != ML_WIDTHS ? widths_parse(value, &limit.widths, error)
						  : speeds_parse(value, &limit.speeds, error)))
		return -1;
	if (!order->ctl->rehearsal && !fault_degrade(order->ctl->fabric, order->scope.port, limit))
		return fabric_fail_no_room(order->ctl->fabric, error);
	return 0;
}

static bool in_scope(const struct fault_order *order, const struct port *port)
{
	return order->scope.port ? port == order->scope.port : port->number > 0;
}

static int climb(struct fault_order *order, const struct ml_field *counter, unsigned int index,
		 const char *value, struct ml_error *error)
{
	double per_second;

	if (order->scope.routing != FAULT_ANY_MAD)
		return ml_fail(error, "a counter climbs with time, so it takes no smp=");
	if (ml_frequency_parse(value ?: "", &per_second, error))
		return -1;
	for_each_port(port, order->scope.node) {
		if (!order->ctl->rehearsal && in_scope(order, port) &&
		    !counter_climb(order->ctl->fabric, port, counter, index, per_second))
			return fabric_fail_no_room(order->ctl->fabric, error);
	}
	return 0;
}

static int errors(struct fault_order *order, const char *value, struct ml_error *error)
{
	return climb(order, FIELD_PortCounters_SymbolErrorCounter, 0, value, error);
}

static int climb_named(struct fault_order *order, const char *name, const char *value,
		       struct ml_error *error)
{
	struct raw_key key;

	if (raw_key_read(order->ctl->fabric, name, &key, error))
		return -1;
	if (!raw_key_is_counter(&key))
		return ml_fail(error, "%s is not a counter", name);
	return climb(order, key.path.field, key.index, value, error);
}

static int none(struct fault_order *order, const char *value, struct ml_error *error)
{
	if (value)
		return ml_fail(error, "none takes no value");
	order->effects = (struct fault_effects){ 0 };
	if (order->ctl->rehearsal)
		return 0;
	fault_clear(order->ctl->fabric, &order->scope);
	for_each_port(port, order->scope.node) {
		if (in_scope(order, port) && is_for_all_mads(&order->scope))
			counters_stop_climbing(order->ctl->fabric, port);
	}
	return 0;
}

static const struct {
	const char *name;
	int (*take)(struct fault_order *order, const char *value, struct ml_error *error);
} faults[] = {
	{ "drop", drop },	    { "silent", drop },	  { "delay", delay },
	{ "duplicate", duplicate }, { "status", status }, { "flap", flap },
	{ "degrade", degrade },	    { "errors", errors }, { "none", none },
};

static int take_fault(struct fault_order *order, const char *word, struct ml_error *error)
{
	const char *equals = strchr(word, '='), *value = equals ? equals + 1 : NULL;
	char name[256];
	struct ml_suggestion nearest = { .typed = name };

	snprintf(name, sizeof(name), "%.*s", (int)strcspn(word, "="), word);
	if (strchr(name, '.'))
		return climb_named(order, name, value, error);
	for (size_t i = 0; i < ML_COUNT(faults); i++) {
		if (strcasecmp(name, faults[i].name) == 0)
			return faults[i].take(order, value, error);
		ml_suggest(&nearest, faults[i].name);
	}
	return ml_fail(error, "no fault '%s'%s", name, nearest.hint);
}

static int take_attribute(const struct ml_schema *schema, struct fault_scope *scope,
			  const char *name, struct ml_error *error)
{
	if (scope->attribute)
		return ml_fail(error, "a fault has one attr=; repeat the command for another");
	scope->attribute = ml_layout_find(schema, name, error);
	if (!scope->attribute)
		return -1;
	if (scope->attribute->kind != ML_LAYOUT_ATTRIBUTE)
		return ml_fail(error, "%s is not an attribute", name);
	return 0;
}

static int take_routing(struct fault_scope *scope, const char *name, struct ml_error *error)
{
	if (scope->routing != FAULT_ANY_MAD)
		return ml_fail(error, "a fault has one smp=; repeat the command for another");
	if (strcasecmp(name, "lid") == 0)
		scope->routing = FAULT_LID_ROUTED_SMPS;
	else if (strcasecmp(name, "directed") == 0)
		scope->routing = FAULT_DIRECTED_SMPS;
	else
		return ml_fail(error, "smp= takes lid or directed, not '%s'", name);
	return 0;
}

int ctl_fault(const struct ctl *ctl, char **words, struct ml_error *error)
{
	struct fault_order order = { .ctl = ctl, .target = *words++ };
	struct fault_scope *scope = &order.scope;
	size_t taken = 0;

	scope->node = fabric_find_target(ctl->fabric, order.target, &scope->port, error);
	if (!scope->node)
		return -1;
	for (char **word = words; *word; word++) {
		const char *name = ctl_value_of(*word, "attr");
		const char *routing = ctl_value_of(*word, "smp");

		if (routing && take_routing(scope, routing, error))
			return -1;
		if (name && take_attribute(ctl->fabric->schema, scope, name, error))
			return -1;
	}
	order.effects = fault_get(ctl->fabric, scope);
	for (; *words; words++) {
		if (ctl_value_of(*words, "attr") || ctl_value_of(*words, "smp"))
			continue;
		if (take_fault(&order, *words, error))
			return -1;
		taken++;
	}
	if (!taken)
		return ml_fail(error, "a fault is missing, such as drop=0.1");
	if (!ctl->rehearsal && !fault_set(ctl->fabric, scope, &order.effects))
		return fabric_fail_no_room(ctl->fabric, error);
	return 0;
}
