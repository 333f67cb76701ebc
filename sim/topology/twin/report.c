// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Says what the answers left open, and what was assumed in its place. */
#include <stdio.h>

#include "sim/topology/twin/internal.h"

#define EXAMPLES 3

static bool lacks_description(const struct twin *twin, const struct survey_port *port)
{
	(void)twin;
	return port == survey_first_port(port->node) && port->node->guid &&
	       !port->node->description;
}

static bool lacks_switch_info(const struct twin *twin, const struct survey_port *port)
{
	(void)twin;
	return port->number == 0 && !survey_has(port, FACT_SWITCH_INFO);
}

static bool lacks_port_info(const struct twin *twin, const struct survey_port *port)
{
	(void)twin;
	return (port->peer || port->guid || survey_is_switch(port->node)) &&
	       !survey_has(port, FACT_PORT_INFO);
}

static bool lacks_fec(const struct twin *twin, const struct survey_port *port)
{
	return port->peer && !survey_has(port, FACT_FEC) && !survey_has(port->peer, FACT_FEC) &&
	       port_get(end_port(twin_port(twin, port)), PortInfo_CapabilityMask2) &
		       PortCapability2_IsPortInfoExtendedSupported;
}

static bool lacks_counters(const struct twin *twin, const struct survey_port *port)
{
	return !twin->survey->without_counters && port->peer && !survey_has(port, FACT_COUNTERS) &&
	       !survey_has(port, FACT_EXTENDED_COUNTERS);
}

static const struct gap {
	bool (*applies)(const struct twin *twin, const struct survey_port *port);
	const char *missing, *subject, *assumption;
} gaps[] = {
	{ lacks_description, "NodeDescription", "node", "a name made of the GUID" },
	{ lacks_switch_info, "SwitchInfo", "node", "the device's own" },
	{ lacks_port_info, "PortInfo", "port", "the device's own" },
	{ lacks_fec, "FEC mode", "port", "the usual one for the speed" },
	{ lacks_counters, "counters", "port", "zeros" },
};

static const char *name_of(const struct twin *twin, const struct survey_node *node)
{
	return node_name(twin->fabric, twin->nodes[node->index]);
}

static void report_gap(const struct twin *twin, const struct gap *gap)
{
	char examples[EXAMPLES * (NODE_NAME_MAX + sizeof(", /254"))], *at = examples;
	size_t count = 0;

	survey_for_each_node(node, twin->survey) {
		survey_for_each_port(port, node) {
			if (!gap->applies(twin, port) || count++ >= EXAMPLES)
				continue;
			at += sprintf(at, "%s%s", count > 1 ? ", " : "", name_of(twin, node));
			if (strcmp(gap->subject, "port") == 0)
				at += sprintf(at, "/%u", port->number);
		}
	}
	if (count)
		ml_log_warn(twin->log, 0, "%s not seen for %zu %s%s (%s%s); assumed %s",
			    gap->missing, count, gap->subject, count > 1 ? "s" : "", examples,
			    count > EXAMPLES ? ", ..." : "", gap->assumption);
}

/* An adapter's further ports may be on another subnet. */
static bool leads_nowhere(const struct survey_port *port)
{
	return port->number && !port->peer && (port->guid || survey_is_switch(port->node)) &&
	       port->state > PortState_Down;
}

void twin_report(const struct twin *twin)
{
	for (size_t i = 0; i < ML_COUNT(gaps); i++)
		report_gap(twin, &gaps[i]);
	if (twin->survey->unplaced_answers)
		ml_log_warn(twin->log, 0,
			    "left out %zu answers from nodes whose NodeInfo was not seen",
			    twin->survey->unplaced_answers);
	survey_for_each_node(node, twin->survey) {
		if (!node->guid)
			ml_log_warn(
				twin->log, 0,
				"the node that sent the requests was not seen; assumed an adapter, '%s'",
				name_of(twin, node));
		survey_for_each_port(port, node) {
			if (leads_nowhere(port))
				ml_log_warn(
					twin->log, 0,
					"%s/%u is up, but the node beyond it was not seen; assumed no link",
					name_of(twin, node), port->number);
		}
	}
}
