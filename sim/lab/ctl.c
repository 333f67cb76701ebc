// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include <errno.h>
#include <stdio.h>
#include <strings.h>
#include <sys/param.h>

#include "base/escape.h"
#include "base/quantity.h"
#include "base/suggest.h"
#include "sim/fabric/build.h"
#include "sim/fabric/capability.h"
#include "sim/fabric/configure.h"
#include "sim/fabric/find.h"
#include "sim/fabric/hosts.h"
#include "sim/fabric/link.h"
#include "sim/fabric/lock.h"
#include "sim/fabric/subnet.h"
#include "sim/fabric/traffic.h"
#include "sim/host/export.h"
#include "sim/host/host.h"
#include "sim/lab/ctl.h"
#include "sim/topology/show/show.h"
#include "sim/umad/issm.h"
#include "sim/umad/process_lock.h"

#define MANY 1000
#define VALUE_SIZE 512

static int link_action(const struct ctl *ctl, char **words, struct ml_error *error)
{
	struct port *port = ctl_find_cabled_port(ctl, words[0], error);

	if (!port)
		return -1;
	if (!ctl->rehearsal)
		link_plug(ctl->fabric, port, strcasecmp(words[1], "up") == 0);
	return 0;
}

static struct port *find_port_for_cable(const struct ctl *ctl, const char *text,
					struct ml_error *error)
{
	struct port *port = fabric_find_port(ctl->fabric, text, error);

	if (!port || (port->number && !node_device(ctl->fabric, port_node(port))->ethernet))
		return port;
	ml_fail(error, "%s takes no InfiniBand cable", text);
	return NULL;
}

struct port *ctl_find_cabled_port(const struct ctl *ctl, const char *text, struct ml_error *error)
{
	struct port *port = fabric_find_port(ctl->fabric, text, error);

	/* In a script, an earlier line may be the one that connects it. */
	if (!port || port->peer || node_device(ctl->fabric, port_node(port))->ethernet ||
	    (ctl->rehearsal && port->number))
		return port;
	ml_fail(error, "%s has no cable", text);
	return NULL;
}

static int connect_action(const struct ctl *ctl, char **words, struct ml_error *error)
{
	struct port *a = find_port_for_cable(ctl, words[0], error);
	struct port *b = a ? find_port_for_cable(ctl, words[1], error) : NULL;
	struct ml_rates cable = { 0 };

	if (!b)
		return -1;
	if (a == b)
		return ml_fail(error, "%s cannot be cabled to itself", words[0]);
	for (words += 2; *words; words++) {
		const char *speed = ctl_value_of(*words, "speed");
		const char *width = ctl_value_of(*words, "width");

		if (!speed && !width)
			return ml_fail(error, "'%s': a cable has a speed= or a width=", *words);
		if (speed ? speeds_parse(speed, &cable.speeds, error)
			  : widths_parse(width, &cable.widths, error))
			return -1;
	}
	if (!ctl->rehearsal)
		link_connect(ctl->fabric, a, b, cable);
	return 0;
}

/* A lone copy of @node in a fabric of its own, on which settings can be tried. */
static struct node *copy_for_trial(const struct fabric *real, const struct node *node,
				   struct fabric *scratch, struct ml_error *error)
{
	struct node_spec spec = { .name = node_name(real, node), .port_count = node->port_count };

	if (fabric_copy_users_models(scratch, real, error))
		return NULL;
	spec.model = fabric_find_model(scratch, node_device(real, node)->name, error);
	return spec.model ? fabric_add_node(scratch, &spec, error) : NULL;
}

/* Whether a MAD can read a setting may depend on earlier lines, so a rehearsal does not ask. */
static int apply_settings(struct fabric *fabric, struct node *node, struct port *port, char **words,
			  bool rehearsal, struct ml_error *error)
{
	for (; *words; words++) {
		const char *equals = strchr(*words, '=');
		char key[256];

		if (!equals)
			return ml_fail(error, "'%s' is not KEY=VALUE", *words);
		snprintf(key, sizeof(key), "%.*s", (int)(equals - *words), *words);
		if (!rehearsal && setting_check_readable(fabric, node, port, key, error))
			return -1;
		if (setting_apply(fabric, node, port, key, equals + 1, error))
			return -1;
	}
	return 0;
}

static int set_action(const struct ctl *ctl, char **words, struct ml_error *error)
{
	struct port *port;
	struct node *node = fabric_find_target(ctl->fabric, words[0], &port, error);
	struct fabric *scratch;
	int result;

	if (!node)
		return -1;
	if (!ctl->rehearsal)
		return apply_settings(ctl->fabric, node, port, words + 1, false, error);
	scratch = fabric_create(NULL, error);
	if (scratch)
		scratch->schema = ctl->fabric->schema;
	node = scratch ? copy_for_trial(ctl->fabric, node, scratch, error) : NULL;
	/* What a port can enable depends on what it supports by then. */
	if (node && (node_configure(scratch, node, "speed", ml_speed_name(ML_SPEEDS - 1), error) ||
		     node_configure(scratch, node, "width", ml_width_name(ML_WIDTHS - 1), error)))
		node = NULL;
	if (node && port)
		port = node_port(node, port->number);
	result = node ? apply_settings(scratch, node, port, words + 1, true, error) : -1;
	fabric_close(scratch);
	return result;
}

