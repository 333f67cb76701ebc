// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/topology/show/show.h"

#include <sys/param.h>

#include "base/suggest.h"
#include "codec/value.h"
#include "sim/topology/show/writer.h"

void show_quoted(FILE *out, struct ml_span text)
{
	putc('"', out);
	ml_escape_write(out, text, ML_TEXT_JSON);
	putc('"', out);
}

void show_string(FILE *out, const char *text)
{
	show_quoted(out, ml_span(text, strlen(text)));
}

struct ml_span shown_name(const struct fabric *fabric, const struct node *node)
{
	return ml_span(node_name(fabric, node), strlen(node_name(fabric, node)));
}

struct ml_span shown_description(const struct node *node)
{
	return ml_span(node->description,
		       strnlen((const char *)node->description, sizeof(node->description)));
}

struct port *node_first_end_port(const struct node *node)
{
	return end_port(node_port(node, 1));
}

const char *link_state_name(const struct port *port, const struct port *peer)
{
	const char *name = ml_value_name(ENUM_PortState, MIN(port_get(port, PortInfo_PortState),
							     port_get(peer, PortInfo_PortState)));

	return name ? name : "?";
}

int topology_show(struct fabric *fabric, const char *format, FILE *out, struct ml_error *error)
{
	static const struct {
		const char *name;
		int (*write)(struct fabric *fabric, FILE *out);
	} formats[] = {
		{ "table", show_table },
		{ "yaml", show_yaml },
		{ "json", show_json },
		{ "dot", show_dot },
	};
	struct ml_suggestion nearest = { .typed = format };

	for (size_t i = 0; i < ML_COUNT(formats); i++) {
		if (ml_suggest(&nearest, formats[i].name))
			return formats[i].write(fabric, out) ? ml_fail(error, "out of memory") : 0;
	}
	return ml_fail(error, "'%s' is not a format (table, yaml, json or dot)%s", format,
		       nearest.hint);
}
