// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The `links` section. */
#include <ctype.h>
#include <strings.h>

#include "sim/fabric/capability.h"
#include "sim/fabric/link.h"
#include "sim/topology/file/file.h"
#include "sim/topology/file/reader.h"

struct link_spec {
	const struct ml_yaml *ends;
	struct ml_rates cable;
	bool down;
};

static int read_limits(const struct file_reader *reader, const struct ml_yaml *map,
		       struct ml_rates *cable)
{
	const struct ml_yaml *speed = ml_yaml_find(map, "speed"),
			     *width = ml_yaml_find(map, "width");
	char buffer[RANGE_TEXT_SIZE];
	const char *text;

	if (speed && !(text = settings_text(reader, speed, buffer)))
		return -1;
	if (speed && speeds_parse(text, &cable->speeds, reader->error))
		return file_locate(reader, speed);
	if (width && !(text = settings_text(reader, width, buffer)))
		return -1;
	if (width && widths_parse(text, &cable->widths, reader->error))
		return file_locate(reader, width);
	return 0;
}

static int read_state(const struct file_reader *reader, const struct ml_yaml *state, bool *down)
{
	if (!state)
		return 0;
	if (ml_yaml_expect(state, ML_YAML_SCALAR, reader->error))
		return -1;
	*down = strcasecmp(state->text, "down") == 0;
	if (!*down && strcasecmp(state->text, "up") != 0)
		return ml_yaml_fail(state, reader->error, "a link is 'up' or 'down', not '%s'",
				    state->text);
	return 0;
}

static int read_spec(const struct file_reader *reader, const struct ml_yaml *item,
		     struct link_spec *spec)
{
	static const char *const keys[] = { "ends", "speed", "width", "state", NULL };

	*spec = (struct link_spec){ .ends = item };
	if (item->kind == ML_YAML_MAP) {
		if (ml_yaml_check_keys(item, keys, reader->error) ||
		    read_limits(reader, item, &spec->cable) ||
		    read_state(reader, ml_yaml_find(item, "state"), &spec->down))
			return -1;
		spec->ends = ml_yaml_find(item, "ends");
		if (!spec->ends)
			return ml_yaml_fail(item, reader->error, "the link has no 'ends'");
	}
	return ml_yaml_expect(spec->ends, ML_YAML_SCALAR, reader->error);
}

/* The dashes that follow a port number, so that a name may hold dashes of its own. */
static int split_ends(struct file_reader *reader, const struct ml_yaml *ends, struct range side[2])
{
	for (const char *dashes = ends->text; (dashes = strstr(dashes, "--")); dashes++) {
		const char *left_end = dashes, *right = dashes + 2 + strspn(dashes + 2, " \t");

		while (left_end > ends->text && isblank((unsigned char)left_end[-1]))
			left_end--;
		if (!memchr(ends->text, '/', left_end - ends->text) ||
		    (!isdigit((unsigned char)left_end[-1]) && left_end[-1] != ']'))
			continue;
		if (file_range(reader, ends, ends->text, left_end - ends->text, &side[0]))
			return -1;
		return file_range(reader, ends, right, strlen(right), &side[1]);
	}
	return ml_yaml_fail(ends, reader->error,
			    "'%s' is not a link; write NODE/NUMBER" LINK_SEPARATOR "NODE/NUMBER",
			    ends->text);
}

static struct port *free_port(const struct file_reader *reader, const struct ml_yaml *at,
			      const struct range *side, size_t index)
{
	char name[RANGE_TEXT_SIZE];
	struct port *port = file_port(reader, at, range_name(side, index, name));
	const struct port *peer = port ? port_peer(reader->fabric, port) : NULL;

	if (peer)
		ml_yaml_fail(at, reader->error, "%s is already linked to %s/%u", name,
			     node_name(reader->fabric, port_node(peer)), peer->number);
	else if (port && !port->number)
		ml_yaml_fail(at, reader->error, "%s is the switch's own port and takes no cable",
			     name);
	else
		return port;
	return NULL;
}

static bool is_ethernet(const struct fabric *fabric, const struct port *port)
{
	return node_device(fabric, port_node(port))->ethernet;
}

static int read_link(struct file_reader *reader, const struct ml_yaml *item)
{
	struct range side[2] = { 0 };
	struct link_spec spec;

	if (read_spec(reader, item, &spec) || split_ends(reader, spec.ends, side))
		return -1;
	if (side[0].count != side[1].count)
		return ml_yaml_fail(spec.ends, reader->error,
				    "the left side has %zu ports and the right side %zu",
				    side[0].count, side[1].count);
	for (size_t i = 0; i < side[0].count; i++) {
		struct port *a = free_port(reader, spec.ends, &side[0], i);
		struct port *b = a ? free_port(reader, spec.ends, &side[1], i) : NULL;

		if (!b)
			return -1;
		if (a == b)
			return ml_yaml_fail(spec.ends, reader->error, "%s/%u is linked to itself",
					    node_name(reader->fabric, port_node(a)), a->number);
		if (is_ethernet(reader->fabric, a) != is_ethernet(reader->fabric, b))
			return ml_yaml_fail(
				spec.ends, reader->error,
				"an Ethernet port cannot be linked to an InfiniBand port");
		link_connect(reader->fabric, a, b, spec.cable);
		if (spec.down)
			link_plug(reader->fabric, a, false);
	}
	return 0;
}

int file_read_links(struct file_reader *reader, const struct ml_yaml *links)
{
	for (size_t i = 0; i < links->count; i++) {
		if (read_link(reader, &links->items[i]))
			return -1;
	}
	return 0;
}