/* As fabric_find_target(), but a host stands for its first adapter. */
static struct node *find_target_or_host(const struct ctl *ctl, const char *text, struct port **port,
					struct ml_error *error)
{
	struct ml_error unused;

	return fabric_find_target(ctl->fabric, text, port, error)
		       ?: fabric_find_node_or_host(ctl->fabric, text, &unused);
}

static void print_line(const struct ctl *ctl, const char *text)
{
	char escaped[ML_ESCAPED_SIZE(VALUE_SIZE)];

	ml_escape(escaped, ml_span(text, MIN(strlen(text), VALUE_SIZE)), ML_TEXT_TERMINAL);
	if (!ctl->rehearsal)
		fprintf(ctl->out, "%s\n", escaped);
}

/* As programs see it under -n HOST. */
static int print_device_name(const struct ctl *ctl, struct node *node, struct ml_error *error)
{
	struct host host;

	host_init(&host, ctl->fabric, node_first_in_host(ctl->fabric, node));
	for (unsigned int i = 0; i < host.device_count; i++) {
		if (host.devices[i].node == node) {
			print_line(ctl, host.devices[i].name);
			return 0;
		}
	}
	return ml_fail(error, "a host shows only its first %d adapters", HOST_MAX_DEVICES);
}

static int print_value(const struct ctl *ctl, struct port *port, const char *key,
		       struct ml_error *error)
{
	struct node *node = port_node(port);
	char text[VALUE_SIZE];

	if (strcasecmp(key, "host") == 0) {
		print_line(ctl, node_host_name(ctl->fabric, node));
	} else if (strcasecmp(key, "adapters") == 0) {
		for_each_adapter_of_host(adapter, ctl->fabric, node)
			print_line(ctl, node_name(ctl->fabric, adapter));
	} else if (strcasecmp(key, "device-name") == 0) {
		return print_device_name(ctl, node, error);
	} else {
		if (port_describe(ctl->fabric, port, key, text, sizeof(text), error))
			return -1;
		print_line(ctl, text);
	}
	return 0;
}

static int get_action(const struct ctl *ctl, char **words, struct ml_error *error)
{
	struct port *port;
	struct node *node = find_target_or_host(ctl, words[0], &port, error);

	if (!node)
		return -1;
	port = port ?: end_port(node_port(node, 1));
	issm_refresh(ctl->fabric, end_port(port));
	while (*++words) {
		if (print_value(ctl, port, *words, error))
			return -1;
	}
	return 0;
}

static int hosts_action(const struct ctl *ctl, char **words, struct ml_error *error)
{
	(void)words;
	(void)error;
	for_each_node(node, ctl->fabric) {
		if (node->is_first_in_host && node_is_in_host(node))
			print_line(ctl, node_host_name(ctl->fabric, node));
	}
	return 0;
}

static int parse_rate(const char *text, uint64_t *rate, struct ml_error *error)
{
	*rate = 0;
	return strcasecmp(text, "none") == 0 ? 0 : ml_bit_rate_parse(text, rate, error);
}

/* A node stands for its first port that has a cable. */
static struct port *find_flow_end(const struct ctl *ctl, const char *text, struct ml_error *error)
{
	struct port *named;
	struct node *node = find_target_or_host(ctl, text, &named, error);

	if (!node)
		return NULL;
	if (node_device(ctl->fabric, node)->ethernet) {
		ml_fail(error, "%s is on Ethernet, which has no routes here", text);
		return NULL;
	}
	if (named)
		return end_port(named);
	for_each_port(port, node) {
		if (port->peer)
			return end_port(port);
	}
	return end_port(node_port(node, 1));
}

static int spread_action(const struct ctl *ctl, char **words __attribute__((unused)),
			 struct ml_error *error)
{
	return traffic_spread_flows(ctl->fabric) ? 0 : fabric_fail_no_room(ctl->fabric, error);
}

static int flow_action(const struct ctl *ctl, char **words, struct ml_error *error)
{
	struct port *from = find_flow_end(ctl, words[0], error);
	struct port *to = from ? find_flow_end(ctl, words[1], error) : NULL;
	uint64_t rate;

	if (!to || parse_rate(words[2], &rate, error))
		return -1;
	if (from == to)
		return ml_fail(error, "traffic from %s to itself crosses no link", words[0]);
	if (ctl->rehearsal)
		return 0;
	if (!traffic_set_flow(ctl->fabric, from, to, rate))
		return fabric_fail_no_room(ctl->fabric, error);
	if (!ctl->flows_wait)
		return spread_action(ctl, words, error);
	*ctl->flows_wait = true;
	return 0;
}

