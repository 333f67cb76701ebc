// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/fabric/configure.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "base/suggest.h"
#include "sim/fabric/build.h"
#include "sim/fabric/capability.h"
#include "sim/fabric/find.h"
#include "sim/fabric/link.h"
#include "sim/fabric/lock.h"
#include "sim/fabric/raw_key.h"

enum key {
	KEY_DEVICE,
	KEY_SPEED,
	KEY_WIDTH,
	KEY_FEC,
	KEY_MTU,
	KEY_ENABLED_SPEED,
	KEY_ENABLED_WIDTH
};

const char *const capability_keys[] = {
	[KEY_DEVICE] = "device",
	[KEY_SPEED] = "speed",
	[KEY_WIDTH] = "width",
	[KEY_FEC] = "fec",
	[KEY_MTU] = "mtu",
	[KEY_ENABLED_SPEED] = "enabled-speed",
	[KEY_ENABLED_WIDTH] = "enabled-width",
	NULL,
};

static bool is_raw(const char *key)
{
	return strchr(key, '.');
}

static int find_key(const char *key, struct ml_error *error)
{
	struct ml_suggestion nearest = { .typed = key };

	for (int i = 0; capability_keys[i]; i++) {
		if (strcasecmp(key, capability_keys[i]) == 0)
			return i;
		ml_suggest(&nearest, capability_keys[i]);
	}
	return ml_fail(error, "'%s' is neither a capability nor an Attribute.Field%s", key,
		       nearest.hint);
}

static int set_mtu(struct port *port, const char *value, struct ml_error *error)
{
	const struct ml_enum *mtus = ENUM_MTU;

	for (size_t i = 0; i < mtus->value_count; i++) {
		if (strcmp(value, mtus->values[i].name) == 0) {
			port_set(port, PortInfo_MTUCap, mtus->values[i].value);
			port_set(port, PortInfo_NeighborMTU, mtus->values[i].value);
			return 0;
		}
	}
	return ml_fail(error, "'%s' is not an MTU (256, 512, 1024, 2048 or 4096)", value);
}

/* FEC is one mode for the link, so the far end must not hold on to another. */
static void share_fec(struct fabric *fabric, const struct port *port)
{
	struct port *peer = port_peer(fabric, port);

	if (peer && peer->capability.fec != FEC_AUTO)
		peer->capability.fec = port->capability.fec;
}

static int enable(struct port *port, enum key key, const char *value, struct ml_error *error)
{
	struct capability wanted = port->capability;

	if (key == KEY_ENABLED_SPEED ? speeds_parse(value, &wanted.speeds, error)
				     : widths_parse(value, &wanted.widths, error))
		return -1;
	if (!(wanted.speeds & port->capability.speeds) ||
	    !(wanted.widths & port->capability.widths))
		return ml_fail(error, "the port supports nothing of '%s'", value);
	if (key == KEY_ENABLED_SPEED)
		port_enable_speeds(port, wanted.speeds);
	else
		ml_port_set_widths(ML_SPAN(port->info), ML_ENABLED,
				   wanted.widths & port->capability.widths);
	return 0;
}

static int support(struct fabric *fabric, struct port *port, enum key key, const char *value,
		   struct ml_error *error)
{
	struct capability capability = port->capability;

	if ((key == KEY_SPEED && speeds_parse(value, &capability.speeds, error)) ||
	    (key == KEY_WIDTH && widths_parse(value, &capability.widths, error)) ||
	    (key == KEY_FEC && fec_parse(value, &capability.fec, error)))
		return -1;
	port_set_capability(fabric, port, capability);
	if (key == KEY_FEC)
		share_fec(fabric, port);
	return 0;
}

static int set_capability(struct fabric *fabric, struct port *port, enum key key, const char *value,
			  struct ml_error *error)
{
	const struct model *model;
	int result;

	if (key == KEY_DEVICE) {
		model = fabric_find_model(fabric, value, error);
		return model ? node_set_model(fabric, port_node(port), model, error) : -1;
	}
	link_will_retrain(fabric, port);
	switch (key) {
	case KEY_MTU:
		result = set_mtu(port, value, error);
		break;
	case KEY_ENABLED_SPEED:
	case KEY_ENABLED_WIDTH:
		result = enable(port, key, value, error);
		break;
	default:
		result = support(fabric, port, key, value, error);
	}
	if (result == 0)
		link_retrain(fabric, port);
	else
		link_forget_change(fabric);
	return result;
}

/* All of @node's if @port is NULL. */
static struct port_range ports_named(const struct node *node, struct port *port)
{
	if (port)
		return (struct port_range){ port, port };
	return (struct port_range){ end_port(node_port(node, 1)),
				    node_port(node, node->port_count) };
}

