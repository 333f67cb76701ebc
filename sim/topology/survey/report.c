// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Says what the answers left open, and what was assumed in its place. */
#include "sim/topology/survey/seen.h"

#define EXAMPLES 3

static bool lacks_description(const struct seen_port *port)
{
	return port == seen_first_end(port->node) && port->node->guid &&
	       !port->answers[SEEN_DESCRIPTION];
}

static bool lacks_switch_info(const struct seen_port *port)
{
	return port->number == 0 && !port->answers[SEEN_SWITCH_INFO];
}

static bool lacks_port_info(const struct seen_port *port)
{
	return (port->peer || port->guid || port->node->type == NodeType_Switch) &&
	       !port->answers[SEEN_PORT_INFO];
}

static bool lacks_fec(const struct seen_port *port)
{
	return port->peer && !port->answers[SEEN_FEC] && !port->peer->answers[SEEN_FEC] &&
	       port_get(end_port(built_port(port)), PortInfo_CapabilityMask2) &
		       PortCapability2_IsPortInfoExtendedSupported;
}

static bool lacks_counters(const struct seen_port *port)
{
	return port->peer && !port->answers[SEEN_COUNTERS] &&
	       !port->answers[SEEN_EXTENDED_COUNTERS];
}

static const struct gap {
	bool (*applies)(const struct seen_port *port);
	const char *missing, *subject, *assumption;
} gaps[] = {
	{ lacks_description, "NodeDescription", "node", "a name made of the GUID" },
	{ lacks_switch_info, "SwitchInfo", "node", "the device's own" },
	{ lacks_port_info, "PortInfo", "port", "the device's own" },
	{ lacks_fec, "FEC mode", "port", "the usual one for the speed" },
	{ lacks_counters, "counters", "port", "zeros" },
};

static void report_gap(const struct survey *survey, struct loader *loader, const struct gap *gap)
{
	char examples[EXAMPLES * (SIZEOF_NodeDescription + sizeof(", /254"))], *at = examples;
	size_t count = 0;

	for (struct seen_node *node = survey->first_node; node; node = node->next) {
		for (struct seen_port *port = seen_first_end(node); port;
		     port = seen_next_port(port)) {
			if (!gap->applies(port) || count++ >= EXAMPLES)
				continue;
			at += sprintf(at, "%s%s", count > 1 ? ", " : "",
				      node_name(loader->fabric, node->node));
			if (strcmp(gap->subject, "port") == 0)
				at += sprintf(at, "/%u", port->number);
		}
	}
	if (count)
		loader_warn(loader, 0, "%s not seen for %zu %s%s (%s%s); assumed %s", gap->missing,
			    count, gap->subject, count > 1 ? "s" : "", examples,
			    count > EXAMPLES ? ", ..." : "", gap->assumption);
}

/* An adapter's further ports may be on another subnet. */
static bool leads_nowhere(const struct seen_port *port)
{
	return port->number && !port->peer && (port->guid || port->node->type == NodeType_Switch) &&
	       ml_get(seen_image(port, SEEN_PORT_INFO), PortInfo_PortState) > PortState_Down;
}

void survey_report(const struct survey *survey, struct loader *loader)
{
	for (size_t i = 0; i < ML_COUNT(gaps); i++) {
		if (survey->wants_counters || gaps[i].applies != lacks_counters)
			report_gap(survey, loader, &gaps[i]);
	}
	if (survey->unplaced)
		loader_warn(loader, 0,
			    "left out %zu answers from nodes whose NodeInfo was not seen",
			    survey->unplaced);
	for (struct seen_node *node = survey->first_node; node; node = node->next) {
		const char *name = node_name(loader->fabric, node->node);

		if (!node->guid)
			loader_warn(
				loader, 0,
				"the node that sent the requests was not seen; assumed an adapter, '%s'",
				name);
		for (struct seen_port *port = seen_first_end(node); port;
		     port = seen_next_port(port)) {
			if (leads_nowhere(port))
				loader_warn(
					loader, 0,
					"%s/%u is up, but the node beyond it was not seen; assumed no link",
					name, port->number);
		}
	}
}