static int traffic_action(const struct ctl *ctl, char **words, struct ml_error *error)
{
	struct port *port;
	uint64_t rate;

	if (words[2])
		return flow_action(ctl, words, error);
	port = ctl_find_cabled_port(ctl, words[0], error);
	if (!port || parse_rate(words[1], &rate, error))
		return -1;
	if (!ctl->rehearsal && !traffic_set_link(ctl->fabric, port, rate))
		return fabric_fail_no_room(ctl->fabric, error);
	return 0;
}

static int show_action(const struct ctl *ctl, char **words, struct ml_error *error)
{
	const char *format = words[0] ?: ctl->format;

	return ctl->rehearsal ? 0 : topology_show(ctl->fabric, format, ctl->out, error);
}

static int sysfs_action(const struct ctl *ctl, char **words, struct ml_error *error)
{
	struct node *node = fabric_find_node_or_host(ctl->fabric, ctl->node, error);

	if (!node)
		return -1;
	return ctl->rehearsal ? 0 : sysfs_export(ctl->fabric, node, words[0], error);
}

enum access {
	READS,
	WRITES,
	LOCKS_FOR_ITSELF,
};

static const struct action {
	const char *name, *arguments;
	int (*perform)(const struct ctl *ctl, char **words, struct ml_error *error);
	size_t fewest, most;
	enum access access;
} actions[] = {
	{ "link", "PORT up|down", link_action, 2, 2, WRITES },
	{ "connect", "PORT PORT", connect_action, 2, 4, WRITES },
	{ "set", "PORT KEY=VALUE...", set_action, 2, MANY, WRITES },
	{ "get", "PORT KEY...", get_action, 2, MANY, READS },
	{ "hosts", "and nothing more", hosts_action, 0, 0, READS },
	{ "fault", "NODE|PORT [attr=NAME] [smp=lid|directed] FAULT...", ctl_fault, 2, MANY,
	  WRITES },
	{ "traffic", "PORT RATE, or NODE NODE RATE", traffic_action, 2, 3, WRITES },
	{ "reset", "and nothing more", ctl_reset, 0, 0, LOCKS_FOR_ITSELF },
	{ "show", "[FORMAT]", show_action, 0, 1, READS },
	{ "sysfs", "DIR", sysfs_action, 1, 1, LOCKS_FOR_ITSELF },
	{ "script", "FILE", ctl_script, 1, 1, LOCKS_FOR_ITSELF },
};

static const struct action *find_action(char **words, struct ml_error *error)
{
	struct ml_suggestion nearest = { .typed = words[0] ?: "" };

	for (size_t i = 0; i < ML_COUNT(actions); i++) {
		if (strcasecmp(nearest.typed, actions[i].name) == 0)
			return &actions[i];
		ml_suggest(&nearest, actions[i].name);
	}
	if (words[0])
		ml_fail(error, "no action '%s'%s", words[0], nearest.hint);
	else
		ml_fail(error, "an action is missing");
	return NULL;
}

int ctl_check_usage(char **words, struct ml_error *error)
{
	const struct action *action = find_action(words, error);
	size_t count = 0;

	if (!action)
		return -1;
	while (words[count + 1])
		count++;
	if (count < action->fewest || count > action->most ||
	    (action->perform == link_action && count == 2 && strcasecmp(words[2], "up") != 0 &&
	     strcasecmp(words[2], "down") != 0))
		return ml_fail(error, "expected %s %s", action->name, action->arguments);
	return 0;
}

static int perform_change(const struct ctl *ctl, const struct action *action, char **words,
			  struct ml_error *error)
{
	int result;

	if (fabric_lock_or_fail(ctl->fabric, error))
		return -1;
	result = action->perform(ctl, words, error);
	subnet_sweep(ctl->fabric);
	fabric_unlock(ctl->fabric);
	return result;
}

static int perform(const struct ctl *ctl, const struct action *action, char **arguments,
		   struct ml_error *error)
{
	int result;

	if (action->access == LOCKS_FOR_ITSELF)
		return action->perform(ctl, arguments, error);
	process_lock(ctl->fabric);
	if (action->access == WRITES && !ctl->rehearsal)
		result = perform_change(ctl, action, arguments, error);
	else
		result = action->perform(ctl, arguments, error);
	process_unlock(ctl->fabric);
	return result;
}

int ctl_perform(const struct ctl *ctl, char **words, struct ml_error *error)
{
	const struct action *action = find_action(words, error);

	return action ? perform(ctl, action, words + 1, error) : -1;
}

int ctl_spread_flows(const struct ctl *ctl, struct ml_error *error)
{
	static const struct action spread = { .perform = spread_action, .access = WRITES };

	if (!*ctl->flows_wait)
		return 0;
	*ctl->flows_wait = false;
	return perform(ctl, &spread, NULL, error);
}

const char *ctl_value_of(const char *word, const char *key)
{
	size_t length = strlen(key);

	if (strncasecmp(word, key, length) != 0 || word[length] != '=')
		return NULL;
	return word + length + 1;
}