int setting_apply_raw(struct fabric *fabric, struct node *node, struct port *port,
		      const struct raw_key *key, const char *value, struct ml_error *error)
{
	struct port_range ports = ports_named(node, port);

	if (ports.first->number == 0 && raw_key_is_for_end_port(key))
		ports.last = ports.first;
	for (port = ports.first; port <= ports.last; port++) {
		if (raw_key_set(fabric, port, key, value, error))
			return -1;
	}
	return 0;
}

int setting_apply(struct fabric *fabric, struct node *node, struct port *port, const char *name,
		  const char *value, struct ml_error *error)
{
	struct port_range ports = ports_named(node, port);
	struct raw_key raw;
	int key;

	if (is_raw(name)) {
		if (raw_key_read(fabric, name, &raw, error))
			return -1;
		return setting_apply_raw(fabric, node, port, &raw, value, error);
	}
	key = find_key(name, error);
	if (key < 0)
		return -1;
	if (key == KEY_DEVICE)
		ports.last = ports.first;
	for (port = ports.first; port <= ports.last; port++) {
		if (set_capability(fabric, port, key, value, error))
			return -1;
	}
	return 0;
}

int setting_check_served(struct fabric *fabric, struct node *node, struct port *port,
			 const struct raw_key *key, struct ml_error *error)
{
	struct port_range ports = ports_named(node, port);

	for (port = ports.first; port <= ports.last; port++) {
		if (raw_key_check_served(fabric, port, key, error) == 0)
			return 0;
	}
	return -1;
}

int setting_check_readable(struct fabric *fabric, struct node *node, struct port *port,
			   const char *key, struct ml_error *error)
{
	struct raw_key raw;

	if (!is_raw(key))
		return 0;
	if (raw_key_read(fabric, key, &raw, error) || raw_key_check_kept(&raw, error))
		return -1;
	return setting_check_served(fabric, node, port, &raw, error);
}

static int apply_setting(struct fabric *fabric, char *target, bool was_saved,
			 struct ml_error *error)
{
	char *value = strchr(target, '=');
	char *key = value ? memrchr(target, ':', (size_t)(value - target)) : NULL;
	struct port *port;
	struct node *node;

	if (!key)
		return ml_fail(error, "expected PORT:KEY=VALUE");
	*key++ = *value++ = '\0';
	node = fabric_find_target(fabric, target, &port, error);
	if (!node || (!was_saved && setting_check_readable(fabric, node, port, key, error)))
		return -1;
	return setting_apply(fabric, node, port, key, value, error);
}

static int apply_locked(struct fabric *fabric, const char *setting, bool was_saved,
			struct ml_error *error)
{
	char *copy = strdup(setting);
	int result;

	if (!copy)
		return ml_fail(error, "out of memory");
	result = fabric_lock_or_fail(fabric, error);
	if (result == 0) {
		result = apply_setting(fabric, copy, was_saved, error);
		fabric_unlock(fabric);
	}
	free(copy);
	return result;
}

int fabric_configure(struct fabric *fabric, const char *setting, struct ml_error *error)
{
	return apply_locked(fabric, setting, false, error);
}

int fabric_configure_saved(struct fabric *fabric, const char *setting, struct ml_error *error)
{
	return apply_locked(fabric, setting, true, error);
}

/* Of a link that is up, these say what it runs at. */
static const char *describe(const struct fabric *fabric, const struct port *port, enum key key)
{
	struct ml_span info = ML_SPAN(port->info);
	bool linked = port_is_linked(port);

	switch (key) {
	case KEY_DEVICE:
		return node_device(fabric, port_node(port))->name;
	case KEY_SPEED:
		return ml_speed_name(linked ? port->speed : ml_best_speed(port->capability.speeds));
	case KEY_WIDTH:
		return ml_width_name(linked ? port->width : ml_best_width(port->capability.widths));
	case KEY_FEC:
		return fec_name(linked ? port->fec : port->capability.fec);
	case KEY_MTU:
		return ml_value_name(ENUM_MTU, port_get(port, PortInfo_NeighborMTU));
	case KEY_ENABLED_SPEED:
		return ml_speed_name(ml_best_speed(port_enabled_speeds(port)));
	default:
		return ml_width_name(ml_best_width(ml_port_widths(info, ML_ENABLED)));
	}
}

int port_describe(struct fabric *fabric, struct port *port, const char *key, char *text,
		  size_t size, struct ml_error *error)
{
	struct raw_key raw;
	int found = is_raw(key) ? raw_key_read(fabric, key, &raw, error) : find_key(key, error);

	if (found < 0)
		return -1;
	if (is_raw(key))
		return raw_key_check_served(fabric, port, &raw, error)
			       ?: raw_key_get(fabric, port, &raw, text, size, error);
	snprintf(text, size, "%s", describe(fabric, port, found) ?: "?");
	for (; *text; text++)
		*text = (char)tolower((unsigned char)*text);
	return 0;
}
