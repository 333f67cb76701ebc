// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Says what the answers left open, and what was assumed in its place. */
#include <stdio.h>

#include "sim/topology/twin/internal.h"

#define EXAMPLES 3

static const struct gap {
	enum fact_kind kind;
	const char *missing, *assumption;
} gaps[] = {
	{ FACT_DESCRIPTION, "NodeDescription", "a name made of the GUID" },
	{ FACT_SWITCH_INFO, "SwitchInfo", "the device's own" },
	{ FACT_PORT_INFO, "PortInfo", "the device's own" },
	{ FACT_FEC, "FEC mode", "the usual one for the speed" },
	{ FACT_COUNTERS, "counters", "zeros" },
};

/* Whether @port would have had something to say of that kind, had it been asked. */
static bool is_missed(const struct twin *twin, const struct survey_port *port, enum fact_kind kind)
{
	uint64_t mask2 = port_get(end_port(twin_port(twin, port)), PortInfo_CapabilityMask2);

	switch (kind) {
	case FACT_DESCRIPTION:
		return port == survey_first_port(port->node) && port->node->guid;
	case FACT_SWITCH_INFO:
		return port->number == 0;
	case FACT_PORT_INFO:
		return port->peer || port->guid || survey_is_switch(port->node);
	case FACT_FEC:
		return port->peer && !survey_has(port->peer, FACT_FEC) &&
		       mask2 & PortCapability2_IsPortInfoExtendedSupported;
	default:
		return port->peer && !twin->survey->without_counters &&
		       !survey_has(port, FACT_EXTENDED_COUNTERS);
	}
}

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
			if (survey_has(port, gap->kind) || !is_missed(twin, port, gap->kind) ||
			    count++ >= EXAMPLES)
				continue;
			at += sprintf(at, "%s%s", count > 1 ? ", " : "", name_of(twin, node));
			if (fact_is_of_port(gap->kind))
				at += sprintf(at, "/%u", port->number);
		}
	}
	if (count)
		ml_log_warn(twin->log, 0, "%s not seen for %zu %s%s (%s%s); assumed %s",
			    gap->missing, count, fact_is_of_port(gap->kind) ? "port" : "node",
			    count > 1 ? "s" : "", examples, count > EXAMPLES ? ", ..." : "",
			    gap->assumption);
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
